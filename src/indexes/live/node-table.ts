import type { Meter } from '../../base/meter.js';
import type { Surface } from '../../movement/surface.js';
import { doubled } from '../doubled.js';
import { NO_NODE } from '../graph/node-costs.js';
import type { Axes } from '../subgoals/axes.js';
import type { Sight } from '../subgoals/sight.js';
import { ALL_BEARINGS } from '../subgoals/turns.js';

/** An arc is the node at its far end, shifted by this, and the bearing on which it sets out. */
export const BEARING_BITS = 4;
export const BEARING_MASK = 2 ** BEARING_BITS - 1;

const UNKNOWN = -1;
const MOST_ARCS = 2 ** 25;
const BYTES_A_NODE = 40;

/**
 * What `Landmarks` charge for leaving a cell, and not for entering it. At half the cell's cost, a straight move costs the
 * same both ways. No way into the cell may cost less than its toll, or that way would come to less than nothing.
 */
export function tollAt(cell: number, surface: Surface): number {
  const half = surface.costAt(cell) / 2;
  return surface.hops.all.length === 0
    ? half
    : surface.hops.into(cell).reduce((least, { cost }) => Math.min(least, cost), half);
}

/**
 * The nodes of a subgoal graph that changes, and their arcs. A node's arcs are found when a search first needs them,
 * and are forgotten when something changes in its sight. A spot keeps its number when it ceases to be a node.
 */
export class NodeTable {
  count = 0;
  cells: Int32Array;
  /** `q` and `r`. */
  places: Int16Array;
  shapes: Uint8Array;
  /** What it costs to enter each; 0 for one that is no node now. */
  costs: Float64Array;
  /** See `tollAt`. */
  tolls: Float64Array;
  /** 1 for the ends of hops. */
  hasHops: Uint8Array;
  /** The bearings along which another node may be in sight. A route that can go on along none is at a dead end. */
  exits: Uint16Array;
  arcStarts: Int32Array;
  arcEnds: Int32Array;
  arcs = new Int32Array(1024);

  /** By spot: 1 more than the node's number. */
  private readonly numbers: Int32Array;
  private arcCount = 0;
  private forgottenArcs = 0;

  constructor(
    readonly axes: Axes,
    expected: number,
  ) {
    const room = Math.ceil(1.125 * expected) + 64;
    this.cells = new Int32Array(room);
    this.places = new Int16Array(2 * room);
    this.shapes = new Uint8Array(room);
    this.costs = new Float64Array(room);
    this.tolls = new Float64Array(room);
    this.hasHops = new Uint8Array(room);
    this.exits = new Uint16Array(room);
    this.arcStarts = new Int32Array(room);
    this.arcEnds = new Int32Array(room);
    this.numbers = new Int32Array(axes.size);
  }

  /** No node's number is as high, until more are added. */
  get room(): number {
    return this.cells.length;
  }

  get bytes(): number {
    return this.numbers.byteLength + this.arcs.byteLength + BYTES_A_NODE * this.room;
  }

  /** For a spot that is known to be a node. */
  numberAt(spot: number): number {
    return this.numbers[spot] - 1;
  }

  nodeAt(spot: number): number {
    const node = this.numberAt(spot);
    return node !== NO_NODE && this.costs[node] > 0 ? node : NO_NODE;
  }

  /** Makes a cell a node, or brings it up to date. */
  put(cell: number, shape: number, surface: Surface): number {
    const spot = this.axes.spotOf(cell);
    if (this.numbers[spot] === 0) this.numbers[spot] = this.add(cell) + 1;
    const node = this.numberAt(spot);
    this.shapes[node] = shape;
    this.costs[node] = surface.costAt(cell);
    this.tolls[node] = tollAt(cell, surface);
    this.hasHops[node] = +surface.hops.endAt(cell);
    this.forgetArcs(node, ALL_BEARINGS);
    return node;
  }

  remove(node: number): void {
    this.costs[node] = 0;
    this.forgetArcs(node, 0);
  }

  /** `bearings` are those along which it may have gained some. */
  forgetArcs(node: number, bearings: number): void {
    if (this.arcStarts[node] !== UNKNOWN) this.forgottenArcs += this.arcEnds[node] - this.arcStarts[node];
    this.arcStarts[node] = UNKNOWN;
    this.exits[node] |= bearings;
  }

  /** Makes sure that a node's arcs are in `arcs`, which may then be another array, and uses up the sight's last look. */
  findArcs(node: number, sight: Sight, meter: Meter): void {
    if (this.arcStarts[node] !== UNKNOWN) return;
    sight.look(this.axes.spotOf(this.cells[node]));
    meter.spend(sight.units);
    this.makeRoom(sight.count);
    const { arcs, numbers } = this;
    const { spots, bearings } = sight;
    let exits = this.hasHops[node] ? ALL_BEARINGS : 0;
    let arc = this.arcCount;
    this.arcStarts[node] = arc;
    for (let seen = 0; seen < sight.count; seen++) {
      arcs[arc++] = ((numbers[spots[seen]] - 1) << BEARING_BITS) | bearings[seen];
      exits |= 1 << bearings[seen];
    }
    this.arcEnds[node] = arc;
    this.arcCount = arc;
    this.exits[node] = exits;
  }

  /** Over open ground. */
  distance(one: number, other: number): number {
    const { places } = this;
    return this.axes.lengthOf(places[2 * other] - places[2 * one], places[2 * other + 1] - places[2 * one + 1]);
  }

  private add(cell: number): number {
    if (this.count === this.room) {
      this.cells = doubled(this.cells);
      this.places = doubled(this.places);
      this.shapes = doubled(this.shapes);
      this.costs = doubled(this.costs);
      this.tolls = doubled(this.tolls);
      this.hasHops = doubled(this.hasHops);
      this.exits = doubled(this.exits);
      this.arcStarts = doubled(this.arcStarts);
      this.arcEnds = doubled(this.arcEnds);
    }
    const node = this.count++;
    this.cells[node] = cell;
    this.places[2 * node] = this.axes.qOf(cell);
    this.places[2 * node + 1] = this.axes.rOf(cell);
    this.arcStarts[node] = UNKNOWN;
    return node;
  }

  /** When most arcs are forgotten ones, all are: finding them again costs no more than it did to replace those. */
  private makeRoom(more: number): void {
    while (this.arcCount + more > this.arcs.length) {
      if (2 * this.forgottenArcs <= this.arcCount && this.arcs.length < MOST_ARCS) this.arcs = doubled(this.arcs);
      else {
        this.arcStarts.fill(UNKNOWN);
        this.arcCount = 0;
        this.forgottenArcs = 0;
      }
    }
  }
}
