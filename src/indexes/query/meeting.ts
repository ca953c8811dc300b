import type { Meter } from '../../base/meter.js';
import { NO_NODE, type NodeCosts } from '../graph/node-costs.js';
import type { Hierarchy, UpwardGraph } from './hierarchy.js';
import { Meeting, searches, type UpwardSearch } from './upward-search.js';

const UNITS_BETWEEN_REPORTS = 512;

const meeting = new Meeting();

/** Where the ends of a cheapest route meet, or `NO_NODE` for a route that passes none. It holds until the next query. */
export function meet(hierarchy: Hierarchy, from: number, to: number, meter: Meter): Meeting {
  meeting.cost = hierarchy.plainCost(from, to);
  meeting.node = NO_NODE;
  if (meeting.cost < Infinity && hierarchy.surface.costAt(to) === hierarchy.leastRate) return meeting;
  const [start, goal] = searches.withRoom(hierarchy.nodeCount, meter);
  start.begin(hierarchy, hierarchy.forward, from, goal, meeting);
  goal.begin(hierarchy, hierarchy.backward, to, start, meeting);
  start.enter(from, hierarchy.isInTheOpen(to), meter);
  goal.enter(to, hierarchy.isInTheOpen(from), meter);
  takeTurns(start, goal, meter);
  return meeting;
}

/** The costs between a cell and every node and hub above it. They hold until the next query. */
export function searchUpward(hierarchy: Hierarchy, upward: UpwardGraph, cell: number, meter: Meter): NodeCosts {
  meeting.cost = Infinity;
  const [search, nobody] = searches.withRoom(hierarchy.nodeCount, meter);
  nobody.begin(hierarchy, upward, cell, search, meeting);
  search.begin(hierarchy, upward, cell, nobody, meeting);
  search.enter(cell, false, meter);
  takeTurns(search, nobody, meter);
  meter.spend(search.count / 2);
  return search;
}

function takeTurns(one: UpwardSearch, other: UpwardSearch, meter: Meter): void {
  while (one.isPromising || other.isPromising) {
    let work = 0;
    while (work < UNITS_BETWEEN_REPORTS && (one.isPromising || other.isPromising)) {
      if (one.isPromising) work += one.step();
      if (other.isPromising) work += other.step();
    }
    meter.spend(work);
  }
}
