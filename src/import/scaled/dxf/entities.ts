import { DEGREE, type Point } from '../../../grid/point.js';
import { closed, stripAlong } from '../../polygons.js';
import { IDENTITY, type Matrix } from '../matrix.js';
import { type Arc, bulging, circularArc, type Path, splineThrough, sweepBetween } from './curves.js';
import type { DxfRecord } from './records.js';

const HIGHEST_DEGREE = 11;
/** A flatter bulge has its centre too far off to be worked out. */
const LEAST_BULGE = 1e-7;

const POLYLINE = { closed: 1, faces: 64 };
const VERTEX = { splineFrame: 16, ofMesh: 64 };
const MLINE_CLOSED = 2;
const LOOP_IS_POLYLINE = 2;

/** Its points are in the drawing's coordinates, where those of other entities are in their own plane. */
const SPATIAL = new Set(['LINE', 'ELLIPSE', 'SPLINE', '3DFACE', 'MLINE', 'MTEXT']);

/** What each kind of entity draws. `parts` are the records that follow a `POLYLINE`. */
const PATHS = new Map<string, (entity: DxfRecord, parts: readonly DxfRecord[]) => Path[]>([
  ['LINE', (line) => [[line.point(10), line.point(11)]]],
  ['CIRCLE', (circle) => [[circularArc(circle.point(10), circle.number(40), 0, 2 * Math.PI)]]],
  ['ARC', (arc) => [[arcOf(arc)]]],
  ['ELLIPSE', (ellipse) => [[ellipseOf(ellipse, ellipse.number(41), ellipse.number(42), ellipse.number(230, 1))]]],
  ['LWPOLYLINE', (line) => polylineOf(line.split(10), (line.number(70) & POLYLINE.closed) > 0, line.number(43))],
  ['POLYLINE', oldPolylineOf],
  ['SPLINE', (spline) => [splineOf(spline, spline.number(71), 41)]],
  ['SOLID', (solid) => [cornersOf(solid, [10, 11, 13, 12])]],
  ['TRACE', (trace) => [cornersOf(trace, [10, 11, 13, 12])]],
  ['3DFACE', (face) => [cornersOf(face, [10, 11, 12, 13])]],
  ['MLINE', multilineOf],
  ['HATCH', (hatch) => hatch.before(75).split(92).flatMap(loopOf)],
]);

/** None for a kind of entity that is not read. */
export function pathsOf(entity: DxfRecord, parts: readonly DxfRecord[]): Path[] | undefined {
  return PATHS.get(entity.type)?.(entity, parts);
}

/** From an entity's own plane to the drawing, seen from above. Mirroring in CAD turns that plane over. */
export function planeOf(entity: DxfRecord): Matrix {
  const [x, y, z] = [entity.number(210), entity.number(220), entity.number(230, 1)];
  const length = Math.hypot(x, y, z);
  if ((x === 0 && y === 0 && z >= 0) || SPATIAL.has(entity.type)) return IDENTITY;
  // The format's "arbitrary axis algorithm".
  const isLevel = Math.abs(x) < length / 64 && Math.abs(y) < length / 64;
  const across = isLevel ? [z, 0, -x] : [-y, x, 0];
  const [ax, ay, az] = across.map((part) => part / Math.hypot(...across));
  const height = entity.number(30, entity.number(38)) / length;
  return [ax, ay, (y * az - z * ay) / length, (z * ax - x * az) / length, height * x, height * y];
}

function arcOf(arc: DxfRecord): Arc {
  const [start, end] = [arc.number(50) * DEGREE, arc.number(51) * DEGREE];
  return circularArc(arc.point(10), arc.number(40), start, sweepBetween(start, end));
}

function ellipseOf(ellipse: DxfRecord, start: number, end: number, facing = 1): Arc {
  const major = ellipse.point(11);
  const ratio = ellipse.number(40, 1) * Math.sign(facing);
  const minor = { x: -major.y * ratio, y: major.x * ratio };
  return { center: ellipse.point(10), major, minor, start, sweep: sweepBetween(start, end) };
}

