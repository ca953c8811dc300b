import t from 'tap';
import { roundCosts } from '#src/import/round-costs.js';

const errorOf = (costs, round) => Math.max(...costs.map((cost) => Math.abs(round(cost) - cost) / cost));

/** Tries every way to cut sorted costs into runs, of which one may go to the free level, 1. */
function leastError(costs, room) {
  if (costs.length === 0) return 0;
  const [low] = costs;
  const errors = costs.flatMap((high, last) => {
    const rest = costs.slice(last + 1);
    const free = Math.max(Math.abs(1 - low) / low, Math.abs(1 - high) / high, leastError(rest, room));
    return room === 0 ? [free] : [free, Math.max((high - low) / (high + low), leastError(rest, room - 1))];
  });
  return Math.min(...errors);
}

t.test('costs that fit are left as they are', async (t) => {
  const costs = [2.5, 1, 0, -1, Number.NaN, Infinity, 2.5, 1 / 3];
  const { round, warnings } = roundCosts(costs, 2);
  t.same({ costs: costs.map(round), warnings }, { costs, warnings: [] });
});

t.test('more costs than fit get the least worst error, which the warning gives', async (t) => {
  let seed = 7;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  for (let trial = 0; trial < 60; trial++) {
    const room = 1 + (trial % 4);
    const costs = Array.from({ length: 8 }, () => 10 ** ((random() - 0.3) * (1 + (trial % 3))));
    const { round, warnings } = roundCosts([...costs, 1, 0], room);
    const error = errorOf(costs, round);
    const sorted = costs.toSorted((one, other) => one - other);
    const percent = Number(/([\d.]+)%/.exec(warnings[0].message)[1]);
    t.same(
      {
        fits: new Set([1, ...costs.map(round)]).size <= room + 1,
        isLeast: error <= leastError(sorted, room) * 1.0011,
        isTold: Math.abs(percent / 100 - error) <= error / 100,
        kept: [round(1), round(0)],
      },
      { fits: true, isLeast: true, isTold: true, kept: [1, 0] },
    );
  }
});
