import { circle, type Map as Leaflet, polygon } from 'leaflet';
import { brushWidthOn } from '../model/brush.js';
import { pointer } from '../model/pointer.js';
import { anchor, tool } from '../model/tools.js';
import { keepDrawn, styled } from './drawing.js';
import { linkShapes, zoneShape } from './feature-shapes.js';
import { toLatLng } from './sheet.js';

/** The cell under the pointer, and what the tool would make there. */
export function showCursor(leaflet: Leaflet): void {
  keepDrawn(leaflet, (grid) => {
    const [from, to] = [anchor.value, pointer.value ?? anchor.value];
    if (to === undefined) return [];
    const center = toLatLng(grid.centerOf(to));
    const draft = { units: 'cells', active: false } as const;
    if (tool.value === 'paint') return [circle(center, { ...styled('cursor'), radius: brushWidthOn(grid) / 2 })];
    if (from === undefined) return [polygon(grid.cornersOf(to).map(toLatLng), styled('cursor'))];
    if (tool.value === 'link') return linkShapes(grid, { ...draft, from, to, oneWay: false });
    return [zoneShape(grid, { ...draft, shape: { type: 'rect', from, to }, blocked: true })];
  });
}
