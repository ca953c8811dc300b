import { effect } from '@preact/signals';
import { control, Map as Leaflet } from 'leaflet';
import type { Box } from '../model/geometry.js';
import { geometry } from '../model/open-map.js';
import { showCursor } from './cursor.js';
import { showFeatures } from './feature-shapes.js';
import { showGround } from './ground.js';
import { listenToKeys } from './keyboard.js';
import { showMarker } from './markers.js';
import { listenToMouse } from './mouse.js';
import { showRoute } from './route-line.js';
import { SHEET_CRS, toBounds, ZOOM_RANGE, ZOOMS_A_DOUBLING } from './sheet.js';
import { showSpread } from './spread.js';
import { listenToBrush } from './strokes.js';

const MARGIN_PIXELS = 12;

/** Fills an element with the map, for the life of the page. */
export function mountStage(element: HTMLElement): void {
  const leaflet = new Leaflet(element, {
    ...ZOOM_RANGE,
    crs: SHEET_CRS,
    center: [0, 0],
    zoom: 0,
    zoomDelta: ZOOMS_A_DOUBLING / 2,
    zoomAnimationThreshold: 2 * ZOOMS_A_DOUBLING,
    wheelPxPerZoomLevel: 20,
    attributionControl: false,
    zoomControl: false,
    doubleClickZoom: false,
    boxZoom: false,
    fadeAnimation: false,
    keyboard: false,
  });
  control.zoom({ position: 'bottomright' }).addTo(leaflet);
  new ResizeObserver(() => leaflet.invalidateSize()).observe(element);
  effect(() => {
    const bounds = geometry.value?.bounds;
    // The panels that come with a map take their room first.
    if (bounds) requestAnimationFrame(() => fit(leaflet, bounds));
  });

  showGround(leaflet);
  showSpread(leaflet);
  showFeatures(leaflet);
  showRoute(leaflet);
  showCursor(leaflet);
  showMarker(leaflet, 'start');
  showMarker(leaflet, 'goal');
  listenToMouse(leaflet);
  listenToBrush(leaflet);
  listenToKeys(leaflet);
}

function fit(leaflet: Leaflet, bounds: Box): void {
  leaflet.invalidateSize();
  leaflet.fitBounds(toBounds(bounds), { padding: [MARGIN_PIXELS, MARGIN_PIXELS], animate: false });
}
