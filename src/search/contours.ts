import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import type { Lattice } from '../grid/lattice.js';

/** A corner of a cell, as the cells that meet there: four squares or three hexagons. */
export type Corner = readonly number[];

export interface Ring {
  /** Rings of one piece share this number. */
  readonly piece: number;
  readonly corners: readonly Corner[];
}

const UNLABELLED = -1;

/**
 * The borders of a set of cells. A piece is the cells that are joined by their sides; it has an outer ring and a ring
 * for each hole, and no ring touches itself. Side `n` of a cell faces its neighbour in direction `n`.
 */
export class Outliner {
  private readonly sides: number;
  /** The cell that the two arrays start at. */
  private readonly base: number;
  /** Each cell's piece, from 1; 0 outside the set. */
  private readonly pieces: Int32Array;
  /** A bit for each side that is already in a ring. */
  private readonly traced: Uint8Array;

  constructor(
    private readonly lattice: Lattice,
    private readonly cells: readonly number[],
    private readonly meter: Meter,
  ) {
    const margin = lattice.stride + 1;
    this.sides = lattice.isHex ? 6 : 4;
    this.base = cells.reduce((one, other) => Math.min(one, other)) - margin;
    const size = cells.reduce((one, other) => Math.max(one, other)) + margin + 1 - this.base;
    meter.spend(cells.length + size / CELLS_PER_UNIT / 8);
    meter.reserve(5 * size);
    this.pieces = new Int32Array(size);
    this.traced = new Uint8Array(size);
    this.labelPieces();
  }

  *rings(): Generator<Ring> {
    for (const cell of this.cells) {
      for (let side = 0; side < this.sides; side++) {
        const isBorder = this.pieceOf(this.neighbour(cell, side)) === 0;
        if (isBorder && !this.isTraced(cell, side)) yield this.trace(cell, side);
      }
    }
  }

  private labelPieces(): void {
    for (const cell of this.cells) this.pieces[cell - this.base] = UNLABELLED;
    let piece = 0;
    const waiting: number[] = [];
    const label = (cell: number): void => {
      if (this.pieceOf(cell) !== UNLABELLED) return;
      this.pieces[cell - this.base] = piece;
      waiting.push(cell);
    };
    for (const first of this.cells) {
      piece++;
      label(first);
      for (let cell = waiting.pop(); cell !== undefined; cell = waiting.pop()) {
        for (let side = 0; side < this.sides; side++) label(this.neighbour(cell, side));
      }
    }
  }

  private trace(firstCell: number, firstSide: number): Ring {
    const { sides } = this;
    const piece = this.pieceOf(firstCell);
    const corners: Corner[] = [];
    for (let cell = firstCell, side = firstSide; !this.isTraced(cell, side); ) {
      this.meter.spend(1);
      this.traced[cell - this.base] |= 1 << side;
      const nextSide = (side + 1) % sides;
      const ahead = this.neighbour(cell, nextSide);
      const around = this.lattice.isHex ? ahead : this.neighbour(ahead, side);
      const turnsOut = this.pieceOf(around) === piece;
      if (!turnsOut && this.pieceOf(ahead) === piece) {
        cell = ahead;
        continue;
      }
      corners.push([...new Set([cell, this.neighbour(cell, side), ahead, around])]);
      if (turnsOut) cell = around;
      side = turnsOut ? (side + sides - 1) % sides : nextSide;
    }
    return { piece, corners };
  }

  private pieceOf(cell: number): number {
    return this.pieces[cell - this.base];
  }

  private isTraced(cell: number, side: number): boolean {
    return ((this.traced[cell - this.base] >> side) & 1) === 1;
  }

  private neighbour(cell: number, side: number): number {
    return cell + this.lattice.offsetsAt(cell)[side];
  }
}
