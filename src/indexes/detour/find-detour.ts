import type { Meter } from '../../base/meter.js';
import { type CellRoute, COST_TOLERANCE } from '../../movement/cell-route.js';
import { ALL_BEARINGS } from '../corners/turns.js';
import { HOP, IN_SIGHT, ROUNDING } from '../graph/arcs.js';
import { NO_NODE, NodeCosts } from '../graph/node-costs.js';
import { TautSearch } from '../graph/taut-search.js';
import { Scratch } from '../query/scratch.js';
import { Trail } from '../query/trail.js';
import { walkCheapest } from '../query/walk-cheapest.js';
import { Estimates } from './estimates.js';
import type { Patch } from './patch.js';

/** Among equally cheap routes, the one nearest the goal goes on first. This is far inside the tolerance for costs. */
const TIE_BREAK = 1 + 1e-11;

const RUNS_PER_UNIT = 4;
const UNITS_PER_NODE = 8;

/** Finding the regions of this many cells takes about as long as expanding one node. */
const CELLS_PER_NODE = 256;

const searches = new Scratch(TautSearch.BYTES_PER_NODE + NodeCosts.BYTES_PER_NODE, (room) => ({
  search: new TautSearch(room),
  memo: new NodeCosts(room),
}));

/** A* over the patched corner graph. It strays only where the change matters, and once past it, asks the index. */
export function findDetour(patch: Patch, from: number, to: number, meter: Meter): CellRoute | undefined {
  return patch.isKnownToPart(from, to) ? undefined : new Detour(patch, from, to, meter).find();
}

class Detour {
  /** Its costs are A*'s F: the cost so far and the estimate. */
  private readonly search: TautSearch;
  private readonly estimates: Estimates;

  constructor(
    private readonly patch: Patch,
    private readonly from: number,
    private readonly to: number,
    private readonly meter: Meter,
  ) {
    const { search, memo } = searches.withRoom(patch.nodeCount, meter);
    this.search = search;
    this.estimates = new Estimates(patch, to, memo, meter);
  }

  find(): CellRoute | undefined {
    const { patch, search, from, to } = this;
    const lastLegs = this.legsFrom(to);
    search.clear();
    for (const [node, cost] of this.legsFrom(from)) this.offer(node, cost, ALL_BEARINGS, NO_NODE, IN_SIGHT);

    let best = patch.sight.plainDistance(from, to) * patch.surface.costAt(to);
    let last = NO_NODE;
    let patience = Math.ceil(patch.surface.lattice.size / CELLS_PER_NODE);
    for (let node = search.settle(); node !== NO_NODE && search.costs[node] < best; node = search.settle()) {
      const soFar = search.costs[node] - TIE_BREAK * this.estimates.at(node);
      const cost = soFar + (lastLegs.get(node) ?? Infinity);
      if (cost < best) [best, last] = [cost, node];
      else if (this.isPastTheChange(node)) return this.routeBy(node, 'by the index');
      this.expand(node, soFar);
      if (--patience === 0 && this.isCutOff()) return undefined;
    }
    return best === Infinity ? undefined : this.routeBy(last, 'in sight');
  }

  /** Whether the index's own route from a node to the goal is too cheap to come near the change. */
  private isPastTheChange(node: number): boolean {
    const { patch } = this;
    return patch.leastCostThrough(patch.cellOf(node), this.to) > this.estimates.at(node) * (1 + COST_TOLERANCE);
  }

  /** A door that seals off the goal would have the search go over the whole graph. The regions tell sooner. */
  private isCutOff(): boolean {
    this.patch.learnRegions(this.meter);
    return this.patch.isKnownToPart(this.from, this.to);
  }

  /** The nodes by which a route may leave or reach this end, and what that costs. */
  private legsFrom(end: number): Map<number, number> {
    const { patch } = this;
    const { sight } = patch;
    const spot = patch.hierarchy.axes.spotOf(end);
    if (patch.nodeAt(spot) !== NO_NODE) return new Map([[patch.nodeAt(spot), 0]]);
    sight.look(spot);
    const cost = patch.surface.costAt(end);
    const legs = new Map<number, number>();
    for (let seen = 0; seen < sight.count; seen++) {
      legs.set(patch.nodeAt(sight.spots[seen]), sight.distances[seen] * cost);
    }
    return legs;
  }

  private expand(node: number, soFar: number): void {
    const { patch } = this;
    const { sight, surface } = patch;
    const { axes } = patch.hierarchy;
    const cell = patch.cellOf(node);
    sight.look(axes.spotOf(cell), this.search.onward[node]);
    this.meter.spend(UNITS_PER_NODE + 2 * sight.count + sight.effort / RUNS_PER_UNIT);
    for (let seen = 0; seen < sight.count; seen++) {
      const head = patch.nodeAt(sight.spots[seen]);
      const cost = soFar + sight.distances[seen] * surface.costAt(patch.cellOf(head));
      const onward = patch.onwardBearings(head, sight.spots[seen], axes.reverse(sight.bearings[seen]));
      this.offer(head, cost, onward, node, IN_SIGHT);
    }
    for (const hop of surface.hopsFrom(cell)) {
      this.offer(patch.nodeAt(axes.spotOf(hop.to)), soFar + hop.cost, ALL_BEARINGS, node, HOP);
    }
  }

  private offer(node: number, soFar: number, onward: number, parent: number, how: number): void {
    const cost = soFar + TIE_BREAK * this.estimates.at(node);
    if (cost * ROUNDING >= this.search.costs[node]) return;
    this.search.reach(node, cost, onward, parent);
    this.search.arcs[node] = how;
  }

  /** The cost is added up afresh, since the search's own has been through the estimates' rounding. */
  private routeBy(last: number, toGoal: 'in sight' | 'by the index'): CellRoute {
    const { patch, search } = this;
    const { axes } = patch.hierarchy;
    const stops = toGoal === 'in sight' ? [{ cell: this.to, how: IN_SIGHT }] : [];
    for (let node = last; node !== NO_NODE; node = search.parents[node])
      stops.push({ cell: patch.cellOf(node), how: search.arcs[node] });
    const trail = new Trail(axes, patch.surface, this.from, this.meter);
    let cost = 0;
    let previous = this.from;
    for (const { cell, how } of stops.reverse()) {
      cost +=
        how === HOP
          ? trail.hopTo(axes.qOf(cell), axes.rOf(cell))
          : axes.distance(previous, cell) * patch.surface.costAt(cell);
      trail.walkToCell(cell);
      previous = cell;
    }
    if (toGoal === 'by the index') cost += walkCheapest(patch.hierarchy, trail, previous, this.to, this.meter);
    return trail.asRoute(cost);
  }
}
