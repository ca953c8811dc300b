import type { Meter } from '../../base/meter.js';
import { isFence, turnsBehind } from '../graph/hub-trees.js';
import { NO_NODE } from '../graph/node-costs.js';
import type { CellHierarchy } from './cell-hierarchy.js';
import type { Walker } from './hierarchy.js';
import { meet } from './meeting.js';
import type { Trail } from './trail.js';
import { searches } from './upward-search.js';

/** Leads a trail that stands at `from` along a cheapest route, and returns its cost; `Infinity` when there is none. */
export function walkCheapest(hierarchy: CellHierarchy, trail: Trail, from: number, to: number, meter: Meter): number {
  const { cost, node } = meet(hierarchy, from, to, meter);
  if (cost === Infinity) return cost;
  const hasMeeting = node !== NO_NODE;
  if (hasMeeting) {
    const [start, goal] = searches.withRoom(hierarchy.nodeCount, meter);
    const top = start.traceWay(node);
    trail.walkToCell(hierarchy.cells[start.way[0]]);
    const walker = new CellWalker(hierarchy, trail);
    walker.follow(start.way, 0, top);
    walker.follow(goal.way, goal.traceWay(node), 0);
  }
  // A way that meets no node has been checked in direction order only, and its other order may be blocked.
  trail.walkToCell(to, hasMeeting);
  return cost;
}

class CellWalker implements Walker {
  constructor(
    private readonly hierarchy: CellHierarchy,
    private readonly trail: Trail,
  ) {}

  follow(way: Int32Array, first: number, last: number): void {
    const { hierarchy, trail } = this;
    const step = first < last ? 1 : -1;
    for (let at = first; at !== last; at += 2 * step) {
      const middle = way[at + step];
      if (isFence(middle)) {
        const turns = turnsBehind(middle);
        if (turns > 0) trail.turnAtEach(way, at + 2 * step, step, turns);
        at += Math.imul(turns + 1, step);
        trail.walkToCell(hierarchy.cells[way[at + 2 * step]]);
      } else hierarchy.followArc(way[at], middle, way[at + 2 * step], this);
    }
  }

  walkTo(node: number): void {
    this.trail.walkTo(this.hierarchy.qOf(node), this.hierarchy.rOf(node));
  }

  hopTo(node: number): void {
    this.trail.hopTo(this.hierarchy.qOf(node), this.hierarchy.rOf(node));
  }
}
