import { type Place, writtenByCallers } from '../grid/features.js';
import type { GridMap } from '../grid/grid-map.js';
import { pointsOf, type Shape } from '../grid/shape.js';
import { ENUMS, FORMAT_VERSION, MAGIC, type MapMessage, type PlaceMessage, type ShapeMessage } from './message.js';
import { packCells } from './packed-cells.js';

export function toMessage(map: GridMap): MapMessage {
  return {
    magic: MAGIC,
    formatVersion: suitsFirstVersion(map) ? 1 : FORMAT_VERSION,
    width: map.width,
    height: map.height,
    grid: ENUMS.grid.indexOf(map.kind),
    frame: { ...map.frame, yAxis: ENUMS.yAxis.indexOf(map.frame.yAxis) },
    moves: map.moves,
    corners: ENUMS.corners.indexOf(map.corners),
    units: ENUMS.units.indexOf(map.units),
    terrains: map.terrains,
    source: map.source,
    warnings: map.warnings,
    edited: map.edited,
    zones: map.zones.map((zone) => ({
      ...zone,
      shape: shapeMessage(zone.shape),
      expiresAt: zone.expiresAt === undefined ? undefined : Date.parse(zone.expiresAt),
      units: ENUMS.units.indexOf(zone.units),
    })),
    links: map.links.map((link) => ({ ...link, units: ENUMS.units.indexOf(link.units) })),
    profiles: map.profiles.map(({ name, ...fields }) => ({ name, json: JSON.stringify(fields, withSortedKeys) })),
    places: writtenByCallers(map.places).map(placeMessage),
    importedPlaces: map.places.filter(({ imported }) => imported).map(placeMessage),
    geo: map.geo,
    cells: packCells(map, map.codes, map.terrains.length),
  };
}

/** The first release can read a map that uses nothing of later ones. */
function suitsFirstVersion({ geo, zones, links, places, profiles }: GridMap): boolean {
  const isNew = zones.some(({ expiresAt }) => expiresAt) || [...zones, ...links].some(({ units }) => units === 'geo');
  return !isNew && geo === undefined && places.length + profiles.length === 0;
}

function placeMessage({ shape, data, units, ...place }: Place): PlaceMessage {
  return {
    ...place,
    shape: shape && shapeMessage(shape),
    data: JSON.stringify(data),
    units: ENUMS.units.indexOf(units),
  };
}

function shapeMessage(shape: Shape): ShapeMessage {
  return {
    type: ENUMS.shape.indexOf(shape.type),
    coordinates: pointsOf(shape).flatMap(({ x, y }) => [x, y]),
    radius: shape.type === 'circle' ? shape.radius : 0,
  };
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}
