import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import t from 'tap';
import { MetricsTally } from '#src/service/metrics/metrics-tally.js';
import { startApp, upload } from '../support/service.js';

function readingOf(count) {
  const registers = [new Registry()];
  new Counter({ name: 'count', help: '-', labelNames: ['of'], registers }).inc({ of: 'x' }, count);
  new Gauge({ name: 'level', help: '-', registers }).set(count);
  const times = new Histogram({ name: 'time', help: '-', buckets: [1], registers });
  for (let each = 0; each < count; each++) times.observe(0.5);
  return registers[0].getMetricsAsJSON();
}

const samplesIn = (text) => text.split('\n').filter((line) => /^\w/.test(line));

t.test('what a process counted outlives it, and its levels do not', async (t) => {
  const tally = new MetricsTally();
  tally.record('first', await readingOf(1));
  tally.record('second', await readingOf(20));
  tally.record('first', await readingOf(3));
  tally.retire('second');
  tally.record('third', await readingOf(100));
  t.same(samplesIn(await tally.text()), [
    'count{of="x"} 123',
    'time_bucket{le="1"} 123',
    'time_bucket{le="+Inf"} 123',
    'time_sum 61.5',
    'time_count 123',
    'level 103',
  ]);
});

t.test('every series is there from the start', async (t) => {
  const app = await startApp(t);
  const series = async () => (await app.inject('/metrics')).body.match(/^pathbake_\S+/gm);
  const atStart = await series();
  await upload(app, 'room', '...\n...\n', 'wait=index');
  const [from, to] = [0, 2].map((x) => ({ x, y: 0 }));
  for (const [method, path, payload] of [
    ['POST', '/route', { from, to }],
    ['POST', '/route', { from, to, algorithm: 'astar' }],
    ['POST', '/routes', { pairs: [{ from, to }] }],
    ['POST', '/nearest', { from, targets: [to] }],
    ['POST', '/nearest', { from, targets: [{ x: 9, y: 9 }] }],
    ['POST', '/matrix', { sources: [from], targets: [to] }],
    ['POST', '/reach', { from, maxCost: 1 }],
    ['POST', '/flow', { targets: [to] }],
    ['POST', '/check', { points: [from, to] }],
    ['POST', '/locate', { points: [from] }],
    ['GET', '/image'],
    ['PUT', '/zones/door', { shape: { type: 'cells', points: [to] }, blocked: true }],
    ['DELETE', '/zones/door'],
    ['DELETE', ''],
  ]) {
    const reply = await app.inject({ method, url: `/v1/maps/room${path}`, payload });
    t.ok(reply.statusCode < 300, `${method} ${path}`, { body: reply.body });
  }
  t.equal((await app.inject('/v1/maps/room')).statusCode, 404);
  t.same(await series(), atStart);
});
