import { type Map as Leaflet, polyline } from 'leaflet';
import { outcome } from '../model/outcome.js';
import { isReplaying } from '../model/replay.js';
import { keepDrawn, styled } from './drawing.js';
import { toLatLng } from './sheet.js';

/** The route, on a pale casing that keeps it clear on any ground. It is dotted where it takes a link. */
export function showRoute(leaflet: Leaflet): void {
  keepDrawn(leaflet, (grid) => {
    const route = outcome.value?.route;
    if (route === undefined || route.path.length === 0 || isReplaying.value) return [];
    const spots = route.path.map((point) => toLatLng(grid.toSheet(point)));
    const entries = (route.linksUsed ?? []).map(({ pathIndex }) => pathIndex);
    const walks = [-1, ...entries].map((entry, leg) => spots.slice(entry + 1, (entries[leg] ?? spots.length) + 1));
    return [
      polyline(walks, styled('route-casing')),
      polyline(walks, styled('route')),
      ...entries.map((entry) => polyline(spots.slice(entry, entry + 2), styled('route hop'))),
    ];
  });
}
