import { invalid } from '../base/refusal.js';
import type { Where } from '../contract/geometry.js';
import type { UnusablePoint } from '../contract/questions/answer-fields.js';
import type { Place } from '../grid/features.js';
import { Footprint } from '../grid/footprint.js';
import { ensureAdmitted, type Ruler, rulersOf } from '../grid/frame.js';
import { NO_CELL } from '../grid/lattice.js';
import { type Point, TOUCH } from '../grid/point.js';
import type { Shape } from '../grid/shape.js';
import { cellTouching } from '../lines/trace.js';
import { Disc } from '../search/disc.js';
import { placeNamed } from './place-names.js';
import type { Traveller } from './traveller.js';
import { unknownPlace } from './unknown-names.js';

/** A given point or place, after `snap`. */
export interface Position {
  /** In the caller's units. */
  readonly point: Point;
  readonly cell: number;
  readonly fault: UnusablePoint['reason'] | undefined;
  readonly snapped: boolean;
  /** If it was given by name. */
  readonly place: Place | undefined;
}

/** Keeps squared distances finite. Nothing this far off is on a map. */
const FARTHEST = 1e100;

/** A world point this near to a centre, in cells, is that centre: far from the origin, rounding moves it so much. */
const CENTER_NOISE = 1e-6;

/** What it takes to read a request's points. */
type Reader = Pick<Traveller, 'map' | 'meter' | 'ruler' | 'isAnyAngle'>;

/** A valid point, or the place that a name stands for. A field's name is only spelt out for a refusal. */
export function lookUp(reader: Reader, where: Where, field: () => string): Point | Place {
  if (typeof where === 'string') {
    const place = placeNamed(reader.map.places, where);
    if (place !== undefined) return place;
    throw unknownPlace(field(), where, reader.map.places, reader.meter);
  }
  if (isValid(reader, where)) return where;
  ensureAdmitted(reader.ruler, where, field());
  throw invalid(
    `\`${field()}\` is (${where.x}, ${where.y}), but a cell's column and row are whole numbers. Round it, or send "units": "world" or "moves": "any".`,
  );
}

function isValid({ ruler, isAnyAngle }: Reader, point: Point): boolean {
  if (ruler.units !== 'cells') return ruler.admits(point);
  return isAnyAngle || (Number.isInteger(point.x) && Number.isInteger(point.y));
}

/** Checks all of a list before it works on any. */
export function positionsOf(traveller: Traveller, list: readonly Where[], field: string): Position[] {
  traveller.meter.spend(list.length * (1 + traveller.ruler.effort));
  return list
    .map((where, at) => lookUp(traveller, where, () => `${field}[${at}]`))
    .map((found) => positionFor(traveller, found));
}

export function positionOf(traveller: Traveller, where: Where, field: string): Position {
  return positionFor(
    traveller,
    lookUp(traveller, where, () => field),
  );
}

/** For what `lookUp` has found. */
export function positionFor(traveller: Traveller, found: Point | Place): Position {
  if (!('name' in found)) return positionAt(traveller, found, undefined);
  const point = pointOfPlace(traveller, found);
  if (point !== undefined) return positionAt(traveller, point, found);
  const middle = traveller.ruler.pointAt(footprintOf(traveller, found).middle(traveller.meter));
  return { point: middle, cell: NO_CELL, fault: 'blocked', snapped: false, place: found };
}

/** In the request's units. A shape that covers no cell has none, and one that has no usable cell has a blocked one. */
export function pointOfPlace(traveller: Traveller, place: Place): Point | undefined {
  const { map, ruler, meter } = traveller;
  const { at, units } = place;
  if (at === undefined) {
    const footprint = footprintOf(traveller, place);
    const central = footprint.centralCell(meter);
    if (central === NO_CELL) return undefined;
    const isUsable = (cell: number): boolean => hasUsableCenter(traveller, cell);
    const usable = isUsable(central) ? central : footprint.nearestCell(footprint.middle(meter), isUsable, meter);
    return ruler.pointOf(usable === NO_CELL ? central : usable);
  }
  if (units === ruler.units && isValid(traveller, at)) return at;
  const own = rulersOf(map)[units];
  meter.spend(own.effort);
  if (ruler.units === 'cells' && !traveller.isAnyAngle) return own.locate(at);
  return ruler.fromPlane(own.toPlane(at));
}

function footprintOf({ map }: Traveller, { shape, units }: Place): Footprint {
  return Footprint.of(shape as Shape, rulersOf(map)[units]);
}

function positionAt(traveller: Traveller, point: Point, place: Place | undefined): Position {
  const { ruler, surface, snap } = traveller;
  const cell = traveller.isAnyAngle
    ? cellTouching(surface, onPlane(ruler, point), TOUCH + ruler.noise)
    : ruler.cellOf(point);
  const isUsable =
    cell !== NO_CELL && surface.isUsable(cell) && (!isDisc(traveller) || fits(traveller, onPlane(ruler, point)));
  const fault = isUsable ? undefined : cell === NO_CELL ? 'outside' : 'blocked';
  if (fault !== undefined && snap !== undefined) {
    const reach = new Disc(surface.lattice, onPlane(ruler, point), snap);
    const nearest = reach.nearest((other) => hasUsableCenter(traveller, other), traveller.meter);
    if (nearest !== NO_CELL)
      return { point: ruler.pointOf(nearest), cell: nearest, fault: undefined, snapped: true, place };
  }
  return { point, cell, fault, snapped: false, place };
}

export function hasUsableCenter(traveller: Traveller, cell: number): boolean {
  const { surface } = traveller;
  return surface.isUsable(cell) && (!isDisc(traveller) || fits(traveller, surface.lattice.centerOfCell(cell)));
}

/** Whether a point is usable by its own distance to the walls, and not by its cell. */
function isDisc({ ground }: Traveller): boolean {
  return Boolean(ground.rules.lines?.radius);
}

function fits(traveller: Traveller, point: Point): boolean {
  return traveller.visibilityGraph().bends.fits(point, traveller.meter, TOUCH + traveller.ruler.noise);
}

export function bounded({ x, y }: Point): Point {
  return { x: Math.min(Math.max(x, -FARTHEST), FARTHEST), y: Math.min(Math.max(y, -FARTHEST), FARTHEST) };
}

export function onPlane(ruler: Ruler, point: Point): Point {
  const exact = ruler.toPlane(bounded(point));
  const { x, y } = ruler.lattice.locate(exact);
  const center = ruler.lattice.centerOf(x, y);
  return Math.abs(exact.x - center.x) + Math.abs(exact.y - center.y) < Math.max(CENTER_NOISE, ruler.noise)
    ? center
    : exact;
}

export function usableCells(positions: readonly Position[]): number[] {
  return positions.filter(({ fault }) => fault === undefined).map(({ cell }) => cell);
}

export function usablePoints({ ruler }: Traveller, positions: readonly Position[]): Point[] {
  return positions.filter(({ fault }) => fault === undefined).map(({ point }) => onPlane(ruler, point));
}
