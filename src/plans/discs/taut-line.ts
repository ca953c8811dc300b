import type { Meter } from '../../base/meter.js';
import { distanceBetween, type Point, pointBetween, TOUCH } from '../../grid/point.js';
import { type Floor, girthOf } from './floor.js';

const ROUNDS = 3;
/** A bend is placed to within this share of the radius, and is made two only to save as much. */
const PRECISION = 1 / 16;
const MOST_STEPS = 2 ** 14;

/** The last of the numbers from `first` to `last` that passes a test, if they do so up to some point. The first does. */
export function farthest(first: number, last: number, passes: (at: number) => boolean): number {
  if (first === last || passes(last)) return last;
  let [good, bad] = [first, last];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (passes(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

export function costOfLine(floor: Floor, line: readonly Point[], meter: Meter): number {
  return line.reduce((sum, point, at) => (at === 0 ? 0 : sum + floor.costOfClear(line[at - 1], point, meter)), 0);
}

/** Pulls a line tight round the walls that it passes. No step makes it dearer. */
export function tautLine(floor: Floor, way: readonly Point[], meter: Meter): Point[] {
  let line = withShortcuts(floor, way, meter);
  for (let round = 1; round <= ROUNDS; round++) {
    const pulled = [line[0]];
    for (let at = 1; at < line.length - 1; at++)
      pulled.push(...pulledBend(floor, [pulled[pulled.length - 1], line[at], line[at + 1]], round < ROUNDS, meter));
    line = [...pulled, line[line.length - 1]];
  }
  return line;
}

function withShortcuts(floor: Floor, way: readonly Point[], meter: Meter): Point[] {
  const soFar = [0];
  for (let at = 1; at < way.length; at++) soFar.push(soFar[at - 1] + floor.costOfClear(way[at - 1], way[at], meter));
  const line = [way[0]];
  for (let from = 0; from < way.length - 1; line.push(way[from])) {
    const start = from;
    const isShortcut = (to: number): boolean =>
      floor.costOf(way[start], way[to], meter) <= soFar[to] - soFar[start] + TOUCH;
    from = farthest(start + 1, way.length - 1, isShortcut);
  }
  return line;
}

/** What takes the place of a bend: nothing, a tighter one, or if it `maySplit` two that cut its corner. */
function pulledBend(floor: Floor, [before, bend, after]: Point[], maySplit: boolean, meter: Meter): Point[] {
  const step = PRECISION * girthOf(floor.parts);
  const costVia = (...bends: Point[]): number => costOfLine(floor, [before, ...bends, after], meter);
  const greatestShare = (length: number, passes: (share: number) => boolean): number => {
    const steps = Math.min(Math.ceil(length / step) || 1, MOST_STEPS);
    return farthest(0, steps, (at) => passes(at / steps)) / steps;
  };
  const slid = (from: Point, toward: Point, isClear: (point: Point) => boolean): Point => {
    const most = costVia(from);
    const passes = (point: Point): boolean => isClear(point) && costVia(point) <= most;
    const share = greatestShare(distanceBetween(from, toward), (share) => passes(pointBetween(from, toward, share)));
    return pointBetween(from, toward, share);
  };
  if (floor.costOf(before, after, meter) <= costVia(bend) + TOUCH) return [];
  const ahead = slid(bend, after, (point) => floor.isClear(before, point, meter));
  const tight = slid(ahead, before, (point) => floor.isClear(point, after, meter));
  if (!maySplit) return [tight];

  const [back, onward] = [distanceBetween(tight, before), distanceBetween(tight, after)];
  const depth = Math.min(back, onward) / 2;
  const cutAt = (share: number): [Point, Point] => [
    pointBetween(tight, before, (share * depth) / back),
    pointBetween(tight, after, (share * depth) / onward),
  ];
  const cut = depth > step ? cutAt(greatestShare(depth, (share) => floor.isClear(...cutAt(share), meter))) : [tight];
  return costVia(...cut) < costVia(tight) - step ? cut : [tight];
}
