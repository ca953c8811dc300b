// Kills the service at random moments during writes. For the long run: CRASHES=200 node test/system/crash.test.js
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import t from 'tap';
import { eventually } from '../support/eventually.js';
import { newFolder } from '../support/new-folder.js';
import { needsPostgres, startPostgres } from '../support/postgres.js';
import { cell, door, serve } from './running.js';

const CRASHES = Number(process.env.CRASHES ?? (process.env.CI ? 15 : 3));
const SEED = Number(process.env.SEED ?? 1);
const HEIGHT = 3;
const SPOTS = Array.from({ length: 16 }, (_, x) => x);

const DAY_MS = 86_400_000;
/** It is written once, and its copies come and go. */
const ORIGINAL = { width: 40, walls: [5], doors: [7], profiles: [1], file: 'original' };

t.setTimeout(CRASHES * 60_000);

/** The padded files take several chunks to store, so that kills land between those too. */
function fileOf(id, width) {
  return JSON.stringify(Array(HEIGHT).fill(Array(width).fill(0))).padEnd(id === 'padded' ? 2 ** 21 + width : 0);
}

const add = (spots, x) => SPOTS.filter((spot) => spot === x || spots.includes(spot));

/** Each gives a request, and the map that should result. A map is `null` or its width, edited cells, doors and profiles. */
const WRITES = {
  upload: (id, map, x) => [
    ['PUT', `${id}?force=true`, fileOf(id, 20 + x)],
    { width: 20 + x, walls: [], doors: map?.doors ?? [], profiles: map?.profiles ?? [], file: id },
  ],
  edit: (id, map, x) => [
    ['PATCH', id, { edits: [{ shape: cell(x, 0), terrain: 'wall' }] }],
    { ...map, walls: add(map.walls, x) },
  ],
  toggle: (id, map, x) =>
    map.doors.includes(x)
      ? [['DELETE', `${id}/zones/${x}`], { ...map, doors: map.doors.filter((other) => other !== x) }]
      : [
          ['PUT', `${id}/zones/${x}`, { ...door(x, 1), ...(x % 2 && { expiresInMs: DAY_MS }) }],
          { ...map, doors: add(map.doors, x) },
        ],
  equip: (id, map, x) => [
    ['PATCH', id, { profiles: { [x % 3]: { moves: 8 } }, edits: [{ shape: cell(x, 0), terrain: 'wall' }] }],
    { ...map, profiles: add(map.profiles, x % 3), walls: add(map.walls, x) },
  ],
  copy: (id) => [['PUT', `${id}?copyOf=original&force=true`], ORIGINAL],
  remove: (id) => [['DELETE', id], null],
};

const MIXES = {
  small: ['upload', 'upload', 'edit', 'edit', 'toggle', 'toggle', 'equip', 'remove'],
  twin: ['copy', 'copy', 'edit', 'toggle', 'equip', 'remove'],
  doors: ['toggle'],
  padded: ['upload', 'upload', 'upload', 'edit', 'toggle'],
};

/** Writes one map without pause, and knows what the store may hold after a crash. */
class Writer {
  acknowledged = { revision: 0, map: null };
  inFlight;
  count = 0;

  constructor(id, seed) {
    this.id = id;
    this.choices = fc.sample(fc.tuple(fc.constantFrom(...MIXES[id]), fc.nat(15)), {
      seed,
      numRuns: 997,
      unbiased: true,
    });
  }

  async writeUntilKilled(service) {
    for (;;) {
      const { revision, map } = this.acknowledged;
      const [kind, x] = this.choices[revision % this.choices.length];
      const [request, next] = WRITES[map ? kind : 'upload'](this.id, map, x);
      this.inFlight = { revision: revision + 1, map: next };
      try {
        await service.must(...request);
      } catch (error) {
        if (service.child.killed && error instanceof TypeError) return;
        await Promise.race([service.exited, sleep(1000)]);
        const { exitCode, signalCode } = service.child;
        throw Object.assign(error, { exitCode, signalCode, stderr: service.stderr(), lastLog: service.logs.at(-1) });
      }
      this.acknowledged = this.inFlight;
      this.count++;
    }
  }

