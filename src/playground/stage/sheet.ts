import {
  CRS,
  type LatLng,
  type LatLngBounds,
  type Map as Leaflet,
  latLng,
  latLngBounds,
  Transformation,
} from 'leaflet';
import type { Point } from '../api/types.js';
import type { Box } from '../model/geometry.js';

/** Fine steps let a map fill the window while every tile is still drawn at its true size, with no blur or seam. */
export const ZOOMS_A_DOUBLING = 6;

/** Leaflet's view of the sheet: longitude is x and latitude is y. At zoom 0 a cell is one pixel. */
export const SHEET_CRS = {
  ...CRS.Simple,
  transformation: new Transformation(1, 0, 1, 0),
  scale: (zoom: number): number => 2 ** (zoom / ZOOMS_A_DOUBLING),
  zoom: (scale: number): number => Math.log2(scale) * ZOOMS_A_DOUBLING,
};

export const ZOOM_RANGE = { minZoom: -8 * ZOOMS_A_DOUBLING, maxZoom: 7 * ZOOMS_A_DOUBLING };

export function toLatLng({ x, y }: Point): LatLng {
  return latLng(y, x);
}

export function fromLatLng({ lat, lng }: LatLng): Point {
  return { x: lng, y: lat };
}

export function toBounds({ left, top, right, bottom }: Box): LatLngBounds {
  return latLngBounds([top, left], [bottom, right]);
}

export function pixelsACell(leaflet: Leaflet): number {
  return SHEET_CRS.scale(leaflet.getZoom());
}
