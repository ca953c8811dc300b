import { doubled } from '../doubled.js';
import type { Axes, Direction } from './axes.js';
import { AT_NODE, FIRST_ROUNDED, leastByteFor, RunLayout, runOf } from './runs.js';
import { ALL_BEARINGS } from './turns.js';

export const NO_LEAPS = new Uint8Array(0);

const UNLIMITED = 2 ** 16;

/**
 * Finds the nodes in direct sight of a spot: those to which every ordering of the moves is legal and meets no other
 * node. Some cheapest route always goes from each node to one in direct sight (Uras, Koenig and Hernández, "Subgoal
 * Graphs for Optimal Pathfinding in Eight-Neighbor Grids", 2013).
 */
export class Sight {
  /** What the last `look` found: each node's spot, its distance, and its bearing. */
  spots = new Int32Array(64);
  distances = new Float64Array(64);
  bearings = new Uint8Array(64);
  count = 0;
  /** The runs that the last `look` read. */
  effort = 0;
  /** Those of them that may have been shorter than the ones before. */
  private ribs = 0;
  private readonly layout: RunLayout;
  /** By direction: where the runs of the spot that is looked from are stored. */
  private readonly places = new Int32Array(8);
  /** Never read. Writing it keeps the compiler from dropping the loads in `fetchFirstBytes`. */
  private readonly fetched = new Uint8Array(8);

  constructor(
    private readonly axes: Axes,
    private readonly runs: Uint8Array,
    private readonly leaps: Uint8Array = NO_LEAPS,
  ) {
    this.layout = new RunLayout(axes);
  }

  /** Looks along a set of bearings. `skipsDeadEnds` lets it leave out nodes that lead to no node and no open cell. */
  look(spot: number, bearings = ALL_BEARINGS, skipsDeadEnds = false): void {
    const { axes, places } = this;
    const mayLeap = skipsDeadEnds && this.leaps.length > 0;
    this.count = 0;
    this.effort = 0;
    this.ribs = 0;
    this.fetchFirstBytes(spot, mayLeap);
    let spineRun = this.runAt(places[0], spot, axes.directions[0], UNLIMITED);
    for (const spine of axes.directions) {
      const place = places[spine.next.number];
      const ribRun = this.runAt(place, spot, spine.next, UNLIMITED);
      const moves = spineRun >> 1;
      const bearing = 2 * spine.number;
      if (spineRun & AT_NODE & (bearings >> bearing))
        this.see(spine.from(spot, moves + 1), (moves + 1) * spine.length, bearing);
      if (moves > 0 && ribRun > AT_NODE && (bearings >> (bearing + 1)) & 1) {
        if (mayLeap) this.leap(spot, place, spine, ribRun >> 1);
        else this.sweep(spot, place, spine, moves, ribRun >> 1);
      }
      spineRun = ribRun;
    }
  }

  /** The length of the way between two cells, in direction order, if it is legal and meets no node; otherwise `Infinity`. */
  plainDistance(from: number, to: number): number {
    const { axes } = this;
    const spot = axes.spotOf(from);
    const q = axes.qOf(to) - axes.qOf(from);
    const r = axes.rOf(to) - axes.rOf(from);
    const spine = axes.directionOf(q, r);
    const rib = spine.next;
    const spineMoves = rib.movesBesides(q, r);
    const ribMoves = spine.movesBesides(q, r);
    const isPlain =
      this.run(spot, spine, spineMoves) >> 1 >= spineMoves &&
      this.run(spine.from(spot, spineMoves), rib, ribMoves) >> 1 >= ribMoves;
    return isPlain ? spineMoves * spine.length + ribMoves * rib.length : Infinity;
  }

  /** What the last `look` took, in a meter's units. */
  get units(): number {
    return 2 + this.effort / 16 + (this.ribs + this.count) / 4;
  }

  run(spot: number, direction: Direction, enough = UNLIMITED): number {
    return this.runAt(this.layout.placeOf(spot, direction), spot, direction, enough);
  }

  /** The run from a spot, stored at `place`. One of `enough` moves or more may be cut short, though never below that. */
  private runAt(place: number, spot: number, direction: Direction, enough: number): number {
    let byte = this.runs[place];
    let run = runOf(byte);
    while (byte >= FIRST_ROUNDED && run >> 1 < enough) {
      byte = this.runs[this.layout.placeOf(direction.from(spot, run >> 1), direction)];
      run += runOf(byte);
    }
    return run;
  }

  /** Each table's first byte is far from the last query's. Asked for together, they all arrive in the time of one. */
  private fetchFirstBytes(spot: number, withLeaps: boolean): void {
    const { places, fetched, runs, layout } = this;
    const { directions } = this.axes;
    const other = withLeaps ? this.leaps : runs;
    for (let direction = 0; direction < directions.length; direction++)
      places[direction] = layout.placeOf(spot, directions[direction]);
    for (let direction = 0; direction < directions.length; direction++)
      fetched[direction] = runs[places[direction]] | other[places[direction]];
  }

  /**
   * Goes out along one direction, the spine, and from each cell looks along the next, a rib. What cuts one rib short hides
   * as much of all later ones.
   */
  private sweep(spot: number, firstPlace: number, spine: Direction, spineMoves: number, firstWidth: number): void {
    const { runs } = this;
    const way = spine.offset > 0 ? 1 : -1;
    const lastPlace = firstPlace + spineMoves * way;
    let place = firstPlace;
    for (let width = firstWidth; place !== lastPlace && width > 0; ) {
      place += way;
      const longEnough = leastByteFor(width);
      while (runs[place] >= longEnough && place !== lastPlace) place += way;
      this.ribs++;
      width = this.lookAlongRib(spot, place, spine, Math.imul(place - firstPlace, way), width);
    }
    this.effort += Math.abs(place - firstPlace);
  }

  /** A sweep that passes over the ribs that end at a wall or a dead end. */
  private leap(spot: number, firstPlace: number, spine: Direction, firstWidth: number): void {
    const { leaps } = this;
    const way = spine.offset > 0 ? 1 : -1;
    for (let place = firstPlace, moves = 0, width = firstWidth; leaps[place] !== 0; this.effort++) {
      moves += leaps[place];
      place = firstPlace + Math.imul(moves, way);
      width = this.lookAlongRib(spot, place, spine, moves, width);
    }
  }

  /** Sees the node at the end of the rib so many moves out, unless it is hidden. Returns the width that is left. */
  private lookAlongRib(spot: number, place: number, spine: Direction, moves: number, width: number): number {
    const rib = spine.next;
    const joint = spine.from(spot, moves);
    const run = this.runAt(place, joint, rib, width);
    const length = run >> 1;
    if (length >= width) return width;
    if (run & AT_NODE) {
      this.see(rib.from(joint, length + 1), moves * spine.length + (length + 1) * rib.length, 2 * spine.number + 1);
    }
    return length;
  }

  private see(spot: number, distance: number, bearing: number): void {
    if (this.count === this.spots.length) this.makeRoom();
    this.spots[this.count] = spot;
    this.distances[this.count] = distance;
    this.bearings[this.count++] = bearing;
  }

  private makeRoom(): void {
    this.spots = doubled(this.spots);
    this.distances = doubled(this.distances);
    this.bearings = doubled(this.bearings);
  }
}
