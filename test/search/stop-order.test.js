import t from 'tap';
import { UNMETERED } from '#src/base/meter.js';
import { orderStops } from '#src/search/stop-order.js';
import { RandomWorld } from '../support/random-world.js';

/** `points` are the start, the stops and the goal. Going east costs `uphill` more for each unit. */
function tour(points, uphill = 0) {
  const leg = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) + uphill * Math.max(b.x - a.x, 0);
  const [start, stops, goal] = [points[0], points.slice(1, -1), points.at(-1)];
  const row = (from) => stops.map((to) => leg(from, to));
  const costs = {
    headings: 1,
    fromStart: row(start),
    between: stops.map(row),
    toGoal: stops.map((from) => leg(from, goal)),
  };
  const costOf = (order) => {
    const way = [start, ...order.map((index) => stops[index]), goal];
    return way.slice(1).reduce((sum, to, index) => sum + leg(way[index], to), 0);
  };
  return { order: orderStops(costs, UNMETERED), costOf, costs };
}

t.test('past twelve stops the order is within a few percent of the cheapest', async (t) => {
  const random = new RandomWorld(1);
  const ratios = Array.from({ length: 30 }, (_, run) => {
    const points = Array.from({ length: 14 }, () => ({ x: random.random(), y: random.random() }));
    const exact = tour(points, run % 2);
    // A thirteenth stop on top of another changes the method but not the cheapest cost.
    const good = tour(points.toSpliced(1, 0, points[1]), run % 2);
    return good.costOf(good.order) / exact.costOf(exact.order);
  });
  t.ok(Math.min(...ratios) > 1 - 1e-9, 'nothing beats the exact order');
  t.ok(ratios.reduce((sum, ratio) => sum + ratio) / ratios.length < 1.02);
});

t.test('500 shuffled stops on a circle are put in its order', async (t) => {
  const onCircle = (step) => ({ x: Math.cos((step * Math.PI) / 251), y: Math.sin((step * Math.PI) / 251) });
  const steps = Array.from({ length: 500 }, (_, index) => ((index * 137) % 500) + 1);
  const { order } = tour([0, ...steps, 501].map(onCircle));
  t.ok(order.every((stop, place) => steps[stop] === place + 1));
});

t.test('there is no order when two stops do not reach each other', async (t) => {
  for (const count of [5, 20]) {
    const { costs } = tour(Array.from({ length: count + 2 }, (_, x) => ({ x, y: 0 })));

    for (const stop of [1, 3]) costs.between[stop].fill(Infinity);
    t.equal(orderStops(costs, UNMETERED), undefined);
  }
});
