import type { Limits } from '../base/limits.js';
import type { Meter } from '../base/meter.js';
import { Canvas } from './canvas.js';
import { cellColors, withExplored } from './cell-colors.js';
import { chooseLayout } from './choose-layout.js';
import type { Sketch } from './sketch.js';
import { Strokes } from './strokes.js';

/** A PNG of the map, the same way up as its upload. `scale` is the pixels between neighbouring centres. */
export async function renderMap(
  { ground, view = 'map', route, start, goal, explored }: Sketch,
  scale: number | undefined,
  limits: Limits,
  meter: Meter,
): Promise<Uint8Array> {
  const { map, surface } = ground;
  const layout = chooseLayout(surface.lattice, map.frame.yAxis, scale, limits);
  const canvas = new Canvas(layout.width, layout.height, meter);
  const colors = cellColors(ground, view, meter);
  layout.paint(canvas, explored ? withExplored(colors, explored, surface, meter) : colors);

  const strokes = new Strokes(canvas, layout);
  if (view === 'map')
    for (const { from, to } of surface.usableHops())
      strokes.hop(surface.lattice.centerOfCell(from), surface.lattice.centerOfCell(to));
  if (route) strokes.route(route);
  if (goal) strokes.goal(goal);
  if (start) strokes.start(start);
  return canvas.toPng();
}
