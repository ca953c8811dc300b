import { Refusal } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { type GridKind, HEX_PITCH, Lattice, withOtherParity } from '../../grid/lattice.js';
import type { Point } from '../../grid/point.js';
import type { Part } from '../part.js';
import type { Area } from './chunks.js';
import type { Transform } from './outlines.js';

/** How Tiled draws a map: what takes an object from its pixels to the cells. */
export interface Projection {
  readonly kind: GridKind;
  readonly isIsometric: boolean;
  /** The box that a cell is drawn in, in pixels. */
  readonly tile: Point;
  /** Where a point in an object's coordinates is drawn. Rotations and offsets act there. */
  readonly toScreen: Transform;
  /** A point of the screen on the plane of the map's `Lattice`. */
  readonly toPlane: Transform;
  /** The bottom left corner of a cell's box, on the screen. */
  readonly footOf: Transform;
}

export function projectionOf(map: Part, area: Area): Projection {
  const orientation = map.text('orientation').toLowerCase() || 'orthogonal';
  const tile = { x: map.whole('tilewidth', 1, 1), y: map.whole('tileheight', 1, 1) };
  if (orientation === 'orthogonal') return oblique({ x: 0, y: 0 }, tile, area);
  if (orientation === 'oblique') return oblique(shearOf(map, tile), tile, area);
  if (orientation === 'isometric') return isometric(tile, area);
  if (orientation === 'hexagonal') return hexagonal(map, tile, area);
  throw new Refusal(
    'UNSUPPORTED_FORMAT',
    `The Tiled map's orientation is ${quote(orientation)}, whose tiles do not neighbour as a square or hex grid's do. ` +
      'Use an orthogonal, isometric, oblique or hexagonal map.',
  );
}

function shearOf(map: Part, tile: Point): Point {
  const shear = { x: map.number('skewx', 0) / tile.y, y: map.number('skewy', 0) / tile.x };
  if (shear.x * shear.y === 1) throw map.fault('is skewed so far that its tiles are flat');
  return shear;
}

function oblique(shear: Point, tile: Point, area: Area): Projection {
  const toScreen: Transform = ({ x, y }) => ({ x: x + shear.x * y, y: y + shear.y * x });
  const determinant = 1 - shear.x * shear.y;
  return {
    kind: 'square',
    isIsometric: false,
    tile,
    toScreen,
    toPlane: ({ x, y }) =>
      fromTiles((x - shear.x * y) / determinant / tile.x, (y - shear.y * x) / determinant / tile.y, area),
    footOf: ({ x, y }) => toScreen({ x: (x + area.x) * tile.x, y: (y + area.y + 1) * tile.y }),
  };
}

/** Objects are measured along the grid's own axes, both in tile heights. */
export function isometricScreen(tile: Point): Transform {
  return ({ x, y }) => ({ x: ((x - y) * tile.x) / tile.y / 2, y: (x + y) / 2 });
}

function isometric(tile: Point, area: Area): Projection {
  const toScreen = isometricScreen(tile);
  return {
    kind: 'square',
    isIsometric: true,
    tile,
    toScreen,
    toPlane: ({ x, y }) => fromTiles(y / tile.y + x / tile.x, y / tile.y - x / tile.x, area),
    footOf: ({ x, y }) => toScreen({ x: (x + area.x + 0.5) * tile.y, y: (y + area.y + 1.5) * tile.y }),
  };
}

function fromTiles(x: number, y: number, area: Area): Point {
  return { x: x - area.x - 0.5, y: y - area.y - 0.5 };
}

function hexagonal(map: Part, stated: Point, area: Area): Projection {
  const axis = map.text('staggeraxis').toLowerCase();
  const parity = map.text('staggerindex').toLowerCase();
  if (axis !== 'x' && axis !== 'y') throw map.wrong('staggeraxis', 'x or y');
  if (parity !== 'odd' && parity !== 'even') throw map.wrong('staggerindex', 'odd or even');
  const kind: GridKind = `hex-${parity}-${axis === 'x' ? 'q' : 'r'}`;
  const lattice = new Lattice({ ...area, kind });
  const corner = lattice.centerOf(area.x, area.y);
  const [columns, rows] = (['x', 'y'] as const).map((name) => {
    const side = name === axis ? map.whole('hexsidelength', 0, 0) : 0;
    // Tiled gives a slanted side a whole number of pixels. Over many rows, the lost halves add up to cells.
    const slant = Math.trunc((stated[name] - side) / 2);
    const size = Math.max(side + 2 * slant, 1);
    // Along a line of hexes they are a tile apart; from line to line they overlap by their slanted sides.
    const scale = name === axis ? Math.max(side + slant, 1) / HEX_PITCH : size;
    const firstCenter = name !== axis && parity === 'even' ? size : size / 2;
    return { size, scale, center: firstCenter + corner[name] * scale };
  });
  return {
    kind: area[axis] % 2 === 0 ? kind : withOtherParity(kind),
    isIsometric: false,
    tile: stated,
    toScreen: (point) => point,
    toPlane: ({ x, y }) => ({ x: (x - columns.center) / columns.scale, y: (y - rows.center) / rows.scale }),
    footOf(cell) {
      const { x, y } = lattice.centerOf(cell.x + area.x, cell.y + area.y);
      return {
        x: columns.center + (x - corner.x) * columns.scale - columns.size / 2,
        y: rows.center + (y - corner.y) * rows.scale + rows.size / 2,
      };
    },
  };
}
