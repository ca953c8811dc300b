import type { Point } from '../api/types.js';
import type { Box, Geometry } from '../model/geometry.js';
import { drawingOn } from '../model/pictures.js';
import type { Painter } from './canvas-layer.js';

/** Below this many pixels a hex looks like a square, and there are too many to draw one by one. */
const LEAST_HEX_PIXELS = 5;
const LEAST_PIXELS_WITH_SEAMS = 12;
const SEAM = 'rgb(124 132 152 / 22%)';

type Picture = ImageBitmap | OffscreenCanvas;

/** Stretches a picture over a box of the sheet. Its pixels stay sharp when they are magnified. */
export function picturePainter(picture: Picture, { left, top, right, bottom }: Box): Painter {
  return (context, _box, scale) => {
    context.imageSmoothingEnabled = (right - left) * scale < picture.width;
    context.imageSmoothingQuality = 'medium';
    context.drawImage(picture, left, top, right - left, bottom - top);
  };
}

/** Shows a picture that has a pixel for each cell, as squares or as hexes. */
export function cellPainter(grid: Geometry, picture: Picture): Painter {
  const stretched = picturePainter(picture, grid.bounds);
  if (!grid.isHex || picture.width !== grid.facts.width) return stretched;
  return (context, box, scale) => {
    if (scale < LEAST_HEX_PIXELS) return stretched(context, box, scale);
    const colorOf = readColors(grid, picture, box);
    eachCell(grid, box, 1, (cell) => {
      context.fillStyle = colorOf(cell);
      traceCell(context, grid, cell);
      context.fill();
    });
  };
}

/** Faint lines between cells, once they are large enough to count. */
export function seamPainter(grid: Geometry): Painter {
  return (context, box, scale) => {
    if (scale < LEAST_PIXELS_WITH_SEAMS) return;
    context.strokeStyle = SEAM;
    context.lineWidth = 0.6 / scale;
    eachCell(grid, box, 1, (cell) => {
      traceCell(context, grid, cell);
      context.stroke();
    });
  };
}

/** Visits the cells in a box whose column and row are multiples of `stride`, so that neighbouring tiles agree. */
export function eachCell(grid: Geometry, box: Box, stride: number, visit: (cell: Point) => void): void {
  const { first, last } = grid.cellsIn(box);
  const start = (least: number): number => least - (least % stride);
  for (let y = start(first.y); y < Math.min(last.y + stride, grid.facts.height); y += stride) {
    for (let x = start(first.x); x < Math.min(last.x + stride, grid.facts.width); x += stride) visit({ x, y });
  }
}

function traceCell(context: CanvasRenderingContext2D, grid: Geometry, cell: Point): void {
  context.beginPath();
  for (const { x, y } of grid.cornersOf(cell)) context.lineTo(x, y);
  context.closePath();
}

function readColors(grid: Geometry, picture: Picture, box: Box): (cell: Point) => string {
  const { first, last } = grid.cellsIn(box);
  const [width, height] = [last.x - first.x + 1, last.y - first.y + 1];
  const top = Math.min(grid.pictureRow(first.y), grid.pictureRow(last.y));
  const excerpt = drawingOn(new OffscreenCanvas(width, height));
  excerpt.drawImage(picture, -first.x, -top);
  const { data } = excerpt.getImageData(0, 0, width, height);
  return ({ x, y }) => {
    const at = 4 * ((grid.pictureRow(y) - top) * width + x - first.x);
    return `rgb(${data[at]} ${data[at + 1]} ${data[at + 2]} / ${data[at + 3] / 255})`;
  };
}
