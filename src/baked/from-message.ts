import { ensureWithin, type Limits } from '../base/limits.js';
import { LONGEST_SUGGESTED_OPTIONS } from '../base/suggestion.js';
import { ProfileRequestSchema } from '../contract/features.js';
import { readBody } from '../contract/validate.js';
import type { Link, Profile, Zone } from '../grid/features.js';
import type { Frame } from '../grid/frame.js';
import {
  ensureSizeWithin,
  type GridMap,
  type Moves,
  type Provenance,
  suitsGrid,
  type Warning,
} from '../grid/grid-map.js';
import type { GridKind } from '../grid/lattice.js';
import { NAME_PATTERN } from '../grid/name.js';
import type { Point } from '../grid/point.js';
import { FARTHEST_COORDINATE, type Shape } from '../grid/shape.js';
import { BASIC_TERRAINS, GREATEST_COST, LEAST_COST, type Terrain } from '../grid/terrain.js';
import { damaged, ENUMS, type LinkMessage, type MapMessage, type ShapeMessage, type ZoneMessage } from './message.js';
import { unpackCells } from './packed-cells.js';

const LONGEST_TEXT = 4096;
const LAST_INSTANT = Date.UTC(9999, 0);

/** Past the far corner of the largest map with the largest cells. */
const FARTHEST_ON_A_MAP = 2 ** 16 * FARTHEST_COORDINATE;

/** A baked file can be uploaded, so nothing in it is trusted: each value is held to what the API would accept. */
export function fromMessage(message: MapMessage, limits: Limits): GridMap {
  const { width, height } = message;
  ensure(width > 0 && height > 0, 'its size');
  ensureSizeWithin(limits, width, height);
  const size = { width, height, kind: member('grid', message.grid) };
  const terrains = terrainsOf(message);
  return {
    ...size,
    terrains,
    frame: frameOf(message),
    moves: movesOf(message.moves, size.kind),
    corners: member('corners', message.corners),
    units: member('units', message.units),
    source: sourceOf(message),
    warnings: message.warnings.map(warningOf),
    edited: message.edited,
    zones: named(message.zones, 'zone')
      .map((zone) => zoneOf(zone, limits))
      .sort(byName),
    links: named(message.links, 'link').map(linkOf).sort(byName),
    places: [],
    profiles: named(message.profiles, 'profile').map(profileOf).sort(byName),
    codes: unpackCells(size, message.cells, terrains.length),
  };
}

function terrainsOf(message: MapMessage): Terrain[] {
  const terrains = named(message.terrains, 'terrain').map(({ name, cost }) => ({
    name,
    cost: cost == null ? null : costOf(cost, `terrain ${name}`),
  }));
  ensure(
    BASIC_TERRAINS.every(({ name, cost }, index) => terrains[index]?.name === name && terrains[index].cost === cost),
    'its terrains `open` and `wall`',
  );
  return terrains;
}

function frameOf({ frame }: MapMessage): Frame {
  ensure(frame != null && Number.isFinite(frame.yaw), 'its frame');
  return {
    cellSize: between(frame.cellSize, 1 / FARTHEST_COORDINATE, FARTHEST_COORDINATE, 'its cell size'),
    origin: pointOf(frame.origin, 'its origin'),
    yaw: frame.yaw,
    yAxis: member('yAxis', frame.yAxis),
  };
}

function movesOf(moves: number, kind: GridKind): Moves {
  ensure(suitsGrid(moves, kind), `${moves} moves on a ${kind} grid`);
  return moves;
}

function sourceOf({ source }: MapMessage): Provenance {
  return {
    format: text(source?.format ?? 'baked'),
    rule: text(source?.rule ?? 'baked'),
    ...(source?.offset && { offset: pointOf(source.offset, 'its offset') }),
  };
}

