import { effect } from '@preact/signals';
import { divIcon, type Map as Leaflet, marker } from 'leaflet';
import { geometry } from '../model/open-map.js';
import { ENDS_NEEDED, type End, ends, topic } from '../model/question.js';
import { fromLatLng, toLatLng } from './sheet.js';

const SIZE = 28;

/** The marker of one end, which the user may drag. The keyboard moves it through the panel's fields. */
export function showMarker(leaflet: Leaflet, end: End): void {
  const icon = divIcon({ className: `end ${end}`, iconSize: [SIZE, SIZE] });
  const pin = marker([0, 0], { icon, draggable: true, keyboard: false, autoPan: true });
  let isDragged = false;

  const settle = (): void => {
    const [grid, cell] = [geometry.value, ends[end].value];
    if (!grid || !cell || !ENDS_NEEDED[topic.value].includes(end)) pin.remove();
    else if (!isDragged) pin.setLatLng(toLatLng(grid.centerOf(cell))).addTo(leaflet);
  };
  effect(settle);
  pin.on('drag', () => {
    isDragged = true;
    const grid = geometry.peek();
    ends[end].value = grid?.clamp(grid.cellAt(fromLatLng(pin.getLatLng())));
  });
  pin.on('dragend', () => {
    isDragged = false;
    settle();
  });
}
