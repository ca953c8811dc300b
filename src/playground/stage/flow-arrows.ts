import type { FlowAnswer, Point } from '../api/types.js';
import { type Geometry, rotated } from '../model/geometry.js';
import type { Painter } from './canvas-layer.js';
import { eachCell } from './painters.js';

const LEAST_PIXELS_APART = 13;
const COLOR = '#a3125a';

/** A dart that points along x, for arrows that are 1 apart. */
const DART: readonly Point[] = [
  { x: 0.42, y: 0 },
  { x: -0.36, y: 0.2 },
  { x: -0.22, y: 0 },
  { x: -0.36, y: -0.2 },
];

/** An arrow in as many cells as there is room for. */
export function flowPainter(grid: Geometry, { width, steps, directions }: FlowAnswer): Painter {
  const bytes = atob(directions);
  return (context, box, scale) => {
    const stride = Math.ceil(LEAST_PIXELS_APART / scale);
    context.beginPath();
    eachCell(grid, box, stride, (cell) => {
      const step: Point | undefined = steps[bytes.charCodeAt(cell.y * width + cell.x)];
      if (step === undefined) return;
      const center = grid.centerOf(cell);
      const next = grid.centerOf({ x: cell.x + step.x, y: cell.y + step.y });
      const heading = Math.atan2(next.y - center.y, next.x - center.x);
      DART.forEach((corner, index) => {
        const { x, y } = rotated(corner, heading);
        context[index === 0 ? 'moveTo' : 'lineTo'](center.x + x * stride, center.y + y * stride);
      });
    });
    context.fillStyle = COLOR;
    context.fill();
  };
}
