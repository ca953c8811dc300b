import { effect } from '@preact/signals';
import { circleMarker, type Map as Leaflet, layerGroup, polyline } from 'leaflet';
import { geometry } from '../model/open-map.js';
import { outcome } from '../model/outcome.js';
import { planTime, positionAt } from '../model/playback.js';
import { radius } from '../model/traveller.js';
import { styled, viewOf } from './drawing.js';
import { pixelsACell, toLatLng } from './sheet.js';

/** In cells: a robot that steps nearly fills one. */
const STEPPER_RADIUS = 0.42;
const LEAST_PIXELS = 4.5;

/** In degrees. Each hue is then far from those just before it. */
const GOLDEN_ANGLE = 137.5;

/** A fleet at one moment of its plan, with the way and the goal of each robot. */
export function showRobots(leaflet: Leaflet): void {
  const view = viewOf(leaflet);
  effect(() => {
    const [grid, agents] = [geometry.value, outcome.value?.plan?.agents];
    if (grid === undefined || agents === undefined) return undefined;
    const robots = agents.map(({ path }, at) => {
      const color = `hsl(${at * GOLDEN_ANGLE} 80% 42%)`;
      const onSheet = path.map(({ t, ...point }) => ({ t, ...grid.toSheet(point) }));
      const way = onSheet.map(toLatLng);
      return {
        onSheet,
        trail: polyline(way, { ...styled('trail'), color }),
        goal: circleMarker(way[way.length - 1], { ...styled('robot-goal'), color }),
        body: circleMarker(way[0], { ...styled('robot'), color }),
      };
    });
    const layers = (['trail', 'goal', 'body'] as const).flatMap((part) => robots.map((robot) => robot[part]));
    const group = layerGroup(layers).addTo(leaflet);
    const stopSizing = effect(() => {
      view.value;
      const cells = radius.value ? radius.value / grid.cellLength : STEPPER_RADIUS;
      const pixels = Math.max(cells * pixelsACell(leaflet), LEAST_PIXELS);
      for (const { goal, body } of robots) for (const circle of [goal, body]) circle.setRadius(pixels);
    });
    const stopMoving = effect(() => {
      for (const { onSheet, body } of robots) body.setLatLng(toLatLng(positionAt(onSheet, planTime.value)));
    });
    return () => {
      stopSizing();
      stopMoving();
      group.remove();
    };
  });
}
