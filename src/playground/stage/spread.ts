import { computed, effect } from '@preact/signals';
import type { Map as Leaflet } from 'leaflet';
import type { Point, ReachAnswer } from '../api/types.js';
import type { Geometry } from '../model/geometry.js';
import { geometry } from '../model/open-map.js';
import { type Outcome, outcome } from '../model/outcome.js';
import { explored, exploredShown } from '../model/replay.js';
import { CanvasLayer, type Painter } from './canvas-layer.js';
import { flowPainter } from './flow-arrows.js';
import { Tint } from './tint.js';

/** From near to far. They differ in lightness, which every eye can tell, and the ground under them is grey. */
const BANDS = ['#e8590c', '#f76b15', '#fd8d27', '#ffaa3d', '#ffc857', '#ffe27a'].map((color) => `${color}e6`);
/** Thin enough that a wall in sight is still seen to be a wall. */
const LIT = '#ffc400a0';

/** True while an answer covers much of the map. */
export const isSpread = computed(() => {
  const { reach, flow, sight, plan } = outcome.value ?? {};
  return Boolean(explored.value ?? reach?.count ?? flow ?? sight?.count ?? plan);
});

/** The answers that cover many cells: a reach, a flow field, what is in sight, and A*'s search as it spreads. */
export function showSpread(leaflet: Leaflet): void {
  const layer = new CanvasLayer().addTo(leaflet);
  effect(() => {
    const grid = geometry.value;
    if (grid && explored.value) return showSearch(layer, grid, explored.value);
    return layer.show(grid && outcome.value && painterOf(grid, outcome.value));
  });
}

function painterOf(grid: Geometry, { reach, flow, sight }: Outcome): Painter | undefined {
  if (reach) return reachPainter(grid, reach);
  if (flow) return flowPainter(grid, flow);
  if (sight === undefined) return undefined;
  const tint = new Tint(grid);
  tint.add(sight.cells ?? [], LIT);
  return tint.painter;
}

function showSearch(layer: CanvasLayer, grid: Geometry, points: readonly Point[]): () => void {
  const tint = new Tint(grid);
  let drawn = 0;
  return effect(() => {
    BANDS.forEach((color, band) => {
      const end = Math.min(Math.ceil(((band + 1) * points.length) / BANDS.length), exploredShown.value);
      tint.add(points.slice(drawn, end), color);
      drawn = Math.max(drawn, end);
    });
    layer.show(tint.painter);
  });
}

function reachPainter(grid: Geometry, { cells = [] }: ReachAnswer): Painter {
  const tint = new Tint(grid);
  const farthest = cells.reduce((most, { cost }) => Math.max(most, cost), Number.MIN_VALUE);
  const bandOf = (cost: number): number => Math.min(Math.floor((cost / farthest) * BANDS.length), BANDS.length - 1);
  BANDS.forEach((color, band) => {
    tint.add(
      cells.filter(({ cost }) => bandOf(cost) === band),
      color,
    );
  });
  return tint.painter;
}
