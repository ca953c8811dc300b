import type { Meter } from '../base/meter.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Surface } from '../movement/surface.js';
import { findDetour } from './detour/find-detour.js';
import { type Patch, patchFor } from './detour/patch.js';
import { unpackIndex } from './index-format.js';
import { Hierarchy } from './query/hierarchy.js';
import { costMatrix } from './query/matrix.js';
import { meet } from './query/meeting.js';
import { Trail } from './query/trail.js';
import { walkCheapest } from './query/walk-cheapest.js';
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
    const { hierarchy } = this;
    const trail = new Trail(hierarchy.axes, hierarchy.surface, from, meter);
    const cost = walkCheapest(hierarchy, trail, from, to, meter);
    return cost === Infinity ? undefined : trail.asRoute(cost);
  }

  costs(sources: readonly number[], targets: readonly number[], meter: Meter): Float64Array {
    return costMatrix(this.hierarchy, sources, targets, meter);
  }

  detour(narrowed: Surface, from: number, to: number, meter: Meter): CellRoute | undefined | 'unaided' {
    const patch = this.patches.get(narrowed) ?? patchFor(this.hierarchy, narrowed, meter);
    this.patches.set(narrowed, patch);
    return patch === 'too large' ? 'unaided' : findDetour(patch, from, to, meter);
  }
}
