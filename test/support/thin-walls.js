import fc from 'fast-check';

export const SIDE = 24;

const hundredths = fc.integer({ min: 100, max: 100 * SIDE - 100 }).map((whole) => whole / 100);
const coordinate = fc.oneof(hundredths, hundredths.map(Math.round));

/** Seeded walls, as [x1, y1, x2, y2], that often start, end or run on the borders of cells. */
export function randomWalls(count) {
  const upright = fc
    .tuple(coordinate, coordinate, coordinate, fc.boolean())
    .map(([a, b, c, flat]) => (flat ? [a, b, c, b] : [a, b, a, c]));
  const walls = fc.oneof(fc.tuple(coordinate, coordinate, coordinate, coordinate), upright);
  return fc.sample(
    walls.filter(([x1, y1, x2, y2]) => x1 !== x2 || y1 !== y2),
    { seed: 1, numRuns: count },
  );
}

/** The cells of `rows` that are open though a wall passes through them, or closed though it is `slack` away. */
export function misdrawn(rows, [x1, y1, x2, y2], slack) {
  const cellsWithin = (reach) => {
    const cells = new Set();
    for (let share = 0; share <= 1; share += 2 ** -11) {
      const [x, y] = [x1 + share * (x2 - x1), y1 + share * (y2 - y1)];
      for (let row = Math.floor(y - reach); row <= Math.floor(y + reach); row++) {
        for (let column = Math.floor(x - reach); column <= Math.floor(x + reach); column++)
          cells.add(row * SIDE + column);
      }
    }
    return cells;
  };
  const [entered, near] = [cellsWithin(-0.015), cellsWithin(slack)];
  return [...rows.join('')].flatMap((symbol, cell) =>
    (symbol === '#' ? !near.has(cell) : entered.has(cell)) ? `${symbol} at cell ${cell} by ${[x1, y1, x2, y2]}` : [],
  );
}
