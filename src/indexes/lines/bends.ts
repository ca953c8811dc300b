import { firstWhere } from '../../base/bisect.js';
import type { Meter } from '../../base/meter.js';
import { NO_CELL } from '../../grid/lattice.js';
import { distanceBetween, type Point, TOUCH } from '../../grid/point.js';
import { type BeamWatcher, CornerScan, LEVEL } from '../../lines/corner-scan.js';
import { type Rounding, type Vertex, verticesAt } from '../../lines/rounding.js';
import { trace } from '../../lines/trace.js';
import type { WallBits } from '../../lines/wall-bits.js';
import type { Hop } from '../../movement/hops.js';
import type { Surface } from '../../movement/surface.js';
import { doubled } from '../doubled.js';
import type { IndexParts } from '../index-format.js';
import { BEARINGS } from '../subgoals/axes.js';
import { rankOfSpot, spotSetOf } from '../subgoals/spot-set.js';
import { ALL_BEARINGS } from '../subgoals/turns.js';

/**
 * A line that bends round a vertex comes along one of its two sides and leaves along the other. Each side has this many
 * bearings, from along the obstacle's edge to where the other edge points.
 */
export const SECTORS = BEARINGS / 2;

/** By bearing, those along which a line that bends round the obstacle may leave; then all, for the end of a link. */
export const TAUT = Uint16Array.from({ length: BEARINGS + 1 }, (_, bearing) =>
  bearing === BEARINGS ? ALL_BEARINGS : (2 ** (SECTORS - (bearing % SECTORS)) - 1) << (bearing < SECTORS ? SECTORS : 0),
);
/** Shape 0 is the end of a hop, and shape 1 a bend. */
export const TAUT_BY_SHAPE = Uint16Array.of(...Array(BEARINGS).fill(ALL_BEARINGS), ...TAUT);
const ANY_BEARING = BEARINGS;
export const NO_BEARING = -1;

/** A node's x and y, and two vectors whose dot products with a direction say how it lies to the edges. */
export const NUMBERS = 6;

/** No edge of the polygon round a corner is longer than this share of the radius. */
const LONGEST_EDGE = 0.27;

/** Nodes in sight. `bearings` point back from each, and `ownBearings` out from the node that looked. */
export class Sighting {
  count = 0;
  nodes = new Int32Array(64);
  distances = new Float64Array(64);
  bearings = new Uint8Array(64);
  ownBearings = new Uint8Array(64);

  /** Gives its place, where the caller puts the distance. */
  add(node: number, bearing: number, ownBearing: number): number {
    if (this.count === this.nodes.length) {
      [this.nodes, this.distances] = [doubled(this.nodes), doubled(this.distances)];
      [this.bearings, this.ownBearings] = [doubled(this.bearings), doubled(this.ownBearings)];
    }
    this.nodes[this.count] = node;
    this.bearings[this.count] = bearing;
    this.ownBearings[this.count] = ownBearing;
    return this.count++;
  }
}

/**
 * The nodes of a visibility graph: first the ends of hops, and then the points at which a shortest line can bend, which
 * are numbered as they are first seen unless an index has them all.
 */
export class Bends implements Rounding {
  count = 0;
  /** What the last look found. */
  readonly seen = new Sighting();
  /** Rising. */
  readonly hopEnds: readonly number[];
  /** `NUMBERS` for each node. */
  numbers: Float64Array;

  private readonly scan: CornerScan;
  /** By group, which is a corner's place in `groups` or `stored`: its first node. One more ends the last. */
  private readonly starts: number[] | Int32Array;
  private readonly groups = new Map<number, number>();

