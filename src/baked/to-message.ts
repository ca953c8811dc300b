import type { GridMap } from '../grid/grid-map.js';
import type { Point } from '../grid/point.js';
import type { Shape } from '../grid/shape.js';
import { ENUMS, FORMAT_VERSION, MAGIC, type MapMessage, type ShapeMessage } from './message.js';
import { packCells } from './packed-cells.js';

export function toMessage(map: GridMap): MapMessage {
  return {
    magic: MAGIC,
    formatVersion: FORMAT_VERSION,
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
      units: ENUMS.units.indexOf(zone.units),
    })),
    links: map.links.map((link) => ({ ...link, units: ENUMS.units.indexOf(link.units) })),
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
