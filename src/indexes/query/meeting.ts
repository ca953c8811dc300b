import type { Meter } from '../../base/meter.js';
import { NO_NODE, type NodeCosts } from '../graph/node-costs.js';
import type { Hierarchy, UpwardGraph } from './hierarchy.js';
import { Meeting, searches, type UpwardSearch } from './upward-search.js';

const UNITS_BETWEEN_REPORTS = 512;

const meeting = new Meeting();

/** Where the ends of a cheapest route meet, or `NO_NODE` for a route that passes none. It holds until the next query. */
export function meet<End>(hierarchy: Hierarchy<End>, from: End, to: End, meter: Meter): Meeting {
  meeting.cost = hierarchy.plainCost(from, to, meter);
  meeting.node = NO_NODE;
  if (meeting.cost < Infinity && hierarchy.isPlainBest(to)) return meeting;
  const [start, goal] = searches.withRoom(hierarchy.nodeCount, meter);
  start.begin(hierarchy, hierarchy.forward, from, goal, meeting);
  goal.begin(hierarchy, hierarchy.backward, to, start, meeting);
  hierarchy.look(from, to, start, meter);
  hierarchy.look(to, from, goal, meter);
  takeTurns(start, goal, meter);
  return meeting;
}

/**
 * The costs between an end and every node and hub above it, less those that cannot matter to a route whose other end
 * is `other`. They hold until the next query.
 */
export function searchUpward<End>(
  hierarchy: Hierarchy<End>,
  upward: UpwardGraph,
  end: End,
  meter: Meter,
  other?: End,
): NodeCosts {
  meeting.cost = Infinity;
  const [search, nobody] = searches.withRoom(hierarchy.nodeCount, meter);
  nobody.begin(hierarchy, upward, end, search, meeting);
  search.begin(hierarchy, upward, end, nobody, meeting);
  hierarchy.look(end, other, search, meter);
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
