import t from 'tap';
import { Cache } from '#src/base/cache.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { Gauge, limitedTo, UNMETERED } from '#src/base/meter.js';
import { askSite } from '#src/sites/ask-site.js';
import { buildingOf, cacheSite, Site } from '#src/sites/site.js';
import { Asker } from '../support/asking.js';
import { rect } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';

const STOPPED = new Error('stopped');
const on = (map, x = 0, y = 0) => ({ map, x, y });
const listOf = (length, make) => Array.from({ length }, (_, at) => make(at));
const siteOf = (maps, connectors) => new Site({ id: 'site', revision: 1, maps, connectors });
const connector = (stops, perStop = 0) => ({ stops, cost: 0, perStop, oneWay: false, active: true });

/** Floors m0, m1 and so on, with one lift through them all. */
function tower(floors, lift = [0, 0]) {
  const cache = new Cache();
  const askers = floors.map((floor, at) => new Asker(floor, `m${at}`, cache));
  const [maps, ids] = [askers.map(({ map }) => map), askers.map(({ map }) => map.id)];
  const site = cacheSite(cache, siteOf(ids, { lift: connector(ids.map((id) => on(id, ...lift))) }));
  const ask = (kind, request, meter = UNMETERED) =>
    askSite(buildingOf(site, maps), kind, request, { meter, limits: STANDARD_LIMITS, cache });
  return { cache, askers, ask, route: (request, meter) => ask('route', request, meter) };
}

t.test('names that are looked for on every map are paid for, and leave no long key in the cache', async (t) => {
  const names = listOf(200, (at) => `door.${1000 + at}`);
  const zones = names.map((name) => ({ name, shape: rect(1, 0), blocked: true, active: false, units: 'cells' }));
  const { cache, route } = tower([...listOf(19, () => drawnMap(['..'])), drawnMap(['..'], { zones })]);
  const ends = { from: on('m0'), to: on('m1') };
  const switched = { ...ends, zones: Object.fromEntries(names.map((name) => [name, true])) };
  const briefly = (request, units) => () => route(request, limitedTo(units, UNMETERED, STOPPED));
  t.equal(route(ends).cost, 0);
  t.doesNotThrow(briefly(ends, 500));
  t.throws(briefly({ ...ends, zones: { dor: true } }, 500), STOPPED, 'to list those that were meant');
  t.throws(briefly({ ...ends, within: 1, inSight: true, seeThrough: names }, 4000), STOPPED);
  t.throws(briefly(switched, 4000), STOPPED);

  t.equal(route(switched).cost, 0);
  t.throws(briefly(switched, 500), STOPPED, 'also once the tables are made');
  const keys = cache.keys().filter((key) => /^(network|stops) /.test(key));
  t.ok(keys.length > 20 && keys.every(({ length }) => length < 100));
});

t.test('the least fares look at each floor once, however many connectors lower its fare', async (t) => {
  const lifts = listOf(400, (at) => [`c${1000 + at}`, connector([on('a'), on('b')], 400 - at)]);
  const meter = new Gauge(UNMETERED);
  t.same([...siteOf(['a', 'b'], Object.fromEntries(lifts)).leastFaresTo(0, meter)], [0, 1]);
  t.ok(meter.spent > 0 && meter.spent <= 2 * lifts.length, `${meter.spent} units`);
});

t.test("a disc's walks to the stops are read off cached labels", async (t) => {
  const { cache, askers, route } = tower(listOf(2, () => drawnMap(['.....', '.....', '.....'])));
  for (const asker of askers)
    asker.ask('route', { from: { x: 0, y: 0 }, to: { x: 4, y: 2 }, moves: 'any', radius: 0.3 });
  for (const asker of askers) asker.index();
  t.equal(route({ from: on('m0', 3), to: on('m1', 0, 2), moves: 'any', radius: 0.3 }).cost, 5);
  t.equal(cache.keys().filter((key) => key.startsWith('labels of')).length, 2);
});

t.test('leaps over the steps of a slanting wall change no cost, be the lift in the open or on a step', async (t) => {
  const isWall = (x, y) => Math.abs(x - 10) + Math.abs(y - 10) < 6 || x + 2 * y < 12;
  const rows = listOf(20, (y) => listOf(20, (x) => (isWall(x, y) ? '#' : '.')).join(''));
  const starts = listOf(134, (at) => on('m0', (3 * at) % 20, Math.floor((3 * at) / 20)));
  for (const lift of [
    [17, 4],
    [14, 7],
  ]) {
    const { askers, ask, route } = tower(
      listOf(2, () => drawnMap(rows, { moves: 8 })),
      lift,
    );
    // A route would not show it, as its walks are found anew once its rides are chosen.
    const costFrom = (from) => ask('matrix', { sources: [from], targets: [on('m1', 3, 17)] }).costs[0][0];
    const costs = () => starts.map((from) => costFrom(from)?.toFixed(9));
    const searched = costs();
    for (const asker of askers) asker.index([{}], { effortForLeaps: 0 });
    t.equal(route({ from: starts.at(-1), to: on('m1', 3, 17) }).algorithm, 'index');
    t.same(costs(), searched);
  }
});
