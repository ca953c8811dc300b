import type { Limits } from '../base/limits.js';
import { LONGEST_SUGGESTED_OPTIONS } from '../base/suggestion.js';
import type { Features } from '../grid/features.js';
import type { Frame } from '../grid/frame.js';
import { type Geo, GLOBE_NOISE, isLonLat } from '../grid/globe.js';
import {
  ensureSizeWithin,
  type GridMap,
  type Moves,
  type Provenance,
  suitsGrid,
  type Warning,
} from '../grid/grid-map.js';
import type { GridKind } from '../grid/lattice.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { BASIC_TERRAINS, type Terrain } from '../grid/terrain.js';
import { between, costOf, ensure, member, pointOf, wellNamed } from './checked.js';
import { featuresOf } from './features-from-message.js';
import type { MapMessage } from './message.js';
import { unpackCells } from './packed-cells.js';

const LONGEST_TEXT = 4096;

const PLACES_LEFT_OUT = 'PLACES_LEFT_OUT';

export function fromMessage(message: MapMessage, limits: Limits): GridMap {
  const { width, height } = message;
  ensure(width > 0 && height > 0, 'its size');
  ensureSizeWithin(limits, width, height);
  const size = { width, height, kind: member('grid', message.grid) };
  const terrains = terrainsOf(message);
  const units = member('units', message.units);
  ensure(units !== 'geo', 'its units');
  const features = featuresOf(message, limits);
  return {
    ...size,
    terrains,
    frame: frameOf(message),
    ...(message.geo && { geo: geoOf(message.geo) }),
    moves: movesOf(message.moves, size.kind),
    corners: member('corners', message.corners),
    units,
    source: sourceOf(message),
    warnings: warningsOf(message, features),
    edited: message.edited,
    ...features,
    codes: unpackCells(size, message.cells, terrains.length),
  };
}

function terrainsOf(message: MapMessage): Terrain[] {
  const terrains = wellNamed(message.terrains, 'terrain').map(({ name, cost }) => ({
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

function geoOf({ anchor, at, metersPerCell, turn }: NonNullable<MapMessage['geo']>): Geo {
  const what = 'its position on the globe';
  const geo = { anchor: pointOf(anchor, what), at: pointOf(at, what, Number.MAX_VALUE), metersPerCell, turn };
  ensure(isLonLat(geo.anchor) && Number.isFinite(turn), what);
  between(metersPerCell, GLOBE_NOISE, Number.MAX_VALUE, what);
  return geo;
}

function warningsOf(message: MapMessage, { places }: Features): Warning[] {
  const warnings = message.warnings.map(warningOf);
  const lost = message.places.length + message.importedPlaces.length - places.length;
  if (lost === 0) return warnings;
  const cause = `${lost} of the places that came with the map's file were left out, as they pass a limit of this service.`;
  return [...warnings.filter(({ code }) => code !== PLACES_LEFT_OUT), { code: PLACES_LEFT_OUT, message: cause }];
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
