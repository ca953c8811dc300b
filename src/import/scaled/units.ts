import type { Warning } from '../../grid/grid-map.js';
import type { Box } from '../box.js';
import { tidy } from '../layout.js';
import { suggest } from '../suggestions.js';

/** In metres: the longer side of a plan that needs no second look, and of the commonest. */
const [SMALLEST, USUAL, LARGEST] = [2, 25, 5000];

/** Another length for a file's unit, in metres, and what to call it. */
export type Scale = readonly [label: string, metersPerUnit: number];

/** Warns of a plan that its own units make too small or too large to be one. */
export function doubtOfUnits(
  box: Box,
  metersPerUnit: number | undefined,
  others: readonly Scale[],
): Warning | undefined {
  const side = Math.max(box.width, box.height);
  const isLikely = (unit: number): boolean => side * unit >= SMALLEST && side * unit <= LARGEST;
  if (metersPerUnit === undefined || isLikely(metersPerUnit)) return undefined;
  const oddness = ([, unit]: Scale): number => Math.abs(Math.log((side * unit) / USUAL));
  const across = (unit: number): string => `${Number((side * unit).toPrecision(3))} m across`;
  return {
    code: 'DOUBTFUL_UNITS',
    message: `By the units that it states, the drawing is ${across(metersPerUnit)}. If it is not, set metersPerUnit.`,
    suggestions: others
      .filter(([, unit]) => isLikely(unit))
      .sort((one, other) => oddness(one) - oddness(other))
      .map(([label, unit]) => suggest(`${label}, and the drawing is ${across(unit)}`, { metersPerUnit: tidy(unit) })),
  };
}