  /** Whether the write in flight was kept. Throws unless the map is wholly as before that write, or as after it. */
  async check(service) {
    const found = await observe(service, this.id);
    const kept = [this.acknowledged, this.inFlight].find((state) => isDeepStrictEqual(found, expected(state)));
    if (!kept) throw Object.assign(new Error(`${this.id} is lost or torn`), { found, wanted: this.acknowledged });
    this.acknowledged = kept;
    return kept === this.inFlight;
  }
}

function expected({ revision, map }) {
  if (!map) return null;
  const { width, walls, doors, profiles, file } = map;
  const walkableCells = width * HEIGHT - walls.length;
  const [expiring, source] = [doors.filter((x) => x % 2), crc32(fileOf(file, width))];
  return { revision, width, walkableCells, walls, doors, expiring, profiles, source, cost: width - 1 };
}

/** Looks at each part that is stored apart: the description, the cells, the zones, the source and any index. */
async function observe({ call, must, route }, id) {
  const { status, body: described } = await call('GET', `/v1/maps/${id}`);
  if (status === 404) return null;
  const { revision, width, walkableCells } = described;
  const { points } = await must('POST', `${id}/locate`, { points: SPOTS.map((x) => ({ x, y: 0 })) });
  const { zones } = await must('GET', `${id}/zones`);
  const { profiles } = await must('GET', `${id}/profiles`);
  return {
    revision,
    width,
    walkableCells,
    walls: SPOTS.filter((x) => points[x].terrain === 'wall'),
    doors: SPOTS.filter((x) => zones.some(({ name }) => name === `${x}`)),
    expiring: SPOTS.filter((x) => zones.some(({ name, expiresAt }) => name === `${x}` && expiresAt)),
    profiles: profiles.map(({ name }) => Number(name)),
    source: crc32(await must('GET', `${id}/source`)),
    cost: (await route(id, { from: { x: 0, y: 2 }, to: { x: width - 1, y: 2 } })).cost,
  };
}

async function crashRepeatedly(t, env) {
  const writers = Object.keys(MIXES).map((id, at) => new Writer(id, SEED + at));
  const outcomes = [];
  let service = await serve(t, env);
  await service.must('PUT', 'original', fileOf('original', ORIGINAL.width));
  await service.must('PATCH', 'original', {
    edits: [{ shape: cell(5, 0), terrain: 'wall' }],
    zones: { 7: { ...door(7, 1), expiresInMs: DAY_MS } },
    profiles: { 1: { moves: 8 } },
  });
  for (const delayMs of fc.sample(fc.nat(400), { seed: SEED, numRuns: CRASHES, unbiased: true })) {
    const counts = writers.map(({ count }) => count);
    const writing = Promise.all(writers.map((writer) => writer.writeUntilKilled(service)));
    const underWay = eventually('all are writing', () => writers.every(({ count }, at) => count > counts[at]));
    await Promise.race([writing, underWay.then(() => sleep(delayMs))]);
    await service.stop('SIGKILL');
    await writing;

    service = await serve(t, env);
    for (const writer of writers) outcomes.push(await writer.check(service));
    t.notMatch(JSON.stringify(service.logs), /damaged/, `nothing is lost or torn by a kill after ${delayMs} ms`);
  }
  t.same(await observe(service, 'original'), expected({ revision: 2, map: ORIGINAL }), 'its copies did it no harm');
  const acknowledged = writers.reduce((sum, { count }) => sum + count, 0);
  t.comment(
    `${acknowledged} writes acknowledged; ${outcomes.filter(Boolean).length} of ${outcomes.length} in flight were kept`,
  );
}

t.test('kill -9 on SQLite', { timeout: CRASHES * 30_000 }, (t) => crashRepeatedly(t, { PATHBAKE_DATA: newFolder(t) }));

t.test('kill -9 on PostgreSQL', { timeout: CRASHES * 30_000, ...needsPostgres() }, async (t) => {
  const server = await startPostgres();
  t.teardown(() => server.remove());
  await crashRepeatedly(t, { PATHBAKE_DATABASE_URL: await server.newDatabase() });
});
