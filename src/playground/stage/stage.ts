import { computed, effect, untracked } from '@preact/signals';
import { Map as Leaflet, rectangle } from 'leaflet';
import { geometry, subject } from '../model/open-map.js';
import { showCursor } from './cursor.js';
import { keepDrawn, styled } from './drawing.js';
import { showFeatures } from './feature-shapes.js';
import { showGround } from './ground.js';
import { listenToKeys } from './keyboard.js';
import { showLabels } from './labels.js';
import { showMarker } from './markers.js';
import { listenToMouse } from './mouse.js';
import { showRobots } from './robots.js';
import { showRoute } from './route-line.js';
import { SHEET_CRS, toBounds, ZOOM_RANGE, ZOOMS_A_DOUBLING } from './sheet.js';
import { showSpread } from './spread.js';
import { listenToBrush } from './strokes.js';

const MARGIN_PIXELS = 12;

/** What the page's buttons do to the view. */
export interface View {
  zoomIn(): void;
  zoomOut(): void;
  fit(): void;
}

/** Fills an element with the map, for the life of the page. */
export function mountStage(element: HTMLElement): View {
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
  const view = fittedView(leaflet);

  keepDrawn(leaflet, ({ bounds }) => [rectangle(toBounds(bounds), styled('map-edge'))]);
  showGround(leaflet);
  showSpread(leaflet);
  showFeatures(leaflet);
  showLabels(leaflet);
  showRoute(leaflet);
  showRobots(leaflet);
  showCursor(leaflet);
  showMarker(leaflet, 'start');
  showMarker(leaflet, 'goal');
  listenToMouse(leaflet);
  listenToBrush(leaflet);
  listenToKeys(leaflet);
  return view;
}

/** It keeps the whole map in view, whatever room there is, until the user moves it. */
function fittedView(leaflet: Leaflet): View {
  let isFitted = true;
  const fit = (): void => {
    const bounds = geometry.peek()?.bounds;
    leaflet.invalidateSize();
    if (bounds) leaflet.fitBounds(toBounds(bounds), { padding: [MARGIN_PIXELS, MARGIN_PIXELS], animate: false });
    isFitted = true;
  };
  leaflet.on('movestart', () => (isFitted = false));
  new ResizeObserver(() => (isFitted ? fit() : leaflet.invalidateSize({ pan: false }))).observe(leaflet.getContainer());
  // The floors of a site are mostly alike, and then the view stays as it is from one to the next.
  const extent = computed(() => JSON.stringify([subject.value, geometry.value?.bounds]));
  effect(() => void (extent.value && untracked(fit)));
  return { zoomIn: () => leaflet.zoomIn(), zoomOut: () => leaflet.zoomOut(), fit };
}
