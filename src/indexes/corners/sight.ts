import type { Axes } from './axes.js';
import { ALL_BEARINGS } from './turns.js';

/**
 * A run says how far one can go from a spot along a spoke over plain cells (those that are not nodes): twice the
 * number of moves, plus `AT_NODE` when one more move reaches a node. A stored run is a byte, and the longest says to
 * read on from where it ends.
 */
export const AT_NODE = 1;
export const LONGEST_RUN = 254;

const UNLIMITED = 2 ** 16;

/**
 * Finds the nodes in direct sight of a spot: those to which every ordering of the moves is legal and meets no other
 * node. Some cheapest route always goes from each node to one in direct sight (Uras, Koenig and Hernández, "Subgoal
 * Graphs for Optimal Pathfinding in Eight-Neighbor Grids", 2013).
 */
export class Sight {
  /** What the last `look` found: each node's spot, its distance, and its bearing. */
  readonly spots: number[] = [];
  readonly distances: number[] = [];
  readonly bearings: number[] = [];
  count = 0;
  /** The runs that the last `look` read. */
  effort = 0;
  private readonly clearMoves = new Int32Array(8);

  constructor(
    protected readonly axes: Axes,
    private readonly runs: Uint8Array,
  ) {}

  /** Looks along a set of bearings. */
  look(spot: number, bearings = ALL_BEARINGS): void {
    const { spokes, offsets, lengths } = this.axes;
    this.count = 0;
    this.effort = spokes;
    for (let spoke = 0; spoke < spokes; spoke++) {
      const run = this.run(spot, spoke, UNLIMITED);
      const moves = (run >> 1) + 1;
      this.clearMoves[spoke] = moves - 1;
      if (run & AT_NODE & (bearings >> (2 * spoke))) {
        this.see(spot + moves * offsets[spoke], moves * lengths[spoke], 2 * spoke);
      }
    }
    for (let bearing = 1; bearing < 2 * spokes; bearing += 2) {
      if ((bearings >> bearing) & 1) this.sweep(spot, bearing);
    }
  }

  /** The length of the way between two cells, spine first, if it is legal and meets no node; otherwise `Infinity`. */
  plainDistance(from: number, to: number): number {
    const { axes } = this;
    const spot = axes.spotOf(from);
    const q = axes.qOf(to) - axes.qOf(from);
    const r = axes.rOf(to) - axes.rOf(from);
    const bearing = axes.bearingOf(q, r);
    const spine = axes.spineOf(bearing);
    const rib = axes.ribOf(bearing);
    const spineMoves = axes.movesBesides(rib, q, r);
    const ribMoves = axes.movesBesides(spine, q, r);
    const isPlain =
      this.run(spot, spine, spineMoves) >> 1 >= spineMoves &&
      this.run(spot + spineMoves * axes.offsets[spine], rib, ribMoves) >> 1 >= ribMoves;
    return isPlain ? spineMoves * axes.lengths[spine] + ribMoves * axes.lengths[rib] : Infinity;
  }

  /** The run from a spot. One of `enough` moves or more may be cut short, though never below that. */
  protected run(spot: number, spoke: number, enough: number): number {
    const { spokes, offsets } = this.axes;
    let part = this.runs[spot * spokes + spoke];
    let run = part;
    while (part === LONGEST_RUN && run >> 1 < enough) {
      part = this.runs[(spot + (run >> 1) * offsets[spoke]) * spokes + spoke];
      run += part;
    }
    return run;
  }

  /** Goes out along a spine and looks down each rib. What cuts one rib short hides as much of all later ones. */
  private sweep(spot: number, bearing: number): void {
    const spine = this.axes.spineOf(bearing);
    const rib = this.axes.ribOf(bearing);
    const { offsets, lengths } = this.axes;
    const spineMoves = this.clearMoves[spine];
    let width = this.clearMoves[rib];
    let moves = 1;
    for (; moves <= spineMoves && width > 0; moves++) {
      const joint = spot + moves * offsets[spine];
      const run = this.run(joint, rib, width);
      if (run >> 1 >= width) continue;
      width = run >> 1;
      if (run & AT_NODE) {
        this.see(joint + (width + 1) * offsets[rib], moves * lengths[spine] + (width + 1) * lengths[rib], bearing);
      }
    }
    this.effort += moves;
  }

  private see(spot: number, distance: number, bearing: number): void {
    this.spots[this.count] = spot;
    this.distances[this.count] = distance;
    this.bearings[this.count++] = bearing;
  }
}
