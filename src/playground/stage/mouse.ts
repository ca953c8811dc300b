import { effect } from '@preact/signals';
import type { Map as Leaflet } from 'leaflet';
import type { Point } from '../api/types.js';
import { geometry } from '../model/open-map.js';
import { pointAt } from '../model/pointer.js';
import { applyToolAt, tool } from '../model/tools.js';
import { fromLatLng } from './sheet.js';

/** Pointing and clicking, by mouse or by finger. */
export function listenToMouse(leaflet: Leaflet): void {
  const container = leaflet.getContainer();
  const cellOnMap = (event: MouseEvent): Point | undefined => {
    const cell = cellUnder(leaflet, event);
    return cell && geometry.peek()?.contains(cell) ? cell : undefined;
  };
  effect(() => container.setAttribute('data-tool', tool.value));
  container.addEventListener('pointermove', (event) => pointAt(cellOnMap(event)));

  // A phone moves a tap's click onto any marker nearby, but tells where the finger came down.
  let pressed: Point | undefined;
  container.addEventListener('pointerdown', (event) => (pressed = cellOnMap(event)));
  leaflet.on('click', () => {
    pointAt(pressed);
    // The brush has painted already.
    if (pressed && tool.peek() !== 'paint') applyToolAt(pressed);
  });
}

export function cellUnder(leaflet: Leaflet, event: MouseEvent): Point | undefined {
  return geometry.peek()?.cellAt(fromLatLng(leaflet.mouseEventToLatLng(event)));
}
