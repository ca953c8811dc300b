import type { PathPoint } from '../../contract/questions/routes.js';
import type { Place } from '../../grid/features.js';
import { rulersOf } from '../../grid/frame.js';
import { distanceBetween, type Point, pointBetween } from '../../grid/point.js';
import { COST_TOLERANCE } from '../../movement/cell-route.js';
import type { Traveller } from '../traveller.js';
import type { Line } from './line.js';
import type { RouteRules } from './route-rules.js';

/** The line with the points and headings that a follower has asked for. `end` is the place that it ends at. */
export function dressed(line: Line, traveller: Traveller, { spacing, headings }: RouteRules, end?: Place): Line {
  const spaced = spacing === undefined || line.path.length === 0 ? line : withSpacing(line, traveller, spacing);
  return headings ? { ...spaced, path: withHeadings(spaced.path, traveller, end) } : spaced;
}

function withSpacing(line: Line, traveller: Traveller, spacing: number): Line {
  const { ruler } = traveller;
  const entries = new Set(line.linksUsed.map(({ pathIndex }) => pathIndex));
  const [path, points] = [[line.path[0]], [line.points[0]]];
  const indexes = [0];
  for (let at = 0; at + 1 < line.path.length; at++) {
    const [from, to] = [line.points[at], line.points[at + 1]];
    const parts = entries.has(at)
      ? 1
      : Math.ceil(((distanceBetween(from, to) * ruler.scale) / spacing) * (1 - COST_TOLERANCE));
    traveller.list(Math.max(parts - 1, 0));
    for (let part = 1; part < parts; part++) {
      const point = pointBetween(from, to, part / parts);
      points.push(point);
      path.push(ruler.pointAt(point));
    }
    points.push(to);
    indexes.push(path.push(line.path[at + 1]) - 1);
  }
  const linksUsed = line.linksUsed.map(({ name, pathIndex }) => ({ name, pathIndex: indexes[pathIndex] }));
  return { path, points, length: line.length, linksUsed };
}

function withHeadings(path: readonly Point[], traveller: Traveller, end: Place | undefined): PathPoint[] {
  let yaw = 0;
  return path.map((point, at) => {
    const next = path[at + 1];
    yaw = next ? traveller.ruler.yawBetween(point, next) : ((end && yawOf(end, traveller)) ?? yaw);
    return { x: point.x, y: point.y, yaw };
  });
}

/** From the x axis of the request's units, which may lie otherwise than that of the place's own. */
function yawOf({ yaw, units }: Place, { map, ruler }: Traveller): number | undefined {
  if (yaw === undefined || units === ruler.units) return yaw;
  const facing = rulersOf(map)[units].vectorToPlane({ x: Math.cos(yaw), y: Math.sin(yaw) });
  const along = (axis: Point): number => {
    const { x, y } = ruler.vectorToPlane(axis);
    return x * facing.x + y * facing.y;
  };
  return Math.atan2(along({ x: 0, y: 1 }), along({ x: 1, y: 0 }));
}
