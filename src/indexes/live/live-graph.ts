import { type Meter, UNMETERED } from '../../base/meter.js';
import { CellGatherer, cellCount, forEachSpan, NO_SPANS, overlaid, partOf, type Spans } from '../../grid/spans.js';
import { dilated } from '../../movement/erosion.js';
import type { Hop } from '../../movement/hops.js';
import type { Surface } from '../../movement/surface.js';
import { NO_NODE } from '../graph/node-costs.js';
import type { Geometry } from '../index-format.js';
import { Axes, BEARINGS } from '../subgoals/axes.js';
import { PLAIN, shapeAt } from '../subgoals/node-rules.js';
import type { Sight } from '../subgoals/sight.js';
import { ALL_BEARINGS, tautTurns, trustsTurns } from '../subgoals/turns.js';
import { Landmarks } from './landmarks.js';
import { LiveRuns } from './live-runs.js';
import { NodeTable } from './node-table.js';

const RUNS_PER_UNIT = 3;
/** So small a change is repaired at once. */
const FEW_CELLS = 64;
const UNITS_TO_REPAIR_A_CELL = 200;
const EVERY_TURN = new Uint16Array(256 * BEARINGS).fill(ALL_BEARINGS);

/** The way between a cell and a node that it has in sight, or its own node. */
export interface Legs {
  readonly nodes: readonly number[];
  readonly costs: readonly number[];
  /** The bearings along which a route from the cell may leave each node. */
  readonly onwards: readonly number[];
  /** The bearings along which each node has the cell in sight. */
  readonly backs: readonly number[];
}

/** How the surface that last asked for the graph differs from the one that has it. */
interface Gap {
  readonly surface: Surface;
  readonly cells: Spans;
  readonly hops: readonly Hop[];
  readonly size: number;
}

/** A change to more cells than these takes about as long to repair as A* takes to search them all. */
export function mostRepairedCells(cells: number): number {
  return Math.max(cells / 16, 4096);
}

/**
 * An index's subgoal graph, which one thread repairs for any surface of the family, in time by the cells that differ.
 * Whatever the meter stops is taken up again at the next call.
 */
export class LiveGraph {
  readonly axes: Axes;
  readonly nodes: NodeTable;
  readonly sight: Sight;
  readonly landmarks: Landmarks;
  /** The search work that the landmarks' upkeep has yet to match. */
  effort = 0;

  /** No hop that it has known costs less for each unit of distance, or more in all. */
  private leastHopRate = Infinity;
  private dearestHop = 0;
  private readonly runs: LiveRuns;
  /** The cells whose moves or kind may be out of date, from `repairedTo` on. */
  private stale = NO_SPANS;
  private repairedTo = 0;
  /** The cells that have changed, whose news the nodes in their sight have yet to get. */
  private readonly changed = new Set<number>();
  private copiedNodes = 0;
  private isCopied = false;
  private target: Surface;
  private gap: Gap | undefined;
  /** The map that it was last aimed for; and the other that last wanted it, with the work that has taken without it. */
  private holder: string | undefined;
  private waiter = { map: '', units: 0 };

  /** `built` is the surface that the geometry describes. */
  constructor(
    private readonly geometry: Geometry,
    private readonly built: Surface,
  ) {
    this.target = built;
    this.axes = new Axes(built.lattice, built.moves);
    this.nodes = new NodeTable(this.axes, geometry.cells.length);
    this.runs = new LiveRuns(this.axes, geometry.runs, (spot) => this.nodes.nodeAt(spot) !== NO_NODE);
    this.sight = this.runs.sight;
    this.landmarks = new Landmarks(this.nodes, this.sight);
    this.noteHops(built.hops.all);
  }

  get surface(): Surface {
    return this.target;
  }

  get bytes(): number {
    return this.runs.bytes + this.nodes.bytes + this.landmarks.bytes;
  }

  get isRepaired(): boolean {
    return this.isCopied && this.stale.length === 0 && this.changed.size === 0;
  }

  /** Brings it up to date with the surface that it was last aimed at, which must come before any search. */
  repair(meter: Meter): void {
    if (!this.isCopied) this.finishCopying(meter);
    if (this.stale.length > 0) this.repairStale(meter);
    for (const cell of this.changed) {
      this.changed.delete(cell);
      meter.spend(this.announce(cell));
    }
  }

  /** The table of the turns that a cheapest route may take. */
  get taut(): Uint16Array {
    return trustsTurns(this.target, this.dearestHop) ? tautTurns(this.target.moves) : EVERY_TURN;
  }

  /** No route costs less for each unit of distance between its ends. */
  get leastRate(): number {
    return Math.min(this.target.leastCost, this.leastHopRate);
  }

  legsOf(cell: number, meter: Meter): Legs {
    const { axes, nodes, sight, taut } = this;
    const spot = axes.spotOf(cell);
    const own = nodes.nodeAt(spot);
    if (own !== NO_NODE) return { nodes: [own], costs: [0], onwards: [ALL_BEARINGS], backs: [ALL_BEARINGS] };
    sight.look(spot);
    meter.spend(sight.units);
    const legs: { [List in keyof Legs]: number[] } = { nodes: [], costs: [], onwards: [], backs: [] };
    // A plain cell costs what all in its sight do.
    const cost = this.target.costAt(cell);
    for (let seen = 0; seen < sight.count; seen++) {
      const node = nodes.numberAt(sight.spots[seen]);
      const back = axes.reverse(sight.bearings[seen]);
      legs.nodes.push(node);
      legs.costs.push(sight.distances[seen] * cost);
      legs.onwards.push(taut[nodes.shapes[node] * BEARINGS + back]);
      legs.backs.push(1 << back);
    }
    return legs;
  }

