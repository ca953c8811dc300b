import { effect } from '@preact/signals';
import { circle, circleMarker, type LatLng, type Layer, type Map as Leaflet, polyline, rectangle } from 'leaflet';
import type { Point, Walk } from '../api/types.js';
import { stepShown, steps, walks } from '../model/directions.js';
import type { Geometry } from '../model/geometry.js';
import { pointOfEnd } from '../model/markers.js';
import { geometry } from '../model/open-map.js';
import { outcome } from '../model/outcome.js';
import { isReplaying } from '../model/replay.js';
import { bodyInUse, radius, size } from '../model/traveller.js';
import { keepDrawn, styled } from './drawing.js';
import { toBounds, toLatLng } from './sheet.js';

const STEP_PIXELS = 20;

/** The part of the route that is on the open map, and a ring round the step of its directions that is picked. */
export function showRoute(leaflet: Leaflet): void {
  keepDrawn(leaflet, (grid) => {
    if (isReplaying.value) return [];
    const here = walks.value.filter(({ map }) => map === grid.facts.id);
    return [...tethers(grid), ...here.flatMap((walk) => walkShapes(grid, walk))];
  });
  effect(() => {
    const [grid, step] = [geometry.value, steps.value[stepShown.value ?? -1]];
    if (grid === undefined || step?.map !== grid.facts.id) return undefined;
    const spot = toLatLng(grid.toSheet(step.point));
    const ring = circleMarker(spot, { ...styled('step'), radius: STEP_PIXELS }).addTo(leaflet);
    if (!leaflet.getBounds().contains(spot)) leaflet.panTo(spot);
    return () => void ring.remove();
  });
}

/** On a pale casing that keeps it clear on any ground, and dotted where it takes a link. */
function walkShapes(grid: Geometry, { path, linksUsed = [] }: Pick<Walk, 'path' | 'linksUsed'>): Layer[] {
  const spots = path.map((point) => toLatLng(grid.toSheet(point)));
  const entries = linksUsed.map(({ pathIndex }) => pathIndex);
  const pieces = cutAfter(spots, entries);
  return [
    ...[path[0], path[path.length - 1]].flatMap((end) => footprint(grid, end)),
    polyline(pieces, styled('route-casing')),
    polyline(pieces, styled('route')),
    ...entries.map((entry) => polyline(spots.slice(entry, entry + 2), styled('route hop'))),
  ];
}

/** From a marker to where it was snapped. */
function tethers(grid: Geometry): Layer[] {
  const { from, to } = outcome.value?.route?.snapped ?? {};
  return [
    [pointOfEnd('start'), from],
    [pointOfEnd('goal'), to],
  ].flatMap(([given, moved]) =>
    given && moved
      ? polyline(
          [given, moved].map((point) => toLatLng(grid.toSheet(point))),
          styled('tether'),
        )
      : [],
  );
}

/** The room that the traveller takes up at a point. */
function footprint(grid: Geometry, point: Point): Layer[] {
  const style = styled('footprint');
  if (radius.value)
    return [circle(toLatLng(grid.toSheet(point)), { ...style, radius: radius.value / grid.cellLength })];
  if (bodyInUse.value !== 'block') return [];
  const { x, y } = grid.cellOf(point);
  return [rectangle(toBounds(grid.boxOf({ x, y }, { x: x + size.value - 1, y: y + size.value - 1 })), style)];
}

function cutAfter(spots: readonly LatLng[], indexes: readonly number[]): LatLng[][] {
  const starts = [0, ...indexes.map((index) => index + 1)];
  return starts.map((start, piece) => spots.slice(start, starts[piece + 1]));
}