  constructor(
    readonly surface: Surface,
    readonly walls: WallBits,
    readonly radius: number,
    meter: Meter,
    private readonly stored?: IndexParts['bends'],
  ) {
    const { lattice, hops } = surface;
    meter.spend(2 * hops.all.length);
    const ends = [...new Set(hops.all.flatMap(({ from, to }) => [from, to]))].sort((one, other) => one - other);
    this.hopEnds = ends.filter((cell) => surface.isUsable(cell) && this.fits(lattice.centerOfCell(cell), meter));
    this.scan = new CornerScan(walls, this.hopEnds, radius > 0);
    this.numbers = stored?.numbers ?? new Float64Array(NUMBERS * (this.hopEnds.length + 64));
    this.starts = stored?.starts ?? [this.hopEnds.length];
    this.count = this.starts[this.starts.length - 1];
    if (stored) return;
    for (const [node, cell] of this.hopEnds.entries())
      this.numbers.set([lattice.xOf(cell), lattice.yOf(cell)], NUMBERS * node);
  }

  get bytes(): number {
    return this.walls.bytes + (this.stored ? 0 : this.numbers.byteLength + 48 * this.groups.size);
  }

  /** Numbers the nodes of all corners, which must rise, and gives them as an index stores them. */
  addAll(corners: readonly number[], meter: Meter): IndexParts['bends'] {
    for (const corner of corners) this.groupOf(corner, meter);
    return {
      corners: spotSetOf(corners, this.surface.lattice.size),
      starts: Int32Array.from(this.starts),
      numbers: this.numbers.subarray(0, NUMBERS * this.count),
    };
  }

  pointOf(node: number): Point {
    return { x: this.numbers[NUMBERS * node], y: this.numbers[NUMBERS * node + 1] };
  }

  distance(node: number, { x, y }: Point): number {
    const across = x - this.numbers[NUMBERS * node];
    const down = y - this.numbers[NUMBERS * node + 1];
    return Math.sqrt(across * across + down * down);
  }

  /** The node of a cell's centre, or -1 if no hop can be taken there. */
  nodeAtHopEnd(cell: number): number {
    const node = firstWhere(this.hopEnds, (end) => end >= cell);
    return this.hopEnds[node] === cell ? node : -1;
  }

  /** Has a watcher hear of the beams of each later look, or with none, stops that. */
  watch(watcher: BeamWatcher | undefined): void {
    this.scan.watcher = watcher;
  }

  /** The least that a line costs for each unit of distance between its ends, where a cell costs `rate`. */
  leastRate(rate: number): number {
    const { lattice, hops } = this.surface;
    const rateOf = ({ from, to, cost }: Hop): number =>
      cost / distanceBetween(lattice.centerOfCell(from), lattice.centerOfCell(to));
    return hops.all.reduce((least, hop) => Math.min(least, rateOf(hop)), rate);
  }

  /** For a point that touches a usable cell. */
  fits(point: Point, meter: Meter, tolerance = TOUCH): boolean {
    return this.radius === 0 || this.walls.near(point, point, this.radius - tolerance, meter) === NO_CELL;
  }

  isClear(from: Point, to: Point, meter: Meter): boolean {
    if (this.radius === 0) return trace(this.surface, from, to, meter).blockedAt === NO_CELL;
    return this.walls.near(from, to, this.radius - TOUCH, meter) === NO_CELL;
  }

  /** Infinite where a wall is in the way. */
  directCost(from: Point, to: Point, rate: number, meter: Meter): number {
    return !this.walls.stabs(from, to) && this.isClear(from, to, meter) ? rate * distanceBetween(from, to) : Infinity;
  }

  /** Finds the nodes round which a line from a usable point can bend. */
  lookFrom(point: Point, meter: Meter): Sighting {
    this.scan.from(point);
    this.scan.allRound(meter);
    return this.gather(point, -1, 0, meter);
  }

  /** The same from a node, along at least the first `sectors` bearings of its side 0 or 1. The end of a hop has all on side 0. */
  lookOnward(node: number, side: number, sectors: number, meter: Meter): Sighting {
    const { scan, numbers } = this;
    const point = this.pointOf(node);
    scan.from(point);
    if (node < this.hopEnds.length) {
      if (side === 0) scan.allRound(meter);
    } else if (this.radius > 0) scan.allRound(meter);
    else {
      // A corner's two vectors point along the axes into its wall, and each side is a quadrant beside that.
      const [x, y] = [numbers[NUMBERS * node + 2], numbers[NUMBERS * node + 5]];
      const [nearest, farthest] =
        side === 0
          ? [(x * (SECTORS - sectors)) / sectors, x * LEVEL]
          : [0, -x * Math.min(sectors / (SECTORS - sectors), LEVEL)];
      scan.across(side === 0 ? -y : y, Math.min(nearest, farthest), Math.max(nearest, farthest), meter);
      if (side === 0) scan.alongBorder(x);
    }
    return this.gather(point, node, side, meter);
  }

