import { type Map as Leaflet, polyline } from 'leaflet';
import { outcome } from '../model/outcome.js';
import { ends } from '../model/question.js';
import { isReplaying } from '../model/replay.js';
import { keepDrawn, styled } from './drawing.js';
import { toLatLng } from './sheet.js';

/**
 * The route, on a pale casing that keeps it clear on any ground. It is dotted where it takes a link, and tethered to a
 * marker that it was snapped away from.
 */
export function showRoute(leaflet: Leaflet): void {
  keepDrawn(leaflet, (grid) => {
    const route = outcome.value?.route;
    if (route === undefined || route.path.length === 0 || isReplaying.value) return [];
    const spots = route.path.map((point) => toLatLng(grid.toSheet(point)));
    const entries = (route.linksUsed ?? []).map(({ pathIndex }) => pathIndex);
    const walks = [-1, ...entries].map((entry, leg) => spots.slice(entry + 1, (entries[leg] ?? spots.length) + 1));
    const tethers = [route.snapped?.from && ends.start.value, route.snapped?.to && ends.goal.value].flatMap(
      (cell, end) => (cell ? [[toLatLng(grid.centerOf(cell)), spots[end * (spots.length - 1)]]] : []),
    );
    return [
      polyline(tethers, styled('tether')),
      polyline(walks, styled('route-casing')),
      polyline(walks, styled('route')),
      ...entries.map((entry) => polyline(spots.slice(entry, entry + 2), styled('route hop'))),
    ];
  });
}
