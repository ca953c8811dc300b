import type { Meter } from '../../base/meter.js';
import type { NodeCosts } from '../graph/node-costs.js';
import type { Hierarchy, UpwardGraph } from './hierarchy.js';
import { searchUpward } from './meeting.js';

const MEETINGS_PER_UNIT = 48;
const PAIRS_PER_UNIT = 4;
const BYTES_PER_SLOT = 16;

/** The sources or the targets. `stride` is how far apart in the matrix the entries of neighbouring ends are. */
interface Side<End> {
  readonly ends: readonly End[];
  readonly upward: UpwardGraph;
  readonly stride: number;
}

/** The ends of one side that reach a node, by their offsets in the matrix, and what that costs each. */
interface Bucket {
  readonly offsets: number[];
  readonly costs: number[];
}

/**
 * The cost from each source to each target, with one search for each end and none for a pair: the fewer leave their
 * costs at the nodes that they reach, where the others find them (Knopp, Sanders, Schultes, Schulz and Wagner,
 * "Computing Many-to-Many Shortest Paths Using Highway Hierarchies", 2007).
 */
export function costMatrix<End>(
  hierarchy: Hierarchy<End>,
  sources: readonly End[],
  targets: readonly End[],
  meter: Meter,
): Float64Array {
  meter.spend((sources.length * targets.length) / PAIRS_PER_UNIT);
  const matrix = new Float64Array(sources.length * targets.length);
  let entry = 0;
  for (const from of sources) for (const to of targets) matrix[entry++] = hierarchy.plainCost(from, to, meter);

  const rows = { ends: sources, upward: hierarchy.forward, stride: targets.length };
  const columns = { ends: targets, upward: hierarchy.backward, stride: 1 };
  const [fewer, others] = sources.length < targets.length ? [rows, columns] : [columns, rows];
  const buckets = bucketsOf(hierarchy, fewer, meter);
  for (const [place, end] of others.ends.entries()) {
    const above = searchUpward(hierarchy, others.upward, end, meter);
    meter.spend(findCosts(above, buckets, matrix, place * others.stride) / MEETINGS_PER_UNIT);
  }
  return matrix;
}

function bucketsOf<End>(
  hierarchy: Hierarchy<End>,
  { ends, upward, stride }: Side<End>,
  meter: Meter,
): Map<number, Bucket> {
  const buckets = new Map<number, Bucket>();
  let slots = 0;
  for (const [place, end] of ends.entries()) {
    const above = searchUpward(hierarchy, upward, end, meter);
    slots += above.count;
    meter.reserve(slots * BYTES_PER_SLOT);
    leaveCosts(above, place * stride, buckets);
  }
  return buckets;
}

function leaveCosts(above: NodeCosts, offset: number, buckets: Map<number, Bucket>): void {
  for (let index = 0; index < above.count; index++) {
    const node = above.reached[index];
    const bucket = buckets.get(node);
    bucket?.offsets.push(offset);
    bucket?.costs.push(above.costs[node]);
    if (bucket === undefined) buckets.set(node, { offsets: [offset], costs: [above.costs[node]] });
  }
}

/** Lowers each cost in the row or column that starts at `first` to the cheapest meeting. Returns how many there were. */
function findCosts(above: NodeCosts, buckets: Map<number, Bucket>, matrix: Float64Array, first: number): number {
  let meetings = 0;
  for (let index = 0; index < above.count; index++) {
    const bucket = buckets.get(above.reached[index]);
    if (bucket === undefined) continue;
    const { offsets, costs } = bucket;
    const soFar = above.costs[above.reached[index]];
    for (let slot = 0; slot < offsets.length; slot++) {
      const entry = first + offsets[slot];
      if (soFar + costs[slot] < matrix[entry]) matrix[entry] = soFar + costs[slot];
    }
    meetings += offsets.length;
  }
  return meetings;
}
