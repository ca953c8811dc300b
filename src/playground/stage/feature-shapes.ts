import {
  circle,
  circleMarker,
  type LatLng,
  type Layer,
  type Map as Leaflet,
  polygon,
  polyline,
  rectangle,
} from 'leaflet';
import type { Link, Point, Zone } from '../api/types.js';
import { features } from '../model/features.js';
import type { Geometry } from '../model/geometry.js';
import { keepDrawn, styled } from './drawing.js';
import { toBounds, toLatLng } from './sheet.js';

const LINK_END_PIXELS = 6;

export function showFeatures(leaflet: Leaflet): void {
  keepDrawn(leaflet, (grid) => [
    ...(features.value?.zones ?? []).map((zone) => zoneShape(grid, zone)),
    ...(features.value?.links ?? []).flatMap((link) => linkShapes(grid, link)),
  ]);
}

export function zoneShape(grid: Geometry, { shape, units, active, blocked }: Omit<Zone, 'name'>): Layer {
  const style = styled(`zone ${blocked ? 'door' : 'area'} ${active ? 'active' : 'inactive'}`);
  const toSpot = (point: Point): LatLng => toLatLng(grid.toSheet(point, units));
  switch (shape.type) {
    case 'rect': {
      const { from, to } = shape;
      if (units === 'cells') return rectangle(toBounds(grid.boxOf(from, to)), style);
      return polygon([from, { x: from.x, y: to.y }, to, { x: to.x, y: from.y }].map(toSpot), style);
    }
    case 'circle': {
      const radius = shape.radius / (units === 'world' ? grid.facts.frame.cellSize : 1);
      return circle(toSpot(shape.center), { ...style, radius });
    }
    case 'polygon':
      return polygon(shape.points.map(toSpot), style);
    case 'cells': {
      const cells = shape.points.map((point) => grid.cellAt(grid.toSheet(point, units)));
      return polygon(
        cells.map((cell) => [grid.cornersOf(cell).map(toLatLng)]),
        style,
      );
    }
  }
}

/** A line, with a dot at each end that the link leads to. */
export function linkShapes(grid: Geometry, { from, to, units, active, oneWay }: Omit<Link, 'name' | 'cost'>): Layer[] {
  const state = active ? 'active' : 'inactive';
  const spots = [from, to].map((point) => toLatLng(grid.toSheet(point, units)));
  const exits = oneWay ? spots.slice(1) : spots;
  return [
    polyline(spots, styled(`link ${state}`)),
    ...exits.map((spot) => circleMarker(spot, { ...styled(`link-end ${state}`), radius: LINK_END_PIXELS })),
  ];
}
