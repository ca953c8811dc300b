import type { Map as Leaflet } from 'leaflet';
import type { Point } from '../api/types.js';
import { geometry } from '../model/open-map.js';
import { pointAt } from '../model/pointer.js';
import { applyToolAt, tool } from '../model/tools.js';
import { fromLatLng } from './sheet.js';

/** Pointing and clicking, by mouse or by finger. */
export function listenToMouse(leaflet: Leaflet): void {
  const cellOnMap = (event: MouseEvent): Point | undefined => {
    const cell = cellUnder(leaflet, event);
    return cell && geometry.peek()?.contains(cell) ? cell : undefined;
  };
  leaflet.getContainer().addEventListener('pointermove', (event) => pointAt(cellOnMap(event)));
  leaflet.on('click', ({ originalEvent }) => {
    const cell = cellOnMap(originalEvent);
    pointAt(cell);
    // The brush has painted already, on the way down.
    if (cell && tool.peek() !== 'paint') applyToolAt(cell);
  });
}

export function cellUnder(leaflet: Leaflet, event: MouseEvent): Point | undefined {
  return geometry.peek()?.cellAt(fromLatLng(leaflet.mouseEventToLatLng(event)));
}
