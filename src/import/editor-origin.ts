import type { Suggestion } from '../base/suggestion.js';
import { Ruler } from '../grid/frame.js';
import { type GridSize, Lattice } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { turnOf } from './layout.js';
import type { UploadOptions } from './options.js';
import { suggest } from './suggestions.js';

export function isPlaced({ origin, center, preset }: UploadOptions): boolean {
  return (origin ?? center ?? preset) !== undefined;
}

/** The frame whose 0,0 is the editor's. `zero` is where that lies on the plane of the grid, with row 0 at the top. */
export function suggestEditorOrigin(
  editor: string,
  zero: Point,
  size: GridSize,
  { cellSize = 1, yaw = 0, yAxis = 'down' }: UploadOptions,
): Suggestion[] {
  const ruler = new Ruler(new Lattice(size), { cellSize, origin: { x: 0, y: 0 }, yaw, yAxis }, 'world');
  const { x, y } = ruler.fromPlane(turnOf(size, yAxis)(zero));
  if (!(Math.max(Math.abs(x), Math.abs(y)) <= FARTHEST_COORDINATE)) return [];
  return [suggest(`The world's 0,0 is ${editor}'s`, { cellSize, origin: `${-x},${-y}` })];
}
