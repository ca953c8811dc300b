import { Readable } from 'node:stream';
import { crc32, deflateSync } from 'node:zlib';
import t from 'tap';
import { decodeBaked, encodeBaked } from '#src/baked/baked-map.js';
import { LIMITS, MIB, STANDARD_LIMITS } from '#src/base/limits.js';
import { ACROSS_YARD, at, callsTo, field, metric, problem, rect, serpentine, YARD } from '../support/calls.js';
import { spawnService } from '../support/service.js';

// Each limit is passed at its standard value, where that is affordable, by a service with a small heap. A request
// that was worked on rather than refused would exhaust the heap, the memory below, or the test's time.
const HEAP_CAP = { NODE_OPTIONS: '--max-old-space-size=256' };
const MEMORY_CAP = 1024 * MIB;
const TIME_CAP = { timeout: 60_000 };

const call = callsTo((await spawnService(t, { env: HEAP_CAP })).url);
await call('PUT', 'yard', YARD);
await call('PUT', 'field', field(1001));

const many = (count, item) => Array(count).fill(item);
const named = (count, item) => Object.fromEntries(many(count, item).map((each, n) => [`n${n}`, each]));
const route = (fields) => call('POST', 'yard/route', { ...ACROSS_YARD, ...fields });
const putSite = (site) => call('PUT', '/v1/sites/big', site);
const baked = async () => decodeBaked((await call('GET', 'yard/baked')).bytes, STANDARD_LIMITS);

function pngClaiming(width, height) {
  const chunk = (type, data) => {
    const typed = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([uint32(data.length), typed, uint32(crc32(typed))]);
  };
  const uint32 = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const header = Buffer.concat([uint32(width), uint32(height), Buffer.of(8, 0, 0, 0, 0)]);
  const chunks = [chunk('IHDR', header), chunk('IDAT', deflateSync(Buffer.alloc(99))), chunk('IEND', Buffer.of())];
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...chunks]);
}

const PASSING = {
  uploadBytes: [
    () => call('PUT', 'big', Buffer.alloc(128 * MIB + 1)),
    () => call('PUT', 'big', Readable.from(many(129, Buffer.alloc(MIB)))),
  ],
  cells: [() => call('PUT', 'big', pngClaiming(30_000, 30_000))],
  side: [() => call('PUT', 'big', '.'.repeat(32_768))],
  terrains: [() => call('PATCH', 'yard', { terrains: named(300, { cost: 2 }) })],
  profiles: [() => call('PATCH', 'yard', { profiles: named(17, { moves: 8 }) })],
  features: [
    async () => {
      const zone = { shape: rect(0, 0), blocked: true, active: false, units: 'cells' };
      const zones = Array.from({ length: 10_000 }, (_, n) => ({ name: `z${10_000 + n}`, ...zone }));
      await call('PUT', 'full', encodeBaked({ ...(await baked()), zones }));
      return call('PUT', 'full/links/one-more', { ...ACROSS_YARD, cost: 1 });
    },
  ],
  bodyBytes: [() => call('POST', 'yard/route', ' '.repeat(8 * MIB + 1))],
  pairs: [() => call('POST', 'yard/routes', { pairs: many(10_001, ACROSS_YARD) })],
  matrixEntries: [() => call('POST', 'yard/matrix', { sources: many(100_000, at(0, 0)) })],
  via: [() => route({ via: many(501, at(0, 0)), viaOrder: 'best' })],
  agents: [() => call('POST', 'yard/plan', { agents: many(10_001, ACROSS_YARD) })],
  siteMaps: [() => putSite({ maps: Object.keys(named(1001, {})) })],
  siteStops: [
    () => putSite({ maps: ['yard'], connectors: { lift: { stops: many(10_001, { map: 'yard', ...at(0, 0) }) } } }),
  ],
  shapes: [
    () => route({ avoid: many(1001, rect(3, 0)) }),
    () => call('PATCH', 'yard', { edits: many(1001, { shape: rect(0, 0), terrain: 'wall' }) }),
  ],
  shapePoints: [
    () => route({ avoid: many(2, { type: 'polygon', points: many(50_001, at(0, 0)) }) }),
    () => call('PUT', 'yard/zones/z', { shape: { type: 'cells', points: many(100_001, at(0, 0)) }, cost: 2 }),
  ],
  listedCells: [
    () => call('POST', 'field/reach', { from: at(0, 0), maxCost: 1e6 }),
    () => call('POST', 'field/routes', { pairs: many(1001, { from: at(0, 0), to: at(1000, 0) }), pathStyle: 'cells' }),
  ],
  pixels: [() => call('GET', 'field/image?scale=100')],
};

