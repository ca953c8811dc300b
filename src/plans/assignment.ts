import { munkres } from 'munkres';

/** As many pairs of a row and a column as can be made, at the least total of their costs. `Infinity` bars a pair. */
export function assign(costs: readonly Float64Array[]): [row: number, column: number][] {
  // A barred pair is given a cost above that of any whole assignment, so that as few as possible are made.
  const dearest = (row: Float64Array): number =>
    row.reduce((most, cost) => (cost < Infinity && cost > most ? cost : most), 0);
  const barred = costs.reduce((sum, row) => sum + dearest(row), 1);
  const pairs = munkres(costs.map((row) => row.map((cost) => Math.min(cost, barred))));
  return pairs.filter(([row, column]) => costs[row][column] < Infinity);
}