function zoneOf(zone: ZoneMessage, limits: Limits): Zone {
  const { name, shape, blocked, cost, direction, active, expiresAt } = zone;
  const what = `zone ${name}`;
  ensure(shape != null && (blocked ?? cost ?? direction) != null, what);
  ensure(direction?.x !== 0 || direction.y !== 0, `the direction of ${what}`);
  return {
    name,
    shape: shapeOf(shape, `the shape of ${what}`, limits),
    ...(blocked != null && { blocked }),
    ...(cost != null && { cost: costOf(cost, what) }),
    ...(direction && { direction: pointOf(direction, `the direction of ${what}`) }),
    active,
    units: member('units', zone.units),
    ...(expiresAt != null && {
      expiresAt: new Date(between(expiresAt, 1, LAST_INSTANT, `the expiry of ${what}`)).toISOString(),
    }),
  };
}

function shapeOf({ type: number, coordinates, radius }: ShapeMessage, what: string, limits: Limits): Shape {
  const type = member('shape', number);
  const length = coordinates.length / 2;
  ensureWithin(limits, 'shapePoints', length, `points in ${what}`);
  const enough = { rect: length === 2, circle: length === 1, polygon: length >= 3, cells: true };
  ensure(Number.isInteger(length) && enough[type], what);
  const points = Array.from({ length }, (_, at) =>
    pointOf({ x: coordinates[2 * at], y: coordinates[2 * at + 1] }, what),
  );
  if (type === 'rect') return { type, from: points[0], to: points[1] };
  if (type !== 'circle') return { type, points };
  return { type, center: points[0], radius: between(radius, Number.MIN_VALUE, FARTHEST_COORDINATE, what) };
}

function linkOf({ name, from, to, cost, oneWay, active, units: number }: LinkMessage): Link {
  const what = `link ${name}`;
  const units = member('units', number);
  const ends = [from, to].map((end) => pointOf(end, `an end of ${what}`, FARTHEST_ON_A_MAP));
  ensure(
    units === 'world' || ends.every(({ x, y }) => Number.isInteger(x) && Number.isInteger(y)),
    `a cell of ${what}`,
  );
  const price = between(cost, 0, FARTHEST_COORDINATE, `the cost of ${what}`);
  return { name, from: ends[0], to: ends[1], cost: price, oneWay, active, units };
}

function profileOf({ name, json }: MapMessage['profiles'][number]): Profile {
  try {
    const { units = 'cells', ...fields } = readBody(ProfileRequestSchema, Buffer.from(json));
    return { name, ...fields, units };
  } catch {
    throw damaged(`profile "${name}" is not valid`);
  }
}

function named<Item extends { name: string }>(items: readonly Item[], kind: string): readonly Item[] {
  const names = new Set(items.map(({ name }) => name));
  ensure(names.size === items.length && items.every(({ name }) => NAME_PATTERN.test(name)), `the name of a ${kind}`);
  return items;
}

function byName(one: { name: string }, other: { name: string }): number {
  return one.name < other.name ? -1 : 1;
}

function member<Name extends keyof typeof ENUMS>(name: Name, number: number): (typeof ENUMS)[Name][number] {
  ensure(number in ENUMS[name], `${name} ${number}`);
  return ENUMS[name][number];
}

function pointOf(point: Point | null | undefined, what: string, reach = FARTHEST_COORDINATE): Point {
  const coordinate = (value = 0): number => between(value, -reach, reach, what);
  return { x: coordinate(point?.x), y: coordinate(point?.y) };
}

function costOf(cost: number, owner: string): number {
  return between(cost, LEAST_COST, GREATEST_COST, `the cost of ${owner}`);
}

function between(value: number, least: number, most: number, what: string): number {
  ensure(value >= least && value <= most, what);
  return value;
}

function warningOf({ code, message, suggestions: offered = [] }: Warning): Warning {
  const suggestions = offered.map(({ options, label }) => ({
    options: text(options, LONGEST_SUGGESTED_OPTIONS),
    label: text(label),
  }));
  return { code: text(code), message: text(message), ...(suggestions.length > 0 && { suggestions }) };
}

function text(value: string, longest = LONGEST_TEXT): string {
  ensure(value.length <= longest && !value.includes('\0'), 'the text of its source or of a warning');
  return value;
}

function ensure(holds: boolean, what: string): asserts holds {
  if (!holds) throw damaged(`${what} cannot be right`);
}
