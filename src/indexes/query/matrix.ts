import type { Meter } from '../../base/meter.js';
import type { NodeCosts } from '../graph/node-costs.js';
import type { Hierarchy } from './hierarchy.js';
import { ascend } from './meeting.js';

const MEETINGS_PER_UNIT = 48;
const PAIRS_PER_UNIT = 4;

/** The targets that reach a node, and what each costs from there. */
interface Bucket {
  readonly targets: number[];
  readonly costs: number[];
}

/**
 * The cost from each source to each target, with one ascent for each cell and none for a pair: targets leave their
 * costs at the nodes that they reach, where sources find them (Knopp, Sanders, Schultes, Schulz and Wagner,
 * "Computing Many-to-Many Shortest Paths Using Highway Hierarchies", 2007).
 */
export function costMatrix(
  hierarchy: Hierarchy,
  sources: readonly number[],
  targets: readonly number[],
  meter: Meter,
): Float64Array {
  meter.spend((sources.length * targets.length) / PAIRS_PER_UNIT);
  const buckets = new Map<number, Bucket>();
  for (const [target, cell] of targets.entries())
    leaveCosts(ascend(hierarchy, hierarchy.backward, cell, meter), target, buckets);

  const matrix = new Float64Array(sources.length * targets.length);
  for (const [source, cell] of sources.entries()) {
    const row = matrix.subarray(source * targets.length, (source + 1) * targets.length);
    for (let target = 0; target < row.length; target++) row[target] = hierarchy.plainCost(cell, targets[target]);
    meter.spend(findCosts(ascend(hierarchy, hierarchy.forward, cell, meter), buckets, row) / MEETINGS_PER_UNIT);
  }
  return matrix;
}

function leaveCosts(above: NodeCosts, target: number, buckets: Map<number, Bucket>): void {
  for (let index = 0; index < above.count; index++) {
    const node = above.reached[index];
    const bucket = buckets.get(node);
    bucket?.targets.push(target);
    bucket?.costs.push(above.costs[node]);
    if (bucket === undefined) buckets.set(node, { targets: [target], costs: [above.costs[node]] });
  }
}

/** Lowers each cost in the row to the cheapest meeting, and returns how many there were. */
function findCosts(above: NodeCosts, buckets: ReadonlyMap<number, Bucket>, row: Float64Array): number {
  let meetings = 0;
  for (let index = 0; index < above.count; index++) {
    const bucket = buckets.get(above.reached[index]);
    if (bucket === undefined) continue;
    const { targets, costs } = bucket;
    const soFar = above.costs[above.reached[index]];
    for (let slot = 0; slot < targets.length; slot++) {
      if (soFar + costs[slot] < row[targets[slot]]) row[targets[slot]] = soFar + costs[slot];
    }
    meetings += targets.length;
  }
  return meetings;
}
