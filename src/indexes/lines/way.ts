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
    // Hops between the same cells are in the order of their costs.
    const hop =
      way[at] & 1
        ? hops.from(bends.hopEnds[way[at - 1] >> 1]).find((one) => one.to === bends.hopEnds[way[at] >> 1])
        : undefined;
    if (hop) line.hopTo(point, hop);
    else line.lineTo(point);
  }
  line.lineTo(to);
  return line.asRoute(cost);
}
