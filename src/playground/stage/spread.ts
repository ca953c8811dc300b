import { effect } from '@preact/signals';
import type { Map as Leaflet } from 'leaflet';
import type { Point, ReachAnswer } from '../api/types.js';
import type { Geometry } from '../model/geometry.js';
import { geometry } from '../model/open-map.js';
import { outcome } from '../model/outcome.js';
import { explored, exploredShown } from '../model/replay.js';
import { CanvasLayer, type Painter } from './canvas-layer.js';
import { flowPainter } from './flow-arrows.js';
import { Tint } from './tint.js';

/** From near to far. They differ in lightness, which every eye can tell. */
const BANDS = ['#1d3fbf', '#2f5fe0', '#4a80f5', '#6c9fff', '#8fbaff', '#b0d0ff'].map((color) => `${color}d8`);

/** The answers that cover many cells: a reach, a flow field, and A*'s search as it spreads. */
export function showSpread(leaflet: Leaflet): void {
  const layer = new CanvasLayer().addTo(leaflet);
  effect(() => {
    const grid = geometry.value;
    if (grid && explored.value) return showSearch(layer, grid, explored.value);
    const { reach, flow } = outcome.value ?? {};
    return layer.show(grid && (reach ? reachPainter(grid, reach) : flow && flowPainter(grid, flow)));
  });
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