  private gather(point: Point, own: number, side: number, meter: Meter): Sighting {
    const { scan, seen, starts } = this;
    seen.count = 0;
    meter.spend(scan.count / 2 + scan.marked.length);
    for (const node of scan.marked) if (node !== own) this.consider(node, point, own, side, meter);
    for (let at = 0; at < scan.count; at++) {
      const group = this.groupOf(scan.corners[at], meter);
      for (let node = starts[group]; node < starts[group + 1]; node++) this.consider(node, point, own, side, meter);
    }
    return seen;
  }

  private consider(node: number, point: Point, own: number, side: number, meter: Meter): void {
    const { seen, numbers, radius } = this;
    const across = point.x - numbers[NUMBERS * node];
    const down = point.y - numbers[NUMBERS * node + 1];
    const bearing = own < 0 ? this.bearingOfEnd(node, across, down) : this.bearingAt(node, across, down);
    if (bearing === NO_BEARING) return;
    const ownBearing = own < 0 ? ANY_BEARING : this.bearingAt(own, -across, -down);
    if (ownBearing === NO_BEARING || (ownBearing !== ANY_BEARING && +(ownBearing >= SECTORS) !== side)) return;
    if (radius > 0 && !this.isClear(point, this.pointOf(node), meter)) return;
    const place = seen.add(node, bearing, ownBearing);
    seen.distances[place] = Math.sqrt(across * across + down * down);
  }

  /** The bearing on which a node has the end of a line, at an offset from it. */
  bearingOfEnd(node: number, across: number, down: number): number {
    const bearing = this.bearingAt(node, across, down);
    // An end in a `Sliver` is inside the polygon, so no turn at its vertex is taut. It may leave any way.
    const isBetween = bearing === NO_BEARING && across * across + down * down < (LONGEST_EDGE * this.radius) ** 2;
    return isBetween ? ANY_BEARING : bearing;
  }

  /** The bearing of a direction from a node, or `NO_BEARING` where no line bends that comes along it. */
  private bearingAt(node: number, across: number, down: number): number {
    if (node < this.hopEnds.length) return ANY_BEARING;
    const { numbers } = this;
    const at = NUMBERS * node;
    const first = numbers[at + 2] * across + numbers[at + 3] * down;
    const second = numbers[at + 4] * across + numbers[at + 5] * down;
    if (first > TOUCH === second > TOUCH) return NO_BEARING;
    const along = Math.max(first, second);
    const away = Math.max(-Math.min(first, second), 0);
    return (first > TOUCH ? 0 : SECTORS) + Math.min(((SECTORS * away) / (along + away)) | 0, SECTORS - 1);
  }

  private groupOf(corner: number, meter: Meter): number {
    if (this.stored) return rankOfSpot(this.stored.corners, corner);
    let group = this.groups.get(corner);
    if (group === undefined) {
      meter.spend(4);
      for (const vertex of verticesAt(this, corner, meter)) this.add(vertex);
      group = this.groups.size;
      this.groups.set(corner, group);
      this.starts[group + 1] = this.count;
    }
    return group;
  }

  /** Each vector is the normal of one edge that points toward the other, so both products are positive inside the obstacle. */
  private add({ x, y, edges: [one, other] }: Vertex): void {
    if (NUMBERS * (this.count + 1) > this.numbers.length) this.numbers = doubled(this.numbers);
    const turn = Math.sign(one.x * other.y - one.y * other.x);
    const { numbers } = this;
    const at = NUMBERS * this.count++;
    numbers[at] = x;
    numbers[at + 1] = y;
    numbers[at + 2] = turn * other.y;
    numbers[at + 3] = -turn * other.x;
    numbers[at + 4] = -turn * one.y;
    numbers[at + 5] = turn * one.x;
  }
}
