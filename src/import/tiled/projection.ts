import { Refusal } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { type GridKind, HEX_PITCH, Lattice, withOtherParity } from '../../grid/lattice.js';
import type { Point } from '../../grid/point.js';
import type { Area } from './chunks.js';
import type { Part } from './part.js';

/** How Tiled draws a map: what takes an object from its pixels to the cells. */
export interface Projection {
  readonly kind: GridKind;
  readonly isIsometric: boolean;
  /** Where a point in an object's coordinates is drawn. Rotations and layer offsets act there. */
  toScreen(point: Point): Point;
  /** A point of the screen on the plane of the map's `Lattice`. */
  toPlane(point: Point): Point;
}

export function projectionOf(map: Part, area: Area): Projection {
  const orientation = map.text('orientation').toLowerCase() || 'orthogonal';
  const tile = { x: map.whole('tilewidth', 1, 1), y: map.whole('tileheight', 1, 1) };
  const fromTiles = (x: number, y: number): Point => ({ x: x - area.x - 0.5, y: y - area.y - 0.5 });
  if (orientation === 'hexagonal') return hexagonal(map, tile, area);
  if (orientation === 'orthogonal') {
    const toPlane = ({ x, y }: Point): Point => fromTiles(x / tile.x, y / tile.y);
    return { kind: 'square', isIsometric: false, toScreen: (point) => point, toPlane };
  }
  if (orientation === 'isometric') {
    return {
      kind: 'square',
      isIsometric: true,
      // Objects are measured along the grid's own axes, both in tile heights.
      toScreen: ({ x, y }) => ({ x: ((x - y) * tile.x) / tile.y / 2, y: (x + y) / 2 }),
      toPlane: ({ x, y }) => fromTiles(y / tile.y + x / tile.x, y / tile.y - x / tile.x),
    };
  }
  throw new Refusal(
    'UNSUPPORTED_FORMAT',
    `The Tiled map's orientation is ${quote(orientation)}, whose tiles do not neighbour as a square or hex grid's do. ` +
      'Use an orthogonal, isometric or hexagonal map.',
  );
}

function hexagonal(map: Part, tile: Point, area: Area): Projection {
  const axis = map.text('staggeraxis').toLowerCase();
  const parity = map.text('staggerindex').toLowerCase();
  if (axis !== 'x' && axis !== 'y') throw map.wrong('staggeraxis', 'x or y');
  if (parity !== 'odd' && parity !== 'even') throw map.wrong('staggerindex', 'odd or even');
  const kind: GridKind = `hex-${parity}-${axis === 'x' ? 'q' : 'r'}`;
  const corner = new Lattice({ ...area, kind }).centerOf(area.x, area.y);
  const side = map.whole('hexsidelength', 0, 0);
  /** Along a line of hexes they are a tile apart; from line to line they overlap by their slanted sides. */
  const place = (point: Point, name: 'x' | 'y'): number => {
    const fromCenter = point[name] - tile[name] / 2;
    if (name === axis) return (fromCenter * 2 * HEX_PITCH) / (tile[name] + side) - corner[name];
    return fromCenter / tile[name] - (parity === 'even' ? 0.5 : 0) - corner[name];
  };
  return {
    kind: area[axis] % 2 === 0 ? kind : withOtherParity(kind),
    isIsometric: false,
    toScreen: (point) => point,
    toPlane: (point) => ({ x: place(point, 'x'), y: place(point, 'y') }),
  };
}
