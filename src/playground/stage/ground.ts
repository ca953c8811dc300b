import { computed, effect } from '@preact/signals';
import type { Map as Leaflet } from 'leaflet';
import type { Box, Geometry } from '../model/geometry.js';
import { geometry, map } from '../model/open-map.js';
import { gridOpacity, gridPicture, sourcePicture } from '../model/pictures.js';
import { topic } from '../model/topic.js';
import { CanvasLayer } from './canvas-layer.js';
import { cellPainter, picturePainter, seamPainter } from './painters.js';
import { isSpread } from './spread.js';

/** The baked grid, over its source picture. */
export function showGround(leaflet: Leaflet): void {
  const layer = new CanvasLayer().addTo(leaflet);
  const showsRegions = computed(() => topic.value === 'regions');
  // Any map may have the colours of an answer that is laid over it, so it gives up its own.
  effect(() => void layer.getContainer()?.classList.toggle('muted', isSpread.value));
  effect(() => {
    const grid = geometry.value;
    if (grid === undefined || gridPicture.value === undefined) return layer.show(undefined);
    const source = showsRegions.value ? undefined : sourcePicture.value;
    const opacity = source ? gridOpacity.value : 1;
    const paintSource = source && picturePainter(source, sourceBox(grid, source));
    const paintCells = cellPainter(grid, gridPicture.value.bitmap);
    const paintSeams = seamPainter(grid);
    layer.show((context, box, scale) => {
      paintSource?.(context, box, scale);
      context.globalAlpha = opacity;
      paintCells(context, box, scale);
      context.globalAlpha = 1;
      paintSeams(context, box, scale);
    });
  });
}

/** With several pixels a cell, the picture may end before the last column and row do. */
function sourceBox({ bounds, facts }: Geometry, { width, height }: ImageBitmap): Box {
  const pixelsPerCell = Number(new URLSearchParams(map.peek()?.source.options).get('pixelsPerCell') ?? 1);
  const [across, down] = [width / pixelsPerCell, height / pixelsPerCell];
  const top = facts.frame.yAxis === 'up' ? bounds.bottom - down : bounds.top;
  return { left: bounds.left, top, right: bounds.left + across, bottom: top + down };
}
