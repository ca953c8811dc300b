import type { Meter } from '../../base/meter.js';
import { distanceToSegment, type Point, TOUCH } from '../../grid/point.js';

/** In cells. A line that strays no farther from a straight one does so because walls are made of cells. */
const GRID_NOISE = 1;
/** Splitting takes quadratic time on a line that winds to and fro, so a long one is taken in pieces. */
const MOST_POINTS_AT_ONCE = 256;

/** A line with its ends and the points at which it truly bends, by Douglas and Peucker's method. */
export function straightened<Vertex extends Point>(line: readonly Vertex[], meter: Meter): Vertex[] {
  const kept = [line[0]];
  const split = (from: number, to: number): void => {
    let [farthest, stray] = [from, GRID_NOISE];
    meter.spend((to - from) / 4);
    for (let at = from + 1; at < to; at++) {
      const distance = distanceToSegment(line[at], line[from], line[to]);
      if (distance > stray + TOUCH) [farthest, stray] = [at, distance];
    }
    if (farthest === from) kept.push(line[to]);
    else {
      split(from, farthest);
      split(farthest, to);
    }
  };
  for (let from = 0; from + 1 < line.length; from += MOST_POINTS_AT_ONCE)
    split(from, Math.min(from + MOST_POINTS_AT_ONCE, line.length - 1));
  return kept;
}
