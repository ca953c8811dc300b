import type { Corners, Moves } from '../grid/grid-map.js';
import type { Lattice } from '../grid/lattice.js';
import { type Hop, hopsBy } from './hops.js';
import { CLOSED, type Overlay, slotOf } from './overlay.js';

export interface SurfaceParts {
  readonly lattice: Lattice;
  readonly moves: Moves;
  readonly corners: Corners;
  /** The map's codes, with `VOID` where a radius does not fit. */
  readonly codes: Uint8Array;
  /** The cost of each code; 0 is blocked. */
  readonly codeCosts: Float64Array;
  readonly overlay: Overlay | undefined;
  readonly hops: readonly Hop[];
}

/** How many of the two cells beside a diagonal move must be usable. */
const SIDES_NEEDED: Readonly<Record<Corners, number>> = { avoid: 2, cut: 1, squeeze: 0 };

const NO_HOPS: readonly Hop[] = [];

/**
 * A map as one traveller finds it, and the only home of the rules of movement: which cells are usable, which moves
 * are legal, and what they cost. A move costs `lattice.lengths[direction] * costAt(the cell it enters)`.
 */
export class Surface {
  readonly lattice: Lattice;
  readonly moves: Moves;
  readonly corners: Corners;
  readonly codes: Uint8Array;
  readonly codeCosts: Float64Array;
  readonly overlay: Overlay | undefined;
  /** The ways over active links whose ends are both usable. */
  readonly hops: readonly Hop[];
  /** No usable cell costs less or more than these. */
  readonly leastCost: number;
  readonly greatestCost: number;
  /** True when a zone bans some directions. */
  readonly hasBans: boolean;
  /** 1 for each code that is not blocked. */
  readonly isOpen: Uint8Array;
  private readonly sidesNeeded: number;
  private readonly hopsByEntry: ReadonlyMap<number, readonly Hop[]>;
  private readonly hopsByExit: ReadonlyMap<number, readonly Hop[]>;

  constructor(readonly parts: SurfaceParts) {
    this.lattice = parts.lattice;
    this.moves = parts.moves;
    this.corners = parts.corners;
    this.sidesNeeded = SIDES_NEEDED[parts.corners];
    this.codes = parts.codes;
    this.codeCosts = parts.codeCosts;
    this.isOpen = Uint8Array.from(parts.codeCosts, Math.sign);
    this.overlay = parts.overlay;
    this.hasBans = parts.overlay?.hasBans ?? false;
    this.hops = parts.hops.filter(({ from, to }) => this.isUsable(from) && this.isUsable(to));
    this.hopsByEntry = hopsBy('from', this.hops);
    this.hopsByExit = hopsBy('to', this.hops);
    const costs = [...parts.codeCosts, ...(parts.overlay?.costs ?? [])].filter((cost) => cost > 0);
    this.leastCost = costs.length > 0 ? Math.min(...costs) : 1;
    this.greatestCost = Math.max(this.leastCost, ...costs);
  }

  /** What it costs to enter a cell, for each unit of a move's length; 0 when it is not usable. */
  costAt(cell: number): number {
    const cost = this.codeCosts[this.codes[cell]];
    const { overlay } = this;
    if (overlay === undefined || cost === 0) return cost;
    const rank = overlay.ranks[slotOf(overlay, cell)];
    return rank === 0 ? cost : rank === CLOSED ? 0 : overlay.costs[rank];
  }

  isUsable(cell: number): boolean {
    return this.usableBit(cell) === 1;
  }

  /** `isUsable` as 1 or 0, without a branch that a maze would have the processor guess wrong. */
  private usableBit(cell: number): number {
    const { overlay } = this;
    const isOpen = this.isOpen[this.codes[cell]];
    return overlay === undefined ? isOpen : isOpen & +(overlay.ranks[slotOf(overlay, cell)] !== CLOSED);
  }

  /** A bit for each direction in which a move may leave this usable cell. */
  movesFrom(cell: number): number {
    const neighbours = this.neighboursOf(cell);
    return this.hasBans ? this.withoutBans(cell, neighbours, false) : neighbours;
  }

  /** A bit for each direction in which lies a neighbour that may move into this usable cell. */
  movesInto(cell: number): number {
    const neighbours = this.neighboursOf(cell);
    return this.hasBans ? this.withoutBans(cell, neighbours, true) : neighbours;
  }

  /** One bit of `movesFrom`, for a fraction of the work. */
  allows(cell: number, direction: number): boolean {
    const offsets = this.lattice.offsetsAt(cell);
    const next = cell + offsets[direction];
    if (direction >= this.moves || !this.isUsable(next)) return false;
    if (this.hasBans && ((this.bansAt(cell) | this.bansAt(next)) >> direction) & 1) return false;
    if (this.moves !== 8 || direction < 4) return true;
    const sides = +this.isUsable(cell + offsets[direction - 4]) + +this.isUsable(cell + offsets[(direction + 1) & 3]);
    return sides >= this.sidesNeeded;
  }

  hopsFrom(cell: number): readonly Hop[] {
    return this.hopsByEntry.get(cell) ?? NO_HOPS;
  }

  hopsInto(cell: number): readonly Hop[] {
    return this.hopsByExit.get(cell) ?? NO_HOPS;
  }

  /** A bit for each direction in which no move may start or end in this cell. */
  bansAt(cell: number): number {
    return this.overlay === undefined ? 0 : this.overlay.banned[slotOf(this.overlay, cell)];
  }

  /** The usable neighbours that the corner rule allows; it is the same both ways. */
  private neighboursOf(cell: number): number {
    const usable =
      this.overlay === undefined && !this.lattice.isHex ? this.openSquaresAround(cell) : this.usableAround(cell);
    if (this.moves !== 8 || this.sidesNeeded === 0) return usable;
    const straight = usable & 0b1111;
    const nextStraight = (straight >> 1) | ((straight & 1) << 3);
    const diagonals = this.sidesNeeded === 2 ? straight & nextStraight : straight | nextStraight;
    return usable & ((diagonals << 4) | 0b1111);
  }

  private usableAround(cell: number): number {
    const offsets = this.lattice.offsetsAt(cell);
    let usable = 0;
    for (let direction = 0; direction < this.moves; direction++) {
      usable |= this.usableBit(cell + offsets[direction]) << direction;
    }
    return usable;
  }

  /** `usableAround` for bare terrain, unrolled: a search spends much of its time here. */
  private openSquaresAround(cell: number): number {
    const { codes, isOpen } = this;
    const above = cell - this.lattice.stride;
    const below = cell + this.lattice.stride;
    const straight =
      isOpen[codes[cell + 1]] |
      (isOpen[codes[below]] << 1) |
      (isOpen[codes[cell - 1]] << 2) |
      (isOpen[codes[above]] << 3);
    if (this.moves === 4) return straight;
    return (
      straight |
      (isOpen[codes[below + 1]] << 4) |
      (isOpen[codes[below - 1]] << 5) |
      (isOpen[codes[above - 1]] << 6) |
      (isOpen[codes[above + 1]] << 7)
    );
  }

  private withoutBans(cell: number, neighbours: number, inward: boolean): number {
    const offsets = this.lattice.offsetsAt(cell);
    const bannedHere = this.bansAt(cell);
    let legal = neighbours;
    for (let direction = 0; direction < this.moves; direction++) {
      const heading = inward ? this.lattice.opposites[direction] : direction;
      if (((bannedHere | this.bansAt(cell + offsets[direction])) >> heading) & 1) legal &= ~(1 << direction);
    }
    return legal;
  }
}