  /** What the way between two cells costs that passes no node, or `Infinity` when there is none. */
  plainCost(from: number, to: number): number {
    return this.sight.plainDistance(from, to) * this.target.costAt(to);
  }

  /** Whether no move along a bearing may join two nodes. All round a ban are nodes, so only an arc of one move can meet it. */
  isBanned(one: number, other: number, bearing: number): boolean {
    const { nodes, axes, target } = this;
    const { latticeNumber } = axes.directions[bearing >> 1];
    return (((target.bansAt(nodes.cells[one]) | target.bansAt(nodes.cells[other])) >> latticeNumber) & 1) === 1;
  }

  /** False when a surface differs too much from the last one. */
  canServe(surface: Surface): boolean {
    return surface === this.target || this.gapTo(surface).size <= mostRepairedCells(surface.lattice.size);
  }

  /** How much more work a map should do without the graph, if another has it, in the meter's units. */
  patienceFor(surface: Surface, map: string): number {
    if (surface === this.target || map === (this.holder ?? map)) return 0;
    if (this.waiter.map !== map) this.waiter = { map, units: 0 };
    const { size } = this.gapTo(surface);
    return size <= FEW_CELLS ? 0 : size * UNITS_TO_REPAIR_A_CELL - this.waiter.units;
  }

  /** For the map whose patience was last asked for. */
  noteWait(units: number): void {
    this.waiter.units += units;
  }

  aimAt(surface: Surface, map?: string): void {
    this.holder = map;
    if (surface === this.target) return;
    const { lattice } = surface;
    const { cells, hops } = this.gapTo(surface);
    const ends = new CellGatherer();
    for (const { from, to } of hops) for (const cell of [from, to]) ends.add(cell, cell + 1);
    const left = partOf(this.stale, this.repairedTo, Infinity);
    // A cell's moves and kind depend on its neighbours.
    const stale: Spans[] = [left, dilated(cells, 1, lattice, UNMETERED), ends.finish()];
    this.stale = stale.reduce(overlaid);
    this.repairedTo = 0;
    this.noteHops(hops);
    this.target = surface;
    this.gap = undefined;
  }

  private gapTo(surface: Surface): Gap {
    const { target, gap } = this;
    if (gap?.surface === surface) return gap;
    const [cells, hops] = [target.differences(surface), target.hops.differences(surface.hops)];
    this.gap = { surface, cells, hops, size: cellCount(cells) + hops.length };
    return this.gap;
  }

  private finishCopying(meter: Meter): void {
    const { cells, shapes } = this.geometry;
    for (; this.copiedNodes < cells.length; this.copiedNodes++) {
      meter.spend(1 / 2);
      this.nodes.put(cells[this.copiedNodes], shapes[this.copiedNodes], this.built);
    }
    this.runs.finishCopying(meter);
    this.isCopied = true;
  }

  private repairStale(meter: Meter): void {
    const repair = (first: number, end: number): void => {
      for (let cell = first; cell < end; cell++) {
        this.runs.effort = 0;
        this.repairCell(cell);
        this.repairedTo = cell + 1;
        meter.spend(2 + this.runs.effort / RUNS_PER_UNIT);
      }
    };
    forEachSpan(this.stale, repair, this.repairedTo);
    this.stale = NO_SPANS;
  }

  private repairCell(cell: number): void {
    const { target, axes, nodes, runs } = this;
    const spot = axes.spotOf(cell);
    const isUsable = target.isUsable(cell);
    const moves = isUsable ? target.neighboursOf(cell) : 0;
    const shape = isUsable ? shapeAt(target, axes, cell, moves) : PLAIN;
    const before = nodes.nodeAt(spot);
    if (shape !== PLAIN) {
      const node = nodes.put(cell, shape, target);
      if (before === NO_NODE) this.landmarks.forget(node);
    } else if (before !== NO_NODE) nodes.remove(before);

    const [had, has] = [runs.directionsAt(spot), axes.directionsOf(moves)];
    const changedDirections = (before === NO_NODE) === (shape === PLAIN) ? had ^ has : ~0;
    runs.remeasure(spot, has, changedDirections);
    // A way into a plain cell that was a wall passes a neighbour that has gained a move, and that one tells of it.
    if (shape !== PLAIN || (changedDirections !== 0 && had !== 0)) this.changed.add(cell);
  }

  /** An arc that comes or goes has a changed cell in sight of its tail, so looking from these finds every such tail. */
  private announce(cell: number): number {
    const { target, axes, nodes, sight } = this;
    if (!target.isUsable(cell)) return 0;
    const spot = axes.spotOf(cell);
    sight.look(spot);
    for (let seen = 0; seen < sight.count; seen++) {
      nodes.forgetArcs(nodes.numberAt(sight.spots[seen]), axes.bearingsThrough(axes.reverse(sight.bearings[seen])));
    }
    this.landmarks.noteChange(cell, nodes.nodeAt(spot), target);
    return sight.units + sight.count / 2;
  }

  private noteHops(hops: readonly Hop[]): void {
    for (const { from, to, cost } of hops) {
      this.leastHopRate = Math.min(this.leastHopRate, cost / this.axes.distance(from, to));
      this.dearestHop = Math.max(this.dearestHop, cost);
    }
  }
}
