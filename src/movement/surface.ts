import { createHash } from 'node:crypto';
import type { Meter } from '../base/meter.js';
import type { Corners, Moves } from '../grid/grid-map.js';
import type { Lattice } from '../grid/lattice.js';
import { differences, overlaid, SPAN, type Spans } from '../grid/spans.js';
import { type Bedrock, bareCostAt } from './bedrock.js';
import type { Hop, Hops } from './hops.js';
import { ABSENT, Overlay, ZERO } from './overlay.js';
import type { Patch } from './patch.js';

/** How many of the two cells beside a diagonal move must be usable. */
const SIDES_NEEDED: Readonly<Record<Corners, number>> = { avoid: 2, cut: 1, squeeze: 0 };

/**
 * A map as one traveller finds it, and the only home of the rules of movement: which cells are usable, which moves
 * are legal, and what they cost. A move costs `lattice.lengths[direction] * costAt(the cell it enters)`.
 */
export class Surface implements Bedrock {
  readonly family: string;
  readonly lattice: Lattice;
  readonly moves: Moves;
  readonly corners: Corners;
  readonly codes: Uint8Array;
  readonly codeCosts: Float64Array;
  readonly factors: Float64Array | undefined;
  readonly greatestFactor: number;
  /** No usable cell costs less or more than these. */
  readonly leastCost: number;
  readonly greatestCost: number;
  /** True when a zone bans some directions. */
  readonly hasBans: boolean;
  /** 1 for each code that is not blocked. */
  readonly isOpen: Uint8Array;

  private readonly sidesNeeded: number;
  private hashed: string | undefined;

  /** The overlays hold the patch's costs and bans. */
  constructor(
    bedrock: Bedrock,
    readonly patch: Patch,
    readonly hops: Hops,
    private readonly overlay?: Overlay,
    private readonly banned?: Overlay,
  ) {
    this.family = bedrock.family;
    this.lattice = bedrock.lattice;
    this.moves = bedrock.moves;
    this.corners = bedrock.corners;
    this.codes = bedrock.codes;
    this.codeCosts = bedrock.codeCosts;
    this.factors = bedrock.factors;
    this.greatestFactor = bedrock.greatestFactor ?? 1;
    this.sidesNeeded = SIDES_NEEDED[bedrock.corners];
    this.isOpen = bedrock instanceof Surface ? bedrock.isOpen : Uint8Array.from(bedrock.codeCosts, Math.sign);
    this.hasBans = banned !== undefined;
    const [least, greatest] = rangeOf(bedrock.codeCosts, patch.costs);
    this.leastCost = least;
    this.greatestCost = greatest * this.greatestFactor;
  }

  /** The same bedrock with another patch and other hops: this very surface, if they are as its own. */
  with(patch: Patch, hops: Hops, meter: Meter): Surface {
    const { size } = this.lattice;
    const [costs, bans] = [differences(this.patch.costs, patch.costs), differences(this.patch.bans, patch.bans)];
    if (costs.length === 0 && bans.length === 0 && hops === this.hops) return this;
    const overlay = Overlay.of(patch.costs, size, meter, this.overlay, costs);
    return new Surface(this, patch, hops, overlay, Overlay.of(patch.bans, size, meter, this.banned, bans));
  }

  /** The cells whose cost or bans are not the same on another surface of the family. */
  differences({ patch }: Surface): Spans {
    return overlaid(differences(this.patch.costs, patch.costs), differences(this.patch.bans, patch.bans));
  }

  get isBare(): boolean {
    return this.overlay === undefined && !this.hasBans && this.hops.all.length === 0;
  }

  /** What it takes beside its bedrock. */
  get bytes(): number {
    const { patch, overlay, banned } = this;
    return patch.costs.byteLength + patch.bans.byteLength + (overlay?.bytes ?? 0) + (banned?.bytes ?? 0);
  }

  /** Equal for surfaces that are the same, on any thread. */
  get digest(): string {
    const { family, patch, hops } = this;
    this.hashed ??= createHash('sha256')
      .update(`${family} ${patch.costs.length} ${patch.bans.length}`)
      .update(patch.costs)
      .update(patch.bans)
      .update(hops.toNumbers())
      .digest('base64url');
    return this.hashed;
  }

  /** What it costs to enter a cell, for each unit of a move's length; 0 when it is not usable. */
  costAt(cell: number): number {
    const { overlay } = this;
    const rank = overlay === undefined ? ABSENT : overlay.rankAt(cell);
    return overlay === undefined || rank === ABSENT ? bareCostAt(this, cell) : overlay.values[rank];
  }

  isUsable(cell: number): boolean {
    return this.usableBit(cell) === 1;
  }

  /** `isUsable` as 1 or 0, without a branch that a maze would have the processor guess wrong. */
  private usableBit(cell: number): number {
    const { overlay } = this;
    const isOpen = this.isOpen[this.codes[cell]];
    if (overlay === undefined) return isOpen;
    const rank = overlay.rankAt(cell);
    return rank === ABSENT ? isOpen : +(rank !== ZERO);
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

  /** The hops that lead from a cell to a usable one. */
  hopsFrom(cell: number): readonly Hop[] {
    const hops = this.hops.from(cell);
    return hops.length === 0 ? hops : hops.filter(({ to }) => this.isUsable(to));
  }

  hopsInto(cell: number): readonly Hop[] {
    const hops = this.hops.into(cell);
    return hops.length === 0 ? hops : hops.filter(({ from }) => this.isUsable(from));
  }

  usableHops(): Hop[] {
    return this.hops.all.filter(({ from, to }) => this.isUsable(from) && this.isUsable(to));
  }

  /** A bit for each direction in which no move may start or end in this cell. */
  bansAt(cell: number): number {
    return this.banned === undefined ? 0 : this.banned.values[this.banned.rankAt(cell)];
  }

  /** A bit for each usable neighbour that the corner rule allows. Unlike a ban, that is the same both ways. */
  neighboursOf(cell: number): number {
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

function rangeOf(codeCosts: Float64Array, patched: Spans): [number, number] {
  let [least, greatest] = [Infinity, 0];
  for (const [costs, step] of [
    [codeCosts, 1],
    [patched, SPAN],
  ] as const) {
    for (let at = step - 1; at < costs.length; at += step) {
      if (costs[at] > 0 && costs[at] < least) least = costs[at];
      if (costs[at] > greatest) greatest = costs[at];
    }
  }
  return greatest > 0 ? [least, greatest] : [1, 1];
}