const exceeded = (name, value) => problem(413, 'LIMIT_EXCEEDED', new RegExp(`${value}.*${LIMITS[name].setting}`));

for (const [name, requests] of Object.entries(PASSING)) {
  t.test(`past the limit on ${LIMITS[name].of}`, TIME_CAP, async (t) => {
    for (const request of requests) t.match(await request(), exceeded(name, STANDARD_LIMITS[name]));
    t.ok((await metric(call, 'process_resident_memory_bytes')) < MEMORY_CAP);
    t.match(await route(), { body: { cost: 10, revision: 1 } }, 'the service and its map are as they were');
  });
}

const WINDING = serpentine(1001);
const ALL_THE_WAY = { from: at(0, 0), to: at(1000, 1000), algorithm: 'astar', pathStyle: 'none' };

/** Limits that only an enormous job reaches, and so are lowered. Each case gets a service with its one setting. */
const LOWERED = {
  async searchBytes(t, call) {
    await call('PUT', 'winding', WINDING);
    t.match(await call('POST', 'winding/route', ALL_THE_WAY), exceeded('searchBytes', MIB));
  },
  async cacheBytes(t, call) {
    await call('PUT', 'large', field(1100));
    t.match(await call('POST', 'large/route', { from: at(0, 0), to: at(9, 9) }), { body: { cost: 18 } });
    t.ok((await metric(call, 'pathbake_cache_bytes')) <= MIB);
  },
  async indexBytes(t, call) {
    const noise = field(700).replace(/\./g, (cell, place) => (crc32(String(place)) % 9 === 0 ? '#' : cell));
    t.match(await call('PUT', 'noise?wait=index', noise), { body: { index: { state: 'none' } } });
  },
  async eventStreams(t, call, url) {
    await call('PUT', 'yard', YARD);
    const { body } = await fetch(`${url}/v1/maps/yard/events`);
    t.match(await call('GET', 'yard/events'), problem(503, 'OVERLOADED', /PATHBAKE_MAX_EVENT_STREAMS/));
    await body.cancel();
  },
  async queryMs(t, call) {
    await call('PUT', 'winding', WINDING);
    const reply = await call('POST', 'winding/route', { ...ALL_THE_WAY, timeoutMs: 60_000 });
    t.match(reply, problem(504, 'DEADLINE_EXCEEDED', /1 ms.*PATHBAKE_QUERY_TIMEOUT_MS/));
  },
  async writeMs(t, call) {
    t.match(await call('PUT', 'winding', WINDING), problem(504, 'DEADLINE_EXCEEDED', /PATHBAKE_WRITE_TIMEOUT_MS/));
    t.match(await call('GET', 'winding'), { status: 404 });
  },
};

for (const [name, check] of Object.entries(LOWERED)) {
  t.test(`past the limit on ${LIMITS[name].of}`, TIME_CAP, async (t) => {
    const { url } = await spawnService(t, { env: { ...HEAP_CAP, [LIMITS[name].setting]: '1' } });
    await check(t, callsTo(url), url);
  });
}

t.test('every limit has its case', async (t) => {
  t.same(Object.keys({ ...PASSING, ...LOWERED }).sort(), Object.keys(LIMITS).sort());
});
