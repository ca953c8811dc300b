import type { Meter } from '../../base/meter.js';
import type { Axes, Direction } from '../subgoals/axes.js';
import { AT_NODE, byteOf, RunLayout } from '../subgoals/runs.js';
import { hasSpot, type SpotSet } from '../subgoals/spot-set.js';

export const SPOTS_PER_UNIT = 16;

/** All that decides how far a run goes. */
export interface Spots {
  /** By spot: a bit for each direction along which a move may leave it. */
  readonly directions: Uint8Array;
  readonly nodes: SpotSet;
}

export function measureRuns(axes: Axes, spots: Spots, meter: Meter): Uint8Array {
  const layout = new RunLayout(axes);
  const tables = new Uint8Array(layout.size);
  const runs = new Uint16Array(axes.size);
  const bytes = new Uint8Array(axes.size);
  for (const direction of axes.directions) {
    meter.spend(axes.size / SPOTS_PER_UNIT);
    measureAlong(direction, spots, runs);
    for (let spot = 0; spot < runs.length; spot++) bytes[spot] = byteOf(runs[spot]);
    layout.store(bytes, direction, tables);
  }
  return tables;
}

/** Gives each spot its exact run. That is one move longer than the next spot's, so the pass goes against the direction. */
export function measureAlong({ number, offset }: Direction, { directions, nodes }: Spots, runs: Uint16Array): void {
  const way = -Math.sign(offset);
  for (let spot = way > 0 ? 0 : runs.length - 1; spot >= 0 && spot < runs.length; spot += way) {
    if (((directions[spot] >> number) & 1) === 0) runs[spot] = 0;
    else runs[spot] = hasSpot(nodes, spot + offset) ? AT_NODE : runs[spot + offset] + 2;
  }
}
