import { effect } from '@preact/signals';
import { divIcon, type Map as Leaflet, marker } from 'leaflet';
import { moveEnd, pointOfEnd } from '../model/markers.js';
import { geometry } from '../model/open-map.js';
import { type End, endsNeeded } from '../model/topic.js';
import { fromLatLng, toLatLng } from './sheet.js';

const SIZE = 28;

/** The marker of one end, which the user may drag. The keyboard moves it through the panel's fields. */
export function showMarker(leaflet: Leaflet, end: End): void {
  const icon = divIcon({ className: `end ${end}`, iconSize: [SIZE, SIZE] });
  const pin = marker([0, 0], { icon, draggable: true, keyboard: false, autoPan: true });
  let isDragged = false;

  const settle = (): void => {
    const [grid, point] = [geometry.value, pointOfEnd(end)];
    if (!grid || !point || !endsNeeded().includes(end)) pin.remove();
    else if (!isDragged) pin.setLatLng(toLatLng(grid.toSheet(point))).addTo(leaflet);
  };
  effect(settle);
  pin.on('drag', () => {
    isDragged = true;
    const grid = geometry.peek();
    if (grid) moveEnd(end, grid.pointOf(grid.clamp(grid.cellAt(fromLatLng(pin.getLatLng())))));
  });
  pin.on('dragend', () => {
    isDragged = false;
    settle();
  });
}
