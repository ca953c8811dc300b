import type { PathPoint } from '../contract/questions/routes.js';
import { distanceBetween, type Point } from '../grid/point.js';
import { COST_TOLERANCE } from '../movement/cell-route.js';
import type { Line } from './line.js';
import type { RouteRules } from './route-rules.js';
import type { Traveller } from './traveller.js';

/** The line with the points and headings that a follower has asked for. */
export function dressed(line: Line, traveller: Traveller, { spacing, headings }: RouteRules): Line {
  const spaced = spacing === undefined || line.path.length === 0 ? line : withSpacing(line, traveller, spacing);
  return headings ? { ...spaced, path: withHeadings(spaced.path) } : spaced;
}

function withSpacing({ path, length, linksUsed }: Line, traveller: Traveller, spacing: number): Line {
  const { ruler } = traveller;
  const entries = new Set(linksUsed.map(({ pathIndex }) => pathIndex));
  const points = [path[0]];
  const places = [0];
  for (let at = 0; at + 1 < path.length; at++) {
    const [from, to] = [ruler.toPlane(path[at]), ruler.toPlane(path[at + 1])];
    const parts = entries.has(at)
      ? 1
      : Math.ceil(((distanceBetween(from, to) * ruler.scale) / spacing) * (1 - COST_TOLERANCE));
    traveller.list(Math.max(parts - 1, 0));
    for (let part = 1; part < parts; part++) {
      points.push(
        ruler.pointAt({ x: from.x + ((to.x - from.x) * part) / parts, y: from.y + ((to.y - from.y) * part) / parts }),
      );
    }
    places.push(points.push(path[at + 1]) - 1);
  }
  return {
    path: points,
    length,
    linksUsed: linksUsed.map(({ name, pathIndex }) => ({ name, pathIndex: places[pathIndex] })),
  };
}

function withHeadings(path: readonly Point[]): PathPoint[] {
  let yaw = 0;
  return path.map(({ x, y }, at) => {
    const next = path[at + 1];
    if (next !== undefined) yaw = Math.atan2(next.y - y, next.x - x);
    return { x, y, yaw };
  });
}
