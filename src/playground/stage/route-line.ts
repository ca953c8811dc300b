import { type LatLng, type Map as Leaflet, polyline } from 'leaflet';
import { outcome } from '../model/outcome.js';
import { type End, ends } from '../model/question.js';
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
    const walks = cutAfter(spots, entries);
    const tether = (end: End, spot: LatLng): LatLng[][] => {
      const cell = ends[end].value;
      return cell ? [[toLatLng(grid.centerOf(cell)), spot]] : [];
    };
    const tethers = [
      ...(route.snapped?.from ? tether('start', spots[0]) : []),
      ...(route.snapped?.to ? tether('goal', spots[spots.length - 1]) : []),
    ];
    return [
      polyline(tethers, styled('tether')),
      polyline(walks, styled('route-casing')),
      polyline(walks, styled('route')),
      ...entries.map((entry) => polyline(spots.slice(entry, entry + 2), styled('route hop'))),
    ];
  });
}

function cutAfter(spots: readonly LatLng[], indexes: readonly number[]): LatLng[][] {
  const starts = [0, ...indexes.map((index) => index + 1)];
  return starts.map((start, piece) => spots.slice(start, starts[piece + 1]));
}
