import type { Meter } from '../../base/meter.js';
import type { Axes, Spoke } from '../corners/axes.js';
import { AT_NODE, byteOf, RunLayout } from '../corners/runs.js';
import { hasSpot, type SpotSet } from '../corners/spot-set.js';

const SPOTS_PER_UNIT = 16;

/** `spokesBySpot` has a bit for each spoke along which a move may leave the spot. */
export function measureRuns(axes: Axes, spokesBySpot: Uint8Array, nodes: SpotSet, meter: Meter): Uint8Array {
  const layout = new RunLayout(axes);
  const runs = new Uint8Array(layout.size);
  const runsBySpot = new Uint16Array(axes.size);
  for (const spoke of axes.spokes) {
    meter.spend(axes.size / SPOTS_PER_UNIT);
    measureAlong(spoke, spokesBySpot, nodes, runsBySpot);
    store(
      runsBySpot,
      runs.subarray(layout.placeOf(0, spoke)),
      layout.strides[spoke.number],
      layout.lineLengths[spoke.number],
    );
  }
  return runs;
}

/** A run is one move longer than the next spot's, so the pass goes against the spoke. */
function measureAlong({ number, offset }: Spoke, spokesBySpot: Uint8Array, nodes: SpotSet, runs: Uint16Array): void {
  const way = -Math.sign(offset);
  for (let spot = way > 0 ? 0 : runs.length - 1; spot >= 0 && spot < runs.length; spot += way) {
    if (((spokesBySpot[spot] >> number) & 1) === 0) runs[spot] = 0;
    else runs[spot] = hasSpot(nodes, spot + offset) ? AT_NODE : runs[spot + offset] + 2;
  }
}

/** A transposition, done in bands so that both arrays are read and written a cache line at a time. */
function store(runsBySpot: Uint16Array, table: Uint8Array, stride: number, lineLength: number): void {
  const band = 64;
  for (let first = 0; first < lineLength; first += band) {
    for (let line = 0; line < stride; line++) {
      const end = Math.min((first + band) * stride, runsBySpot.length);
      for (let spot = first * stride + line, place = line * lineLength + first; spot < end; spot += stride) {
        table[place++] = byteOf(runsBySpot[spot]);
      }
    }
  }
}
