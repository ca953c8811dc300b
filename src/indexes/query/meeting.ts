import type { Meter } from '../../base/meter.js';
import { NO_NODE, type NodeCosts } from '../graph/node-costs.js';
import { type Ascent, ascents, Summit } from './ascent.js';
import type { Hierarchy, Slope } from './hierarchy.js';

const UNITS_BETWEEN_REPORTS = 512;

const summit = new Summit();

/** Where the ends of a cheapest route meet, or `NO_NODE` for a route that passes none. It holds until the next query. */
export function meet(hierarchy: Hierarchy, from: number, to: number, meter: Meter): Summit {
  summit.cost = hierarchy.plainCost(from, to);
  summit.node = NO_NODE;
  if (summit.cost < Infinity && hierarchy.surface.costAt(to) === hierarchy.leastRate) return summit;
  const [start, goal] = ascents.withRoom(hierarchy.nodeCount, meter);
  start.begin(hierarchy, hierarchy.forward, from, goal, summit);
  goal.begin(hierarchy, hierarchy.backward, to, start, summit);
  start.enter(from, hierarchy.isInTheOpen(to), meter);
  goal.enter(to, hierarchy.isInTheOpen(from), meter);
  takeTurns(start, goal, meter);
  return summit;
}

/** The costs between a cell and every node and hub above it. They hold until the next query. */
export function ascend(hierarchy: Hierarchy, slope: Slope, cell: number, meter: Meter): NodeCosts {
  summit.cost = Infinity;
  const [ascent, nobody] = ascents.withRoom(hierarchy.nodeCount, meter);
  nobody.begin(hierarchy, slope, cell, ascent, summit);
  ascent.begin(hierarchy, slope, cell, nobody, summit);
  ascent.enter(cell, false, meter);
  takeTurns(ascent, nobody, meter);
  meter.spend(ascent.count / 2);
  return ascent;
}

function takeTurns(one: Ascent, other: Ascent, meter: Meter): void {
  while (one.isPromising || other.isPromising) {
    let work = 0;
    while (work < UNITS_BETWEEN_REPORTS && (one.isPromising || other.isPromising)) {
      if (one.isPromising) work += one.step();
      if (other.isPromising) work += other.step();
    }
    meter.spend(work);
  }
}
