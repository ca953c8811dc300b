import type { Cache } from '../base/cache.js';
import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import { sharedArray } from '../base/shared-memory.js';
import { baseKey } from '../grid/cached-maps.js';
import type { Base } from '../grid/live-map.js';
import { cellCount, forEachSpan, type Spans } from '../grid/spans.js';
import type { Surface } from '../movement/surface.js';

/** A scan reads a word's worth of bits to either side of where it is. */
const MARGIN = 64;

/**
 * A bit for each cell that is not usable, once by rows and once by columns, so that a straight line is scanned 31 cells
 * at a time (Harabor and Grastien, "Improving Jump Point Search", 2014). A thread has one for each family of surfaces.
 */
export class JumpGrid {
  /** How far apart the bits of neighbouring rows are, and those of neighbouring columns. */
  readonly rowStride: number;
  readonly columnStride: number;

  private readonly firstColumn: number;
  private words: Int32Array = new Int32Array(0);

  private constructor(public surface: Surface) {
    const { lattice } = surface;
    this.rowStride = lattice.stride;
    this.columnStride = lattice.height + 2;
    this.firstColumn = MARGIN + lattice.size;
  }

  /** Jumps pass over cells unseen, so all must be alike. */
  static suits({ moves, corners, leastCost, greatestCost, hasBans, hops }: Surface): boolean {
    return moves === 8 && corners === 'avoid' && leastCost === greatestCost && !hasBans && hops.all.length === 0;
  }

  /** It holds until the next call. Going from one surface to another takes time by the cells that differ. */
  static of(surface: Surface, cache: Cache, base: Base, meter: Meter): JumpGrid {
    const needs = [baseKey(base)];
    const make = (): JumpGrid => {
      const grid = new JumpGrid(surface);
      const bare = cache.memo(
        `bare jumps ${surface.family}`,
        () => grid.bareWords(meter),
        ({ byteLength }) => ({ bytes: byteLength, needs, isShared: true }),
      );
      grid.words = bare.slice();
      grid.repaint(surface, surface.patch.costs, meter);
      return grid;
    };
    const grid = cache.memo(`jumps ${surface.family}`, make, ({ words }) => ({ bytes: words.byteLength, needs }));
    if (grid.surface !== surface) grid.repaint(surface, grid.surface.differences(surface), meter);
    return grid;
  }

  bitInRow(x: number, y: number): number {
    return MARGIN + Math.imul(y + 1, this.rowStride) + x + 1;
  }

  bitInColumn(x: number, y: number): number {
    return this.firstColumn + Math.imul(x + 1, this.columnStride) + y + 1;
  }

  isWall(bit: number): boolean {
    return ((this.words[bit >> 5] >> bit) & 1) === 1;
  }

  /**
   * The moves along a row or column, one `way` or the other, to the first cell beside which a wall has just ended.
   * If a wall comes first, it gives the complement of the moves that are possible.
   */
  scan(bit: number, way: number, stride: number): number {
    for (let moves = 0, first = way > 0 ? bit : bit - 31; ; moves += 31, first += 31 * way) {
      const [walls, one, other] = [this.wordFrom(first), this.wordFrom(first - stride), this.wordFrom(first + stride)];
      const ends =
        way > 0 ? (~one & (one << 1)) | (~other & (other << 1)) : (~one & (one >>> 1)) | (~other & (other >>> 1));
      const stops = walls | ends;
      if (stops === 0) continue;
      const place = 31 - Math.clz32(way > 0 ? stops & -stops : stops);
      const distance = moves + (way > 0 ? place : 31 - place);
      return (walls >> place) & 1 ? -distance : distance;
    }
  }

  private wordFrom(bit: number): number {
    const { words } = this;
    return (words[bit >> 5] >>> bit) | ((words[(bit >> 5) + 1] << 1) << ~bit);
  }

  private repaint(surface: Surface, cells: Spans, meter: Meter): void {
    const { lattice } = surface;
    meter.spend(cells.length / 8 + cellCount(cells) / 8);
    forEachSpan(cells, (first, end) => {
      for (let cell = first; cell < end; cell++)
        this.paint(this.words, lattice.xOf(cell), lattice.yOf(cell), +!surface.isUsable(cell));
    });
    this.surface = surface;
  }

  private bareWords(meter: Meter): Int32Array {
    const { lattice, codes, isOpen } = this.surface;
    meter.spend((2 * lattice.size) / CELLS_PER_UNIT);
    const words = sharedArray(Int32Array, Math.ceil((2 * (MARGIN + lattice.size)) / 32)).fill(-1);
    for (let y = 0; y < lattice.height; y++) {
      for (let x = 0, cell = lattice.cellAt(0, y); x < lattice.width; x++, cell++)
        if (isOpen[codes[cell]]) this.paint(words, x, y, 0);
    }
    return words;
  }

  private paint(words: Int32Array, x: number, y: number, wall: number): void {
    const [inRow, inColumn] = [this.bitInRow(x, y), this.bitInColumn(x, y)];
    words[inRow >> 5] = (words[inRow >> 5] & ~(1 << inRow)) | (wall << inRow);
    words[inColumn >> 5] = (words[inColumn >> 5] & ~(1 << inColumn)) | (wall << inColumn);
  }
}
