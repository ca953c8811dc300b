import { type Limits, overLimit } from '../../base/limits.js';
import type { Point } from '../../grid/point.js';
import type { Part } from '../part.js';
import { isTrue } from './properties.js';

/** The sides that stand for a quarter of an ellipse. */
const ARC_SIDES = 32;

export type Transform = (point: Point) => Point;

/** A point, a line through some points, or a polygon. */
export interface Outline {
  readonly points: readonly Point[];
  readonly isClosed: boolean;
}

export function transformed({ points, isClosed }: Outline, transform: Transform): Outline {
  return { points: points.map(transform), isClosed };
}

export function shift(by: Point): Transform {
  return ({ x, y }) => ({ x: x + by.x, y: y + by.y });
}

/** Clockwise on the screen. */
export function rotation(degrees: number): Transform {
  const cos = Math.cos((degrees * Math.PI) / 180);
  const sin = Math.sin((degrees * Math.PI) / 180);
  return ({ x, y }) => ({ x: x * cos - y * sin, y: x * sin + y * cos });
}

/** Takes what is drawn around an object's position to the screen: it is turned there, and not on the grid. */
export function placementOf(object: Part, toScreen: Transform): Transform {
  const turn = rotation(object.number('rotation', 0));
  const move = shift(toScreen({ x: object.number('x', 0), y: object.number('y', 0) }));
  return (point) => move(turn(point));
}

/** An object that is no tile, on the screen. */
export function outlineOf(object: Part, toScreen: Transform, limits: Limits): Outline {
  const place = placementOf(object, toScreen);
  const points = cornersOf(object, limits).map((point) => place(toScreen(point)));
  return { points, isClosed: points.length > 2 && !object.has('polyline') };
}

export function box(width: number, height: number): Outline {
  const points = [
    { x: 0, y: 0 },
    { x: width, y: 0 },
    { x: width, y: height },
    { x: 0, y: height },
  ];
  return { points, isClosed: true };
}

/** Relative to the object's position. */
function cornersOf(object: Part, limits: Limits): readonly Point[] {
  const list = ['polygon', 'polyline'].find((name) => object.has(name));
  if (list) return listedCorners(object, list, limits);
  const width = object.number('width', 0);
  const height = object.number('height', 0);
  const start = { x: 0, y: 0 };
  if (isTrue(object.fields.point) || (width === 0 && height === 0)) return [start];
  if (width === 0 || height === 0) return [start, { x: width, y: height }];
  const half = { x: width / 2, y: height / 2 };
  if (isTrue(object.fields.ellipse)) return roundedBox(half, { x: Math.abs(half.x), y: Math.abs(half.y) });
  const radius = Math.min(Math.abs(half.x), Math.abs(half.y));
  return isTrue(object.fields.capsule) ? roundedBox(half, { x: radius, y: radius }) : box(width, height).points;
}

/** The box from 0,0 to twice `center`, with a quarter of an ellipse for each corner. */
function roundedBox(center: Point, radii: Point): Point[] {
  const quarter = Array.from({ length: ARC_SIDES + 1 }, (_, side) => ({
    x: Math.abs(center.x) - radii.x * (1 - Math.cos((Math.PI * side) / 2 / ARC_SIDES)),
    y: Math.abs(center.y) - radii.y * (1 - Math.sin((Math.PI * side) / 2 / ARC_SIDES)),
  }));
  const half = [...quarter, ...quarter.toReversed().map(({ x, y }) => ({ x: -x, y }))];
  return [...half, ...half.map(({ x, y }) => ({ x: -x, y: -y }))].map(shift(center));
}

function listedCorners(object: Part, list: string, limits: Limits): Point[] {
  const points: Point[] = [];
  for (const point of pointParts(object, list)) {
    if (points.push({ x: point.number('x'), y: point.number('y') }) > limits.shapePoints)
      throw overLimit(limits, 'shapePoints', `Tiled ${object.label} has too many points`);
  }
  return points;
}

/** XML has the points of a polygon as "x,y x,y". They are cut apart only here, one at a time. */
function* pointParts(object: Part, list: string): Generator<Part> {
  const value = object.fields[list];
  const label = `${object.label}, point`;
  if (typeof value !== 'string') return yield* object.list(list, label);
  for (const [pair] of value.matchAll(/\S+/g)) {
    const [x, y] = pair.split(',', 2);
    yield object.other({ x, y }, label);
  }
}
