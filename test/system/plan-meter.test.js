import t from 'tap';
import { CELLS_PER_UNIT, doneWithin, Gauge, UNMETERED } from '#src/base/meter.js';
import { assign } from '#src/plans/assignment.js';
import { MoveGrid } from '#src/plans/discs/move-grid.js';
import { movesOf, NOBODY } from '#src/plans/discs/moves.js';
import { Traffic } from '#src/plans/discs/traffic.js';
import { Asker, PATIENT } from '../support/asking.js';
import { at } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';

const listOf = (length, itemAt) => Array.from({ length }, (_, index) => itemAt(index));
const open = (width, height) => Array(height).fill('.'.repeat(width));

/** The units that a first plan spends, and the most bytes that it reserves. */
function usageOf(rows, request) {
  const usage = { units: 0, bytes: 0 };
  const meter = {
    spend(units) {
      // The first spend only asks for a thread.
      if (units < Number.MAX_SAFE_INTEGER) usage.units += units;
    },
    reserve(bytes) {
      usage.bytes = Math.max(usage.bytes, bytes);
    },
  };
  const { status } = new Asker(drawnMap(rows)).ask('plan', { effortMs: 0, ...request }, { ...PATIENT, meter });
  if (status !== 'found') throw new Error(status);
  return usage;
}

t.test('sharing out goals can be stopped half way, whichever there are more of', async (t) => {
  for (const [rows, columns] of [
    [40, 50],
    [50, 40],
  ]) {
    const costs = listOf(rows, (row) => Float64Array.from({ length: columns }, (_, column) => row * column));
    const gauge = new Gauge(UNMETERED);
    const total = assign(costs, gauge).reduce((sum, [row, column]) => sum + costs[row][column], 0);
    // The first 40 of each, paired in opposite orders.
    t.equal(total, (40 * 39 * 38) / 6);
    t.ok(gauge.spent > (40 * 40) / 2, 'each pass along a row is counted');
    t.equal(
      doneWithin(gauge.spent / 2, UNMETERED, (meter) => assign(costs, meter)),
      undefined,
    );
  }
});

/** A path that is on (1, 0) at every other step. */
const shuttle = (length) => listOf(length, (t) => ({ x: 1, y: t % 2, t }));

t.test('filing the stays of a path that keeps coming back is counted as the square of their number', async (t) => {
  const unitsFor = (length) =>
    usageOf(open(3, 3), { agents: [{ from: at(0, 0), to: at(2, 0) }], reserved: [{ path: shuttle(length) }] }).units;
  t.ok(unitsFor(2001) > 10 * unitsFor(501));
});

t.test('so is finding the gaps between the visits of a disc', async (t) => {
  const rules = { size: { width: 3, height: 3 }, largestRadius: 0.2, noise: 0, instant: 1e-6, headway: 0 };
  const moves = new MoveGrid(rules.size, rules.largestRadius, UNMETERED);
  moves.add(movesOf(shuttle(200), 0.2, NOBODY));
  const gauge = new Gauge(UNMETERED);
  t.equal(new Traffic(rules, moves, gauge).safeIntervals(at(1, 0), 0.2).length, 2 * 100);
  t.ok(gauge.spent > (100 * 100) / CELLS_PER_UNIT);
});

t.test('the roadmaps of all sizes of disc count against the search memory together', async (t) => {
  const rows = open(25, 25).map((row, y) => (y === 12 ? '#'.repeat(22).padEnd(25, '.') : row));
  const bytesFor = (radiusOf) => {
    const agents = listOf(6, (index) => ({ from: at(2 * index, 9), to: at(2 * index, 15), radius: radiusOf(index) }));
    return usageOf(rows, { agents }).bytes;
  };
  t.ok(bytesFor((index) => 0.4 + index / 1000) > 2.5 * bytesFor(() => 0.4));
});
