import { type Limits, overLimit } from '../../base/limits.js';
import type { Point } from '../../grid/point.js';
import type { Shape } from '../../grid/shape.js';
import { ID_MASK } from './chunks.js';
import { isTrue, type Part } from './part.js';
import type { Projection } from './projection.js';
import type { Library } from './tilesets.js';

const ELLIPSE_SIDES = 128;

/** Half the thickness of a line, in cells. One drawn along a border must block something, so it blocks both sides. */
const HAIRLINE = 1e-4;

/** Tiled saves six digits of a position, so a box that was snapped to the grid can lie this many cells past it. */
const SAVED_PRECISION = 1e-3;

export interface Scene {
  readonly projection: Projection;
  readonly library: Library;
  readonly limits: Limits;
}

/** What an object covers, in the units of `PLAIN_FRAME`. `offset` is its layer's. */
export function shapesOf(object: Part, offset: Point, { projection, library, limits }: Scene): Shape[] {
  const anchor = projection.toScreen({ x: object.number('x', 0), y: object.number('y', 0) });
  const angle = (object.number('rotation', 0) * Math.PI) / 180;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const isTile = object.whole('gid', 0, 0) > 0;
  const drawn = isTile ? tileOutline(object, projection, library) : outline(object, limits).map(projection.toScreen);
  const points = drawn.map(({ x, y }) => {
    const place = projection.toPlane({
      x: anchor.x + offset.x + x * cos - y * sin,
      y: anchor.y + offset.y + x * sin + y * cos,
    });
    return { x: snapped(place.x + 0.5), y: snapped(place.y + 0.5) };
  });
  if (points.length <= 1) return [{ type: 'cells', points }];
  if (points.length > 2 && !object.has('polyline')) return [{ type: 'polygon', points }];
  return points.slice(1).map((to, index) => hairline(points[index], to));
}

/** Relative to the object's position. */
function outline(object: Part, limits: Limits): Point[] {
  const list = ['polygon', 'polyline'].find((name) => object.has(name));
  if (list) return cornersOf(object, list, limits);
  const width = object.number('width', 0);
  const height = object.number('height', 0);
  const start = { x: 0, y: 0 };
  if (isTrue(object.fields.point) || (width === 0 && height === 0)) return [start];
  if (width === 0 || height === 0) return [start, { x: width, y: height }];
  if (!isTrue(object.fields.ellipse)) return box(start, width, height);
  return Array.from({ length: ELLIPSE_SIDES }, (_, side) => {
    const turn = (2 * Math.PI * side) / ELLIPSE_SIDES;
    return { x: (width * (1 + Math.cos(turn))) / 2, y: (height * (1 + Math.sin(turn))) / 2 };
  });
}

function cornersOf(object: Part, list: string, limits: Limits): Point[] {
  const points: Point[] = [];
  for (const point of object.points(list)) {
    if (points.push(point) > limits.shapePoints)
      throw overLimit(limits, 'shapePoints', `Tiled ${object.label} has too many points`);
  }
  return points;
}

/**
 * A tile object hangs from the point that its tileset names. On an isometric map it covers the ground under it.
 * Old releases of Tiled give it no size, or 0, and then it has its tile's.
 */
function tileOutline(object: Part, projection: Projection, library: Library): Point[] {
  const { isIsometric } = projection;
  const id = object.whole('gid', 0) & ID_MASK;
  const [width, height] = (['width', 'height'] as const).map(
    (side) => object.number(side, 0) || library.sizeOf(id, side),
  );
  const named = library.tilesetOf(id)?.part?.text('objectalignment').replace('unspecified', '');
  const alignment = named || (isIsometric ? 'bottom' : 'bottomleft');
  const share = (low: string, high: string): number =>
    alignment.includes(low) ? 0 : alignment.includes(high) ? 1 : 0.5;
  const corner = { x: -width * share('left', 'right'), y: -height * share('top', 'bottom') };
  if (!isIsometric) return box(corner, width, height);
  return footprint({ x: corner.x + width / 2, y: corner.y + height }, width, projection);
}

/** The diamond on the screen with this lowest point and this width. */
function footprint(bottom: Point, width: number, { toScreen }: Projection): Point[] {
  const side = width / 2 / toScreen({ x: 1, y: 0 }).x;
  return box({ x: -side, y: -side }, side, side)
    .map(toScreen)
    .map(({ x, y }) => ({ x: bottom.x + x, y: bottom.y + y }));
}

function box({ x, y }: Point, width: number, height: number): Point[] {
  return [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
}

function hairline(from: Point, to: Point): Shape {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  if (length === 0) return { type: 'cells', points: [] };
  const beside = ({ x, y }: Point, side: number): Point => ({
    x: x + (side * HAIRLINE * (from.y - to.y)) / length,
    y: y + (side * HAIRLINE * (to.x - from.x)) / length,
  });
  return { type: 'polygon', points: [beside(from, 1), beside(to, 1), beside(to, -1), beside(from, -1)] };
}

function snapped(value: number): number {
  return Math.abs(value - Math.round(value)) < SAVED_PRECISION ? Math.round(value) : value;
}
