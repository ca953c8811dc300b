import type { Map as Leaflet } from 'leaflet';
import type { Point } from '../api/types.js';
import type { Geometry } from '../model/geometry.js';
import { geometry } from '../model/open-map.js';
import { pointAt, pointer } from '../model/pointer.js';
import { anchor, applyToolAt } from '../model/tools.js';
import { fromLatLng, toLatLng } from './sheet.js';

const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The cells that an arrow moves with Shift held. */
const LEAP = 10;
const MARGIN_PIXELS = 70;

/** A cursor that does all that the mouse does. The view follows it. */
export function listenToKeys(leaflet: Leaflet): void {
  const container = leaflet.getContainer();
  container.addEventListener('keydown', (event) => {
    const grid = geometry.peek();
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (grid && event.target === container && !isShortcut && press(leaflet, grid, event)) event.preventDefault();
  });
}

/** Whether the key means anything here. */
function press(leaflet: Leaflet, grid: Geometry, { key, shiftKey }: KeyboardEvent): boolean {
  const cell = pointer.peek() ?? grid.clamp(grid.cellAt(fromLatLng(leaflet.getCenter())));
  const arrow = ARROWS[key];
  if (arrow) {
    const cells = shiftKey ? LEAP : 1;
    const next = grid.beside(cell, { x: arrow.x * cells, y: arrow.y * cells });
    pointAt(next);
    leaflet.panInside(toLatLng(grid.centerOf(next)), { padding: [MARGIN_PIXELS, MARGIN_PIXELS] });
  } else if (key === 'Enter' || key === ' ') applyToolAt(cell);
  else if (key === '+' || key === '=') leaflet.zoomIn();
  else if (key === '-') leaflet.zoomOut();
  else if (key === 'Escape') anchor.value = undefined;
  else return false;
  return true;
}
