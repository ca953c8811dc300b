import type { Limits } from '../../base/limits.js';
import type { Point } from '../../grid/point.js';
import type { Part } from '../part.js';
import { ensurePresent } from './missing-files.js';
import { box, type Outline, outlineOf, placementOf, rotation, shift, type Transform, transformed } from './outlines.js';
import { isometricScreen, type Projection } from './projection.js';
import type { PlacedTile } from './tilesets.js';

const FLIP_X = 1 << 31;
const FLIP_Y = 1 << 30;
/** On a hexagonal map, a turn by 60 degrees. */
const FLIP_DIAGONAL = 1 << 29;
const TURN_120 = 1 << 28;

/** A shape drawn by hand seldom ends on its tile's edge. Up to this share of a cell past it, it is taken to. */
const SLIP = 1 / 8;

/** A tile's picture as Tiled's renderer lays it on the screen, and so where its collision shape lies. */
export class DrawnTile {
  /** The size of the picture as it is stored. */
  private readonly natural: Point;
  /** From the picture's own pixels to the screen. */
  private readonly draw: Transform;

  /** The picture is fitted into a box of `size`, which `place` takes from 0,0 to the screen. */
  private constructor(
    private readonly placed: PlacedTile,
    private readonly projection: Projection,
    size: Point,
    private readonly place: Transform,
  ) {
    this.natural = orElse(naturalSize(placed), size);
    this.draw = fitting(placed, this.natural, size, projection.kind !== 'square');
  }

  /** A tile of a layer stands on the bottom left corner of its cell, and reaches up and right from there. */
  static inCell(placed: PlacedTile, cell: Point, offset: Point, projection: Projection): DrawnTile {
    const fillsCell = placed.tileset?.part?.text('tilerendersize') === 'grid';
    const size = fillsCell ? projection.tile : orElse(naturalSize(placed), projection.tile);
    const foot = shift(offset)(projection.footOf(cell));
    return new DrawnTile(placed, projection, size, shift({ x: foot.x, y: foot.y - size.y }));
  }

  /** A tile object hangs from the point that its tileset names. Old releases of Tiled give it no size, or 0. */
  static asObject(placed: PlacedTile, object: Part, offset: Point, projection: Projection): DrawnTile {
    const stated = { x: object.number('width', 0), y: object.number('height', 0) };
    if (stated.x === 0 || stated.y === 0) ensurePresent(placed.tileset);
    const size = orElse(stated, naturalSize(placed));
    const named = placed.tileset?.part?.text('objectalignment').replace('unspecified', '');
    const alignment = named || (projection.isIsometric ? 'bottom' : 'bottomleft');
    const share = (low: string, high: string): number =>
      alignment.includes(low) ? 0 : alignment.includes(high) ? 1 : 0.5;
    const align = shift({ x: -size.x * share('left', 'right'), y: -size.y * share('top', 'bottom') });
    const place = placementOf(object, projection.toScreen);
    return new DrawnTile(placed, projection, size, (point) => shift(offset)(place(align(point))));
  }

  /** The picture or, on an isometric map, the diamond of ground that it stands on. */
  get ground(): Outline {
    const picture = transformed(box(this.natural.x, this.natural.y), this.draw);
    const { isIsometric, tile } = this.projection;
    return transformed(isIsometric ? diamondUnder(picture, tile) : picture, this.place);
  }

  *shapes(limits: Limits): Generator<Outline> {
    const { natural, projection, placed } = this;
    const grid = isometricGridOf(placed);
    const toPicture = shift(grid ? { x: grid.x / 2, y: natural.y - grid.y } : { x: 0, y: 0 });
    const trimmed = (point: Point, name: 'x' | 'y'): number => {
      const within = Math.min(Math.max(point[name], 0), natural[name]);
      return Math.abs(within - point[name]) <= SLIP * projection.tile[name] ? within : point[name];
    };
    for (const shape of placed.tile?.shapes ?? []) {
      const outline = transformed(outlineOf(shape, grid ? isometricScreen(grid) : (point) => point, limits), toPicture);
      yield transformed(outline, (point) => this.place(this.draw({ x: trimmed(point, 'x'), y: trimmed(point, 'y') })));
    }
  }
}

/** Whether an outline keeps to the box that a cell is drawn in, which on hexes and diamonds is larger than the cell. */
export function keepsToCell({ points }: Outline, cell: Point, { footOf, tile }: Projection): boolean {
  const foot = footOf(cell);
  const isWithin = (pixels: number, side: number): boolean => Math.abs(pixels / side - 0.5) <= 0.5 + SLIP;
  return points.every(({ x, y }) => isWithin(x - foot.x, tile.x) && isWithin(foot.y - y, tile.y));
}

/** In a collection of pictures, each tile has its own size, and may be a part of its picture. 0 where it is unknown. */
function naturalSize({ tileset, tile }: PlacedTile): Point {
  const [x, y] = ['width', 'height'].map(
    (side) =>
      tile?.part.number(side, 0) ||
      tile?.part.number(`image${side}`, 0) ||
      tileset?.part?.number(`tile${side}`, 0) ||
      0,
  );
  return { x, y };
}

function orElse(size: Point, fallback: Point): Point {
  return { x: size.x || fallback.x, y: size.y || fallback.y };
}

/** A picture is scaled, flipped and turned about its middle. The tileset's offset is scaled, but not flipped. */
function fitting({ gid, tileset }: PlacedTile, natural: Point, size: Point, isHex: boolean): Transform {
  const stretch = { x: size.x / natural.x || 1, y: size.y / natural.y || 1 };
  const least = Math.min(stretch.x, stretch.y);
  const scale = tileset?.part?.text('fillmode') === 'preserve-aspect-fit' ? { x: least, y: least } : stretch;
  const offset = tileset?.part?.child('tileoffset');
  const isTransposed = !isHex && (gid & FLIP_DIAGONAL) !== 0;
  // A transposed picture keeps its bottom left corner.
  const swap = isTransposed ? (size.y - size.x) / 2 : 0;
  const toMiddle = shift({
    x: size.x / 2 + (offset?.number('x', 0) ?? 0) * scale.x + swap,
    y: size.y / 2 + (offset?.number('y', 0) ?? 0) * scale.y + swap,
  });
  const turn = rotation(isHex ? (gid & FLIP_DIAGONAL ? 60 : 0) + (gid & TURN_120 ? 120 : 0) : 0);
  return (point) => {
    const x = (point.x - natural.x / 2) * scale.x;
    const y = (point.y - natural.y / 2) * scale.y;
    const [across, down] = isTransposed ? [y, x] : [x, y];
    return toMiddle(turn({ x: gid & FLIP_X ? -across : across, y: gid & FLIP_Y ? -down : down }));
  };
}

/** The shapes of an isometric tileset are drawn along the axes of one diamond, at the foot of the picture. */
function isometricGridOf({ tileset }: PlacedTile): Point | undefined {
  const grid = tileset?.part?.child('grid');
  if (grid?.text('orientation') !== 'isometric') return undefined;
  const [x, y] = ['width', 'height'].map((side) => grid.whole(side, 1, tileset?.part?.number(`tile${side}`, 1)));
  return { x, y };
}

function diamondUnder({ points }: Outline, tile: Point): Outline {
  const across = points.map(({ x }) => x);
  const [left, right] = [Math.min(...across), Math.max(...across)];
  const side = ((right - left) * tile.y) / tile.x;
  const top = { x: (left + right) / 2, y: Math.max(...points.map(({ y }) => y)) - side };
  return transformed(transformed(box(side, side), isometricScreen(tile)), shift(top));
}
