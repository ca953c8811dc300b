import type { Limits } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import { NO_FEATURES } from '../grid/features.js';
import { type Frame, Ruler, type YAxis } from '../grid/frame.js';
import { type GridMap, type Moves, type Provenance, suitsGrid, withBorder } from '../grid/grid-map.js';
import { type GridKind, type GridSize, Lattice, withOtherParity } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import type { OptionName, UploadOptions } from './options.js';
import { pinned } from './pins.js';
import { placesOf } from './places.js';
import type { Reading } from './reader.js';
import { shrink } from './shrink.js';

export const TRAVEL_OPTIONS: readonly OptionName[] = ['moves', 'corners', 'units'];

export const LAYOUT_OPTIONS: readonly OptionName[] = [
  ...TRAVEL_OPTIONS,
  ...(['grid', 'cellSize', 'origin', 'yaw', 'yAxis', 'center', 'centerScale', 'preset', 'geo'] as const),
];

/** The frame of `preset=unity`. Its `walkable=blue` means something only to the reader of pictures. */
const UNITY: UploadOptions = { yAxis: 'up', cellSize: 0.2, center: { x: 0, y: 0 }, centerScale: 1000 };

type Travel = Pick<GridMap, 'moves' | 'corners' | 'units'>;

/** Turns a reading the right way up and gives it its place in the world. */
export function layOut(reading: Reading, given: UploadOptions, limits: Limits): GridMap {
  const options = withPreset(given);
  const { defaults = {}, terrains, warnings } = reading;
  const { pixelsPerCell = 1, yAxis = defaults.yAxis ?? 'down' } = options;
  const { width, height, rows } = pixelsPerCell > 1 ? shrink(reading, pixelsPerCell, yAxis) : reading;
  const size = { width, height, kind: kindOf(reading, options.grid, yAxis) };
  const cellSize = options.cellSize ?? (defaults.cellSize === undefined ? 1 : tidy(defaults.cellSize * pixelsPerCell));
  const origin = originOf(options, size, cellSize) ?? defaults.origin ?? { x: 0, y: 0 };
  const isPlaced = (options.cellSize ?? options.origin ?? options.center ?? defaults.cellSize) !== undefined;
  const moves: Moves = size.kind === 'square' ? (defaults.moves ?? 4) : 6;
  const travel = travelOf(size.kind, options, { moves, corners: 'avoid', units: isPlaced ? 'world' : 'cells' });
  const frame = withinReach({ cellSize, origin, yaw: options.yaw ?? defaults.yaw ?? 0, yAxis });
  const ruler = new Ruler(new Lattice(size), frame, travel.units);
  const turn = turnOf({ ...size, kind: reading.kind ?? size.kind }, yAxis);
  const { places, omissions } = placesOf(reading.landmarks ?? [], turn, ruler, limits);
  const { geo, misfits } = options.geo
    ? pinned(options.geo, ruler, yAxis)
    : { geo: defaults.geo && { ...defaults.geo, at: turn(defaults.geo.at) }, misfits: [] };
  return {
    ...size,
    ...travel,
    ...NO_FEATURES,
    ...(geo && { geo }),
    frame,
    codes: withBorder(size, rows, yAxis),
    terrains,
    source: sourceOf(reading, yAxis),
    warnings: [...warnings, ...misfits, ...omissions],
    edited: false,
    places,
  };
}

/** Takes a point from a reading's plane, with row 0 at the top, to its map's. */
export function turnOf(size: GridSize, yAxis: YAxis): (point: Point) => Point {
  const bottom = new Lattice(size).centerOf(0, size.height - 1);
  return (point) => (yAxis === 'up' ? { x: point.x - bottom.x, y: bottom.y - point.y } : point);
}

export function travelOf(kind: GridKind, options: UploadOptions, defaults: Travel): Travel {
  const { moves = defaults.moves, corners = defaults.corners, units = defaults.units } = options;
  if (!suitsGrid(moves, kind)) {
    throw invalid(`Option moves cannot be ${moves} on a ${kind} grid: square grids have 4 or 8, and hex grids 6.`);
  }
  if (kind !== 'square' && options.corners !== undefined) {
    throw invalid('Option corners does not apply to a hex grid, which has no diagonal moves. Leave it out.');
  }
  return { moves, corners, units };
}

export function withPreset(given: UploadOptions): UploadOptions {
  if (given.origin && given.center) throw invalid('Options origin and center both place the map. Give one of them.');
  const options = given.preset ? { ...UNITY, ...(given.origin && { center: undefined }), ...given } : given;
  if (given.centerScale !== undefined && !options.center) throw invalid('Option centerScale needs center=x,y.');
  return options;
}

function originOf(
  { origin, center, centerScale = 1 }: UploadOptions,
  size: GridSize,
  cellSize: number,
): Point | undefined {
  const corner = (middle: number, cells: number): number =>
    tidy(middle / centerScale - Math.floor(cells / 2) * cellSize);
  return center ? { x: corner(center.x, size.width), y: corner(center.y, size.height) } : origin;
}

function withinReach(frame: Frame): Frame {
  if (Math.max(Math.abs(frame.origin.x), Math.abs(frame.origin.y), frame.cellSize) <= FARTHEST_COORDINATE) return frame;
  throw invalid(`The map's origin and cellSize must be within ${FARTHEST_COORDINATE}. Use larger world units.`);
}

function kindOf({ kind, height }: Reading, asked: GridKind | undefined, yAxis: YAxis): GridKind {
  if (kind === undefined) return asked ?? 'square';
  // Turning hexes over moves shifted columns the other way, and renumbers an even number of rows from odd to even.
  const swaps = yAxis === 'up' && (kind.endsWith('-q') || height % 2 === 0);
  const own = swaps ? withOtherParity(kind) : kind;
  if (asked !== undefined && asked !== own) {
    throw invalid(`Option grid is ${asked}, but the file says that its grid is ${own}. Leave the option out.`);
  }
  return own;
}

function sourceOf({ source, height }: Reading, yAxis: YAxis): Provenance {
  if (source.offset === undefined || yAxis === 'down') return source;
  return { ...source, offset: { x: source.offset.x, y: source.offset.y + height - 1 } };
}

/** 0.15000000000000002 was meant to be 0.15. */
export function tidy(value: number): number {
  return Number(value.toPrecision(15));
}
