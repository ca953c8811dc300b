import type { Warning } from '../../../grid/grid-map.js';
import { forEachColor } from '../classify.js';
import { type Color, distance, toHex } from '../color.js';
import { NEAR } from '../floor-rule.js';
import { placeOf } from '../pixels.js';
import type { Evidence } from './evidence.js';

// Where a few pixels became walls by their colour.

/** Such as the start and goal of a maze, which may be a pixel each. */
export function walledMarks(evidence: Evidence): Warning | undefined {
  const { marks, keyed, rule } = evidence;
  const walled = marks.floor.filter((color) => !keyed.rule.accepts(color));
  if (walled.length === 0) return undefined;
  const examples = walled.slice(0, 3).map(toHex).join(', ');
  return {
    code: 'MARKS_READ_AS_WALLS',
    message: `The picture is black and white, but for coloured marks that became walls, such as ${examples}.`,
    suggestions: [evidence.suggest('Coloured marks are floor', { walkable: rule, ...marks })],
  };
}

export function nearMisses(evidence: Evidence): Warning | undefined {
  const { pixels, keyed, options, rule } = evidence;
  const { count, first } = keyed.nearMisses;
  if (count === 0) return undefined;
  const tolerance = toleranceForMisses(evidence);
  const label = `Colours within ${tolerance} of a wanted one match it`;
  const walkable = rule === 'colors' ? options.walkable : rule;
  return {
    code: 'NEAR_MISS_COLORS',
    message:
      `Pixels that are almost a wanted colour became walls: ${count} in all. ` +
      `The first is ${toHex(pixels.colors[first])}, at ${placeOf(first, pixels)}.`,
    suggestions: tolerance > 0 ? [evidence.suggest(label, { walkable, tolerance })] : [],
  };
}

/** The least that takes in as many misses as can be without giving the floor to a terrain, or 0 if that is none. */
function toleranceForMisses(evidence: Evidence): number {
  const { pixels, key, keyed, sample } = evidence;
  const nearest = (color: Color, wanted: readonly Color[]): number =>
    wanted.reduce((least, one) => Math.min(least, distance(color, one)), Infinity);
  const floor = sample.patches.filter(({ color, spread }) => spread === 0 && keyed.rule.accepts(color));
  const floorColors = floor.length > 0 ? floor.map(({ color }) => color) : sample.colors.filter(keyed.rule.accepts);
  const most = [...new Set(floorColors)].reduce(
    (least, color) => Math.min(least, nearest(color, key.colors) - 1),
    NEAR,
  );
  const wanted = [...keyed.rule.wanted, ...key.colors];
  let tolerance = 0;
  forEachColor(pixels.colors, (color) => {
    if (tolerance === most || keyed.rule.accepts(color)) return;
    const apart = nearest(color, wanted);
    if (apart > key.sensitivity.tolerance && apart <= most) tolerance = Math.max(tolerance, apart);
  });
  return tolerance;
}
