import type { Meter } from '../base/meter.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Surface } from '../movement/surface.js';
import { findDetour } from './detour/find-detour.js';
import { type Patch, patchFor } from './detour/patch.js';
import { findArc, HOP, IN_SIGHT } from './graph/arcs.js';
import { isFence, turnsBehind } from './graph/hub-trees.js';
import { NO_NODE } from './graph/node-costs.js';
import { unpackIndex } from './index-format.js';
import { ascents } from './query/ascent.js';
import { Hierarchy } from './query/hierarchy.js';
import { costMatrix } from './query/matrix.js';
import { meet } from './query/meeting.js';
import { Trail } from './query/trail.js';
import type { RouteIndex } from './route-index.js';

/** Reads an index in place, on any thread. `surface` must be laid from the profile that it was built for. */
export function openIndex(buffer: SharedArrayBuffer, surface: Surface): RouteIndex {
  return new OpenIndex(new Hierarchy(unpackIndex(buffer), surface));
}

class OpenIndex implements RouteIndex {
  private readonly patches = new WeakMap<Surface, Patch | 'too large'>();

  constructor(private readonly hierarchy: Hierarchy) {}

  cost(from: number, to: number, meter: Meter): number {
    return meet(this.hierarchy, from, to, meter).cost;
  }

  route(from: number, to: number, meter: Meter): CellRoute | undefined {
    const { cost, node } = meet(this.hierarchy, from, to, meter);
    if (cost === Infinity) return undefined;
    const trail = new Trail(this.hierarchy.axes, this.hierarchy.surface, from, meter);
    if (node !== NO_NODE) this.crossSummit(trail, node, meter);
    trail.walkToCell(to);
    return trail.asRoute(cost);
  }

  costs(sources: readonly number[], targets: readonly number[], meter: Meter): Float64Array {
    return costMatrix(this.hierarchy, sources, targets, meter);
  }

  detour(narrowed: Surface, from: number, to: number, meter: Meter): CellRoute | undefined | 'unaided' {
    const patch = this.patches.get(narrowed) ?? patchFor(this.hierarchy, narrowed, meter);
    this.patches.set(narrowed, patch);
    return patch === 'too large' ? 'unaided' : findDetour(patch, from, to, meter);
  }

  private crossSummit(trail: Trail, node: number, meter: Meter): void {
    const [start, goal] = ascents.withRoom(this.hierarchy.nodeCount, meter);
    const top = start.traceWay(node);
    trail.walkToCell(this.hierarchy.cellOf(start.way[0]));
    this.followWay(trail, start.way, 0, top);
    this.followWay(trail, goal.way, goal.traceWay(node), 0);
  }

  private followWay(trail: Trail, way: Int32Array, first: number, last: number): void {
    const step = first < last ? 1 : -1;
    for (let at = first; at !== last; at += 2 * step) {
      const middle = way[at + step];
      if (isFence(middle)) {
        const turns = turnsBehind(middle);
        if (turns > 0) trail.turnAtEach(way, at + 2 * step, step, turns);
        at += Math.imul(turns + 1, step);
        trail.walkToCell(this.hierarchy.cellOf(way[at + 2 * step]));
      } else this.follow(trail, way[at], middle, way[at + 2 * step]);
    }
  }

  /** A shortcut's two halves are the arcs that its middle node kept. */
  private follow(trail: Trail, tail: number, middle: number, head: number): void {
    const { hierarchy } = this;
    if (middle === IN_SIGHT) trail.walkTo(hierarchy.qOf(head), hierarchy.rOf(head));
    else if (middle === HOP) trail.hopTo(hierarchy.qOf(head), hierarchy.rOf(head));
    else {
      const into = hierarchy.backward.arcs;
      const outOf = hierarchy.forward.arcs;
      this.follow(trail, tail, into.middles[findArc(into, middle, tail)], middle);
      this.follow(trail, middle, outOf.middles[findArc(outOf, middle, head)], head);
    }
  }
}
