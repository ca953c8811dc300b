import type { Point } from '../../grid/point.js';
import { type LineRoute, LineWriter } from '../../lines/line-route.js';
import type { Hops } from '../../movement/hops.js';
import type { Bends } from './bends.js';

/** From the start on: twice each node of a line, plus 1 if a hop leads to it. */
export type Way = readonly number[];

/** `hops` are those of the bends' surface, under their names. */
export function routeOver(way: Way, from: Point, to: Point, cost: number, bends: Bends, hops: Hops): LineRoute {
  const line = new LineWriter(from);
  for (let at = 0; at < way.length; at++) {
    const point = bends.pointOf(way[at] >> 1);
    if (way[at] & 1) line.hopTo(point, hops.between(bends.hopEnds[way[at - 1] >> 1], bends.hopEnds[way[at] >> 1]));
    else line.lineTo(point);
  }
  line.lineTo(to);
  return line.asRoute(cost);
}
