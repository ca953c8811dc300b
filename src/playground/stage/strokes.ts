import { effect } from '@preact/signals';
import { type Map as Leaflet, polyline } from 'leaflet';
import type { Point } from '../api/types.js';
import { brushTerrain, brushWidthOn, paint } from '../model/brush.js';
import { distanceBetween, type Geometry } from '../model/geometry.js';
import { attempt } from '../model/notice.js';
import { geometry } from '../model/open-map.js';
import { tool } from '../model/tools.js';
import { styled } from './drawing.js';
import { cellUnder } from './mouse.js';
import { pixelsACell, toLatLng } from './sheet.js';

/** While the brush is the tool, a drag paints and does not pan. */
export function listenToBrush(leaflet: Leaflet): void {
  effect(() => {
    leaflet.dragging[tool.value === 'paint' ? 'disable' : 'enable']();
  });
  leaflet.getContainer().addEventListener('pointerdown', (event) => {
    const grid = geometry.peek();
    const isOnControl = (event.target as Element).closest('.leaflet-control, .end') !== null;
    if (grid && tool.peek() === 'paint' && event.isPrimary && event.button === 0 && !isOnControl) {
      followStroke(leaflet, grid, event);
    }
  });
}

function followStroke(leaflet: Leaflet, grid: Geometry, down: PointerEvent): void {
  const cells = [cellUnder(leaflet, down) as Point];
  const color = brushTerrain.peek()?.color;
  const weight = brushWidthOn(grid) * pixelsACell(leaflet);
  const first = toLatLng(grid.centerOf(cells[0]));
  const wet = polyline([first, first], { ...styled('wet-paint'), color, weight }).addTo(leaflet);
  const listening = new AbortController();

  const extend = (event: PointerEvent): void => {
    const cell = cellUnder(leaflet, event) as Point;
    if (distanceBetween(cell, cells[cells.length - 1]) === 0) return;
    cells.push(cell);
    wet.addLatLng(toLatLng(grid.centerOf(cell)));
  };
  const finish = async (keep: boolean): Promise<void> => {
    listening.abort();
    if (keep && cells.some((cell) => grid.contains(cell))) await attempt(() => paint(cells));
    wet.remove();
  };
  const options = { signal: listening.signal };
  addEventListener('pointermove', extend, options);
  addEventListener('pointerup', () => finish(true), options);
  addEventListener('pointercancel', () => finish(false), options);
  // A second finger starts a pinch, which must leave no mark.
  addEventListener('pointerdown', (event) => event !== down && finish(false), options);
}