/** Its middle line and, where a straight stretch has a width, that stretch's outline. */
function polylineOf(vertices: readonly DxfRecord[], isClosed: boolean, width = 0): Path[] {
  const points = vertices.map((vertex) => vertex.point(10));
  const middle: (Point | Arc)[] = points.slice(0, 1);
  const paths: Path[] = [middle];
  for (const [index, vertex] of (isClosed ? vertices : vertices.slice(0, -1)).entries()) {
    const [from, to] = [points[index], points[(index + 1) % points.length]];
    const bulge = vertex.number(42);
    const ownWidth = Math.min(vertex.number(40, width), vertex.number(41, width)) || width;
    if (Math.abs(bulge) > LEAST_BULGE) middle.push(bulging(from, to, bulge));
    else if (ownWidth > 0) paths.push(closed(stripAlong(from, to, ownWidth)));
    middle.push(to);
  }
  return paths;
}

function oldPolylineOf(line: DxfRecord, parts: readonly DxfRecord[]): Path[] {
  const flags = line.number(70);
  const vertices = parts.filter((vertex) => !(vertex.number(70) & VERTEX.splineFrame));
  if (!(flags & POLYLINE.faces)) return polylineOf(vertices, (flags & POLYLINE.closed) > 0, line.number(40));
  // A face has no point, and names its corners from 1, with a minus for an edge that is not shown.
  const isCorner = (vertex: DxfRecord): boolean => (vertex.number(70) & VERTEX.ofMesh) > 0;
  const corners = vertices.filter(isCorner).map((vertex) => vertex.point(10));
  const faces = vertices.filter((vertex) => !isCorner(vertex));
  return faces.map((face) =>
    closed([71, 72, 73, 74].flatMap((code) => corners[Math.abs(face.number(code)) - 1] ?? [])),
  );
}

/** One that has only the points that it was fitted to is taken to run straight between them. */
function splineOf(spline: DxfRecord, degree: number, weightCode: number): Path {
  const pointsAt = (code: number): Point[] => spline.split(code).map((part) => part.point(code));
  const [controls, knots] = [pointsAt(10), spline.numbers(40)];
  if (controls.length === 0) return pointsAt(11);
  const isSound = Number.isInteger(degree) && degree >= 1 && degree <= HIGHEST_DEGREE;
  if (!isSound || knots.length !== controls.length + degree + 1) return controls;
  return [...splineThrough(controls, spline.numbers(weightCode), knots, degree)];
}

function cornersOf(face: DxfRecord, codes: readonly number[]): Path {
  return closed(codes.filter((code) => face.has(code)).map((code) => face.point(code)));
}

/** At each vertex, each of its parallel lines lies some way along the mitre. */
function multilineOf(line: DxfRecord): Path[] {
  const paths: Point[][] = [];
  for (const vertex of line.split(11)) {
    const [{ x, y }, mitre] = [vertex.point(11), vertex.point(13)];
    for (const [index, offset] of vertex
      .split(74)
      .map((element) => element.number(41))
      .entries()) {
      paths[index] ??= [];
      paths[index].push({ x: x + offset * mitre.x, y: y + offset * mitre.y });
    }
  }
  return line.number(71) & MLINE_CLOSED ? paths.map(closed) : paths;
}

/** One boundary of a hatch. Edges that run clockwise have their angles counted that way too. */
function loopOf(loop: DxfRecord): Path[] {
  if (loop.number(92) & LOOP_IS_POLYLINE) return polylineOf(loop.split(10), true);
  return loop.split(72).map((edge): Path => {
    const [kind, start, end] = [edge.number(72), edge.number(50) * DEGREE, edge.number(51) * DEGREE];
    if (kind === 1) return [edge.point(10), edge.point(11)];
    if (kind === 4) return splineOf(edge, edge.number(94), 42);
    const ratio = edge.number(40);
    const parameter = (angle: number): number => Math.atan2(Math.sin(angle), ratio * Math.cos(angle));
    const arc = kind === 2 ? arcOf(edge) : ellipseOf(edge, parameter(start), parameter(end));
    return [edge.number(73, 1) === 0 ? { ...arc, start: -arc.start, sweep: -arc.sweep } : arc];
  });
}
