import type { GridMap } from '../grid/grid-map.js';
import type { Point } from '../grid/point.js';
import type { Shape } from '../grid/shape.js';
import { ENUMS, FORMAT_VERSION, MAGIC, type MapMessage, type ShapeMessage } from './message.js';
import { packCells } from './packed-cells.js';

export function toMessage(map: GridMap): MapMessage {
  return {
    magic: MAGIC,
    // The first release can read a map that uses nothing of later ones.
    formatVersion: map.profiles.length > 0 || map.zones.some(({ expiresAt }) => expiresAt) ? FORMAT_VERSION : 1,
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
    cells: packCells(map, map.codes, map.terrains.length),
  };
}

function shapeMessage(shape: Shape): ShapeMessage {
  return {
    type: ENUMS.shape.indexOf(shape.type),
    coordinates: pointsOf(shape).flatMap(({ x, y }) => [x, y]),
    radius: shape.type === 'circle' ? shape.radius : 0,
  };
}

function pointsOf(shape: Shape): readonly Point[] {
  if (shape.type === 'rect') return [shape.from, shape.to];
  return shape.type === 'circle' ? [shape.center] : shape.points;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}
