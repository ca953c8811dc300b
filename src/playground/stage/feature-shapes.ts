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
import type { Link, Place, Point, Shape, Units, Zone } from '../api/types.js';
import type { Geometry } from '../model/geometry.js';
import { spotOfPlace } from '../model/places.js';
import { stopsOn } from '../model/site.js';
import { expected } from '../model/writes.js';
import { keepDrawn, styled } from './drawing.js';
import { toBounds, toLatLng } from './sheet.js';

const LINK_END_PIXELS = 6;
const PLACE_PIXELS = 4;

export function showFeatures(leaflet: Leaflet): void {
  keepDrawn(leaflet, (grid) => [
    ...(expected.value?.places ?? []).flatMap((place) => placeShapes(grid, place)),
    ...(expected.value?.zones ?? []).map((zone) => zoneShape(grid, zone)),
    ...(expected.value?.links ?? []).flatMap((link) => linkShapes(grid, link)),
    ...stopsOn(grid).map(({ spot, active }) => exitAt(toLatLng(spot), active)),
  ]);
}

function placeShapes(grid: Geometry, place: Place): Layer[] {
  const dot = circleMarker(toLatLng(spotOfPlace(grid, place)), { ...styled('place-dot'), radius: PLACE_PIXELS });
  return place.shape ? [outlineOf(grid, place.shape, place.units, 'place-area'), dot] : [dot];
}

export function zoneShape(grid: Geometry, { shape, units, active, blocked }: Omit<Zone, 'name'>): Layer {
  return outlineOf(grid, shape, units, `zone ${blocked ? 'door' : 'area'} ${stateOf(active)}`);
}

function outlineOf(grid: Geometry, shape: Shape, units: Units, className: string): Layer {
  const style = styled(className);
  const toSpot = (point: Point): LatLng => toLatLng(grid.toSheet(point, units));
  switch (shape.type) {
    case 'rect': {
      const { from, to } = shape;
      if (units === 'cells') return rectangle(toBounds(grid.boxOf(from, to)), style);
      return polygon([from, { x: from.x, y: to.y }, to, { x: to.x, y: from.y }].map(toSpot), style);
    }
    case 'circle': {
      const radius = shape.radius / grid.cellLengthIn(units);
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
  const spots = [from, to].map((point) => toLatLng(grid.toSheet(point, units)));
  const exits = oneWay ? spots.slice(1) : spots;
  return [polyline(spots, styled(`link ${stateOf(active)}`)), ...exits.map((spot) => exitAt(spot, active))];
}

function exitAt(spot: LatLng, active: boolean): Layer {
  return circleMarker(spot, { ...styled(`link-end ${stateOf(active)}`), radius: LINK_END_PIXELS });
}

function stateOf(active: boolean): string {
  return active ? 'active' : 'inactive';
}
