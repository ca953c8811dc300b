import { effect } from '@preact/signals';
import { type Layer, type Map as Leaflet, polyline } from 'leaflet';
import type { Point } from '../api/types.js';
import { brushTerrain, brushWidthOn, paint } from '../model/brush.js';
import { distanceBetween, type Geometry } from '../model/geometry.js';
import { geometry, map } from '../model/open-map.js';
import { gridPicture } from '../model/pictures.js';
import { tool } from '../model/tools.js';
import { styled } from './drawing.js';
import { cellUnder } from './mouse.js';
import { fromLatLng, pixelsACell, toLatLng } from './sheet.js';

interface Drag {
  move(event: PointerEvent): void;
  end?(isComplete: boolean): void;
}

/** While the brush is the tool, a drag paints. With Shift or another button, it pans. */
export function listenToBrush(leaflet: Leaflet): void {
  const container = leaflet.getContainer();
  effect(() => void leaflet.dragging[tool.value === 'paint' ? 'disable' : 'enable']());
  container.addEventListener('contextmenu', (event) => tool.peek() === 'paint' && event.preventDefault());
  container.addEventListener('pointerdown', (down) => {
    const grid = geometry.peek();
    if (grid === undefined || tool.peek() !== 'paint' || !down.isPrimary) return;
    // Or the browser would select the text that a stroke ends on, and take the next drag for a drag of that text.
    down.preventDefault();
    container.setPointerCapture(down.pointerId);
    track(down, down.shiftKey || down.button !== 0 ? panning(leaflet, down) : stroke(leaflet, grid, down));
  });
}

function track(down: PointerEvent, drag: Drag): void {
  const listening = new AbortController();
  const end = (isComplete: boolean): void => {
    listening.abort();
    drag.end?.(isComplete);
  };
  const options = { signal: listening.signal };
  addEventListener('pointermove', drag.move, options);
  addEventListener('pointerup', () => end(true), options);
  addEventListener('pointercancel', () => end(false), options);
  // A second finger starts a pinch, which must leave no mark.
  addEventListener('pointerdown', (event) => event !== down && end(false), options);
}

function panning(leaflet: Leaflet, down: PointerEvent): Drag {
  let last = down;
  return {
    move(event) {
      leaflet.panBy([last.clientX - event.clientX, last.clientY - event.clientY], { animate: false });
      last = event;
    },
  };
}

function stroke(leaflet: Leaflet, grid: Geometry, down: PointerEvent): Drag {
  const cells = [cellUnder(leaflet, down) as Point];
  const first = toLatLng(grid.centerOf(cells[0]));
  const style = { color: brushTerrain.peek()?.color, weight: brushWidthOn(grid) * pixelsACell(leaflet) };
  const wet = polyline([first, first], { ...styled('wet-paint'), ...style }).addTo(leaflet);
  return {
    move(event) {
      const cell = grid.cellAt(fromLatLng(leaflet.mouseEventToLatLng(event)));
      if (distanceBetween(cell, cells[cells.length - 1]) === 0) return;
      cells.push(cell);
      wet.addLatLng(toLatLng(grid.centerOf(cell)));
    },
    end: (isComplete) => (isComplete ? paint(cells, grid).then(() => removeOnceDrawn(wet)) : wet.remove()),
  };
}

/** The stroke stays until the picture of the map has it, or it would blink. */
function removeOnceDrawn(wet: Layer): void {
  const saved = map.peek()?.revision ?? 0;
  effect(function () {
    if ((gridPicture.value?.revision ?? saved) < saved) return;
    wet.remove();
    this.dispose();
  });
}
