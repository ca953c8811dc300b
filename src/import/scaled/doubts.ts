import type { Warning } from '../../grid/grid-map.js';
import type { Box } from '../box.js';
import { tidy } from '../layout.js';
import { suggest } from '../suggestions.js';

/** In metres: the longer side of a plan that needs no second look, and of the commonest. */
const [SMALLEST, USUAL, LARGEST] = [2, 25, 5000];

/** What draughtsmen call the parts of a plan, in the languages that plans most often come in. */
const WALLS =
  /wall(?!paper)|(?<!\p{L})(murs?|muros?|mur[ai]|muur|muren|vegg|v(ä|ae|æ)gg?(ar|e)?|duvar|zid)(?!\p{L})|w(a|ä|ae)nd|mauer|cloison|pared|paret[ei]|alvenaria|[sś]cian|стен|стін|墙|牆|壁|벽/iu;
const OTHER_BARRIERS =
  /window|glaz|column|pillar|(?<!\p{L})cols?(?!\p{L})|fen[eê]tre|fenster|ventana|janela|окн|窗|窓|柱/iu;
const DOORS = /door|porte|porta|puerta|t(ü|ue)r|двер|门|門|扉|ドア/iu;
const NOTES =
  /furn|möbel|meuble|mueble|mobili|fixture|equip|dim|measure|cot[ae]s?\b|anno|note|label|te?xt|title|legend|grid|guide|ax[ei]s|hatch|defpoints|path(?![\d-])|route|icon|symbol|家具|寸法/iu;

export const soundsLikeWalls = (layer: string): boolean => WALLS.test(layer) && !NOTES.test(layer);

/** Windows and columns stop a walker as walls do, unless doors are drawn with them. */
export const soundsLikeBarriers = (layer: string): boolean => OTHER_BARRIERS.test(layer) && !soundsLikeClutter(layer);

export const soundsLikeClutter = (layer: string): boolean => DOORS.test(layer) || NOTES.test(layer);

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

/** Where warnings are cured by different options, the first also offers the likeliest cures of all at once. */
export function withJointCure(warnings: readonly Warning[]): Warning[] {
  const cures = warnings.flatMap(({ suggestions = [] }) => suggestions.slice(0, 1));
  const names = cures.flatMap(({ options }) => [...new Set(new URLSearchParams(options).keys())]);
  if (cures.length < 2 || new Set(names).size < names.length) return [...warnings];
  const joint = {
    options: cures.map(({ options }) => options).join('&'),
    label: cures.map(({ label }) => label).join('. '),
  };
  return warnings.map((warning) =>
    warning.suggestions?.[0] === cures[0] ? { ...warning, suggestions: [joint, ...warning.suggestions] } : warning,
  );
}
