import { type Coords, GridLayer, type TileEvent } from 'leaflet';
import type { Box } from '../model/geometry.js';
import { SHEET_CRS, ZOOM_RANGE } from './sheet.js';

/** Draws the part of something that lies in `box`. The context is in the sheet's units, `scale` pixels to each. */
export type Painter = (context: CanvasRenderingContext2D, box: Box, scale: number) => void;

/** Paints only the tiles in view, so that panning and zooming cost by the window and not by the map. */
export class CanvasLayer extends GridLayer {
  private readonly canvases = new Map<HTMLCanvasElement, Coords>();
  private painter: Painter | undefined;

  constructor() {
    super({ ...ZOOM_RANGE, updateWhenZooming: false, updateWhenIdle: false });
    this.on('tileunload', ({ tile }: TileEvent) => this.canvases.delete(tile as HTMLElement as HTMLCanvasElement));
  }

  /** Repaints in place: making the tiles anew would flicker. */
  show(painter: Painter | undefined): void {
    this.painter = painter;
    for (const [canvas, coords] of this.canvases) this.paint(canvas, coords);
  }

  protected override createTile(coords: Coords): HTMLElement {
    const canvas = document.createElement('canvas');
    this.canvases.set(canvas, coords);
    this.paint(canvas, coords);
    return canvas;
  }

  private paint(canvas: HTMLCanvasElement, { x, y, z }: Coords): void {
    const side = this.getTileSize().x;
    // Setting the size also clears the canvas, and at 0 frees it.
    canvas.width = canvas.height = this.painter ? Math.ceil(side * devicePixelRatio) : 0;
    const context = this.painter && canvas.getContext('2d');
    if (!context) return;
    const scale = SHEET_CRS.scale(z);
    const span = side / scale;
    context.setTransform(canvas.width / span, 0, 0, canvas.width / span, -x * canvas.width, -y * canvas.width);
    this.painter?.(context, { left: x * span, top: y * span, right: (x + 1) * span, bottom: (y + 1) * span }, scale);
  }
}
