import type { LinkUse, PathPoint, PathStyle } from '../../contract/questions/routes.js';
import { distanceBetween, type Point } from '../../grid/point.js';
import type { CellRoute } from '../../movement/cell-route.js';
import { smooth } from '../../search/smooth.js';
import { cellsAlong, joinLegs, mapWalks } from '../../search/waypoints.js';
import type { Traveller } from '../traveller.js';
import { type OwnEnds, withOwnEnds } from './own-ends.js';

/** A route as the caller gets it, in the caller's units. */
export interface Line {
  readonly path: PathPoint[];
  /** On the plane, and also where no path is asked for. */
  readonly points: readonly Point[];
  readonly length: number;
  readonly linksUsed: LinkUse[];
}

export function drawLine(traveller: Traveller, legs: readonly CellRoute[], style: PathStyle, ends: OwnEnds): Line {
  const { ruler } = traveller;
  const { waypoints, hops } = joinLegs(legs.map((leg) => restyle(traveller, leg, style)));
  const linksAfter = (shift: number): LinkUse[] =>
    hops.map(({ at, hop }) => ({ name: hop.name, pathIndex: at + shift }));
  const centers = waypoints.map((cell) => ruler.lattice.centerOfCell(cell));
  if (ruler.units === 'cells') {
    const path = style === 'none' ? [] : ruler.lattice.isHex ? waypoints.map((cell) => ruler.pointOf(cell)) : centers;
    return { path, points: centers, length: lengthOf(centers), linksUsed: linksAfter(0) };
  }

  const staysPut = (leg: CellRoute): boolean => legs.length > 1 && leg.waypoints.length === 1;
  const keepsFirst = staysPut(legs[0]) || hops.at(0)?.at === 0;
  const keepsLast = staysPut(legs[legs.length - 1]) || hops.at(-1)?.at === waypoints.length - 2;
  const line = { centers, keepsFirst, keepsLast, hasShortcuts: style === 'smooth' };
  const { points, shift } = withOwnEnds(traveller, line, ends);
  const inWorld = (point: Point, index: number): Point =>
    (index === 0 && ends.from) || (index === points.length - 1 && ends.to) || ruler.fromPlane(point);
  const path = style === 'none' ? [] : points.map(inWorld);
  return { path, points, length: lengthOf(points) * ruler.scale, linksUsed: linksAfter(shift) };
}

function restyle(traveller: Traveller, leg: CellRoute, style: PathStyle): CellRoute {
  const { surface, meter } = traveller;
  let styled = leg;
  if (style === 'cells') styled = mapWalks(leg, (walk) => cellsAlong(surface.lattice, walk, meter));
  if (style === 'smooth') styled = mapWalks(leg, (walk) => smooth(surface, traveller.lineRule(), walk, meter));
  if (style === 'none') meter.spend(leg.waypoints.length / 4);
  else traveller.list(styled.waypoints.length);
  return styled;
}

export function lengthOf(points: readonly Point[]): number {
  let length = 0;
  for (let i = 1; i < points.length; i++) length += distanceBetween(points[i - 1], points[i]);
  return length;
}
