import type { Meter } from '../../base/meter.js';
import { findArc, HOP, IN_SIGHT } from '../graph/arcs.js';
import { isFence, turnsBehind } from '../graph/hub-trees.js';
import { NO_NODE } from '../graph/node-costs.js';
import type { Hierarchy } from './hierarchy.js';
import { meet } from './meeting.js';
import type { Trail } from './trail.js';
import { searches } from './upward-search.js';

/** Leads a trail that stands at `from` along a cheapest route, and returns its cost; `Infinity` when there is none. */
export function walkCheapest(hierarchy: Hierarchy, trail: Trail, from: number, to: number, meter: Meter): number {
  const { cost, node } = meet(hierarchy, from, to, meter);
  if (cost === Infinity) return cost;
  const hasMeeting = node !== NO_NODE;
  if (hasMeeting) {
    const [start, goal] = searches.withRoom(hierarchy.nodeCount, meter);
    const top = start.traceWay(node);
    trail.walkToCell(hierarchy.cellOf(start.way[0]));
    followWay(hierarchy, trail, start.way, 0, top);
    followWay(hierarchy, trail, goal.way, goal.traceWay(node), 0);
  }
  // A way that meets no node has been checked in direction order only, and its other order may be blocked.
  trail.walkToCell(to, hasMeeting);
  return cost;
}

function followWay(hierarchy: Hierarchy, trail: Trail, way: Int32Array, first: number, last: number): void {
  const step = first < last ? 1 : -1;
  for (let at = first; at !== last; at += 2 * step) {
    const middle = way[at + step];
    if (isFence(middle)) {
      const turns = turnsBehind(middle);
      if (turns > 0) trail.turnAtEach(way, at + 2 * step, step, turns);
      at += Math.imul(turns + 1, step);
      trail.walkToCell(hierarchy.cellOf(way[at + 2 * step]));
    } else followArc(hierarchy, trail, way[at], middle, way[at + 2 * step]);
  }
}

/** A shortcut's two halves are the arcs that its middle node kept. */
function followArc(hierarchy: Hierarchy, trail: Trail, tail: number, middle: number, head: number): void {
  if (middle === IN_SIGHT) trail.walkTo(hierarchy.qOf(head), hierarchy.rOf(head));
  else if (middle === HOP) trail.hopTo(hierarchy.qOf(head), hierarchy.rOf(head));
  else {
    const into = hierarchy.backward.arcs;
    const outOf = hierarchy.forward.arcs;
    followArc(hierarchy, trail, tail, into.middles[findArc(into, middle, tail)], middle);
    followArc(hierarchy, trail, middle, outOf.middles[findArc(outOf, middle, head)], head);
  }
}
