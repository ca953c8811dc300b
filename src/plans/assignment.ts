import { munkres } from 'munkres';
import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';

export type Pair = [row: number, column: number];

/** As many pairs of a row and a column as can be made, at the least total of their costs. `Infinity` bars a pair. */
export function assign(costs: readonly Float64Array[], meter: Meter): Pair[] {
  const width = costs[0]?.length ?? 0;
  // The library reads a tall matrix by columns, which `metered` would make slow.
  if (costs.length > width) {
    const columns = Array.from({ length: width }, (_, column) => Float64Array.from(costs, (row) => row[column]));
    return assign(columns, meter).map(([column, row]) => [row, column]);
  }
  // A barred pair is given a cost above that of any whole assignment, so that as few as possible are made.
  const dearest = (row: Float64Array): number =>
    row.reduce((most, cost) => (cost < Infinity && cost > most ? cost : most), 0);
  const barred = costs.reduce((sum, row) => sum + dearest(row), 1);
  const finite = costs.map((row) => row.map((cost) => Math.min(cost, barred)));
  return munkres(metered(finite, meter)).filter(([row, column]) => costs[row][column] < Infinity);
}

/** The library takes cubic time and has no way to be stopped, but it looks a row up before each pass along one. */
function metered(rows: readonly Float64Array[], meter: Meter): readonly Float64Array[] {
  return new Proxy(rows, {
    get(target, key) {
      meter.spend(1 + (target[0]?.length ?? 0) / CELLS_PER_UNIT);
      return Reflect.get(target, key);
    },
  });
}
