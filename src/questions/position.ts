import { invalid } from '../base/refusal.js';
import type { SnappedPoint, UnusablePoint } from '../contract/questions/answer-fields.js';
import type { Ruler } from '../grid/frame.js';
import { NO_CELL } from '../grid/lattice.js';
import { type Point, TOUCH } from '../grid/point.js';
import { cellTouching } from '../lines/trace.js';
import { Disc } from '../search/disc.js';
import type { Traveller } from './traveller.js';

/** A given point, after `snap`. */
export interface Position {
  /** In the caller's units. */
  readonly point: Point;
  readonly cell: number;
  readonly fault: UnusablePoint['reason'] | undefined;
  readonly snapped: boolean;
}

/** Keeps squared distances finite. Nothing this far off is on a map. */
const FARTHEST = 1e100;

/** A world point this near to a centre, in cells, is that centre: far from the origin, rounding moves it so much. */
const CENTER_NOISE = 1e-6;

export function isWhole({ units, isAnyAngle }: Traveller, { x, y }: Point): boolean {
  return units === 'world' || isAnyAngle || (Number.isInteger(x) && Number.isInteger(y));
}

export function ensureWhole(traveller: Traveller, point: Point, field: string): void {
  if (isWhole(traveller, point)) return;
  throw invalid(
    `\`${field}\` is (${point.x}, ${point.y}), but a cell's column and row are whole numbers. Round it, or send "units": "world" or "moves": "any".`,
  );
}

/** Checks every point of a list, and then positions them. */
export function positionsOf(traveller: Traveller, points: readonly Point[], field: string): Position[] {
  traveller.meter.spend(points.length);
  const wrong = points.findIndex((point) => !isWhole(traveller, point));
  if (wrong >= 0) ensureWhole(traveller, points[wrong], `${field}[${wrong}]`);
  return points.map((point) => positionOf(traveller, point, field));
}

export function positionOf(traveller: Traveller, point: Point, field: string): Position {
  ensureWhole(traveller, point, field);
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
    if (nearest !== NO_CELL) return { point: ruler.pointOf(nearest), cell: nearest, fault: undefined, snapped: true };
  }
  return { point, cell, fault, snapped: false };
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
  return Math.abs(exact.x - center.x) + Math.abs(exact.y - center.y) < CENTER_NOISE ? center : exact;
}

export function usableCells(positions: readonly Position[]): number[] {
  return positions.filter(({ fault }) => fault === undefined).map(({ cell }) => cell);
}

export function usablePoints({ ruler }: Traveller, positions: readonly Position[]): Point[] {
  return positions.filter(({ fault }) => fault === undefined).map(({ point }) => onPlane(ruler, point));
}

type PositionLists = Partial<Record<SnappedPoint['list'], readonly Position[]>>;

export function unusableAmong(lists: PositionLists): UnusablePoint[] {
  return entriesOf(lists).flatMap(([list, positions]) =>
    positions.flatMap(({ fault }, index) => (fault === undefined ? [] : [{ list, index, reason: fault }])),
  );
}

/** The answer's `snapped` field, or none when nothing moved. */
export function snappedAmong(lists: PositionLists): { snapped?: SnappedPoint[] } {
  const snapped = entriesOf(lists).flatMap(([list, positions]) =>
    positions.flatMap(({ snapped, point }, index) => (snapped ? [{ list, index, point }] : [])),
  );
  return snapped.length > 0 ? { snapped } : {};
}

function entriesOf(lists: PositionLists): [SnappedPoint['list'], readonly Position[]][] {
  return Object.entries(lists) as [SnappedPoint['list'], readonly Position[]][];
}
