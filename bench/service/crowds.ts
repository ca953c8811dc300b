import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { MIB } from '#src/base/limits.js';
import type { Point } from '#src/grid/point.js';
import { squareMap } from '#src/grid/square-map.js';
import type { Section } from '../section.js';
import { type Server, withPathbake } from './server.js';
import { pictureOf } from './subjects.js';
import { elapsedMs, repeat } from './timing.js';

const SIDE = 1000;
/** The deadline is long, so that a slow machine too does the work whose memory is measured. */
const SETTINGS = { PATHBAKE_CACHE_MB: '128', PATHBAKE_SEARCH_MB: '256', PATHBAKE_QUERY_TIMEOUT_MS: '60000' };
const LOOK_EVERY_MS = 20;

/** Many callers who make the same large call at once. */
interface Crowd {
  readonly callers: number;
  readonly what: string;
  readonly method: string;
  readonly path: string;
  readonly body?: () => object;
  readonly neverReads?: boolean;
  readonly prepare?: (server: Server) => Promise<unknown>;
}

const points = (length: number, step = 1): Point[] =>
  Array.from({ length }, (_, n) => ({ x: (n * step) % SIDE, y: Math.floor((n * step) / SIDE) }));
/** Where a point's clearance is soon measured. */
const alongTheEdge = (length: number): Point[] => points(length).map(({ x }) => ({ x, y: SIDE - 1 }));
const ask = (kind: string, body: () => object) => ({ method: 'POST', path: `open/${kind}`, body });
const get = (path: string) => ({ method: 'GET', path });
const largeZone = (): object => ({ shape: { type: 'cells', points: points(100_000) }, cost: 2, active: false });

const REACH = ask('reach', () => ({ from: { x: 0, y: 0 }, maxCost: 2 * SIDE }));
const pairs = (): object[] => points(999).map((from) => ({ from, to: { x: from.x, y: SIDE - 1 } }));

const CROWDS: readonly Crowd[] = [
  { callers: 12, what: '`reach` of the whole map', ...REACH },
  { callers: 40, what: 'The same, never read', ...REACH, neverReads: true },
  {
    callers: 24,
    what: '`nearest` with a body of 7 MB',
    ...ask('nearest', () => ({ from: { x: 0, y: 0 }, targets: points(400_000) })),
  },
  { callers: 24, what: '`locate` with a body of 7 MB', ...ask('locate', () => ({ points: alongTheEdge(400_000) })) },
  {
    callers: 24,
    what: '`routes` with a million cells, never read',
    ...ask('routes', () => ({ pairs: pairs(), pathStyle: 'cells' })),
    neverReads: true,
  },
  {
    callers: 24,
    what: 'A 1000×1000 `matrix`, never read',
    ...ask('matrix', () => ({ sources: points(1000, 997) })),
    neverReads: true,
  },
  { callers: 24, what: '`flow`, never read', ...ask('flow', () => ({ targets: points(1) })), neverReads: true },
  { callers: 24, what: 'A 4000×4000 image', ...get('open/image?scale=4') },
  {
    callers: 24,
    what: 'A source of 100 MiB, never read',
    ...get('padded/source'),
    neverReads: true,
    prepare: async (server) =>
      server.call('PUT', 'padded', Buffer.concat([await pictureOf(openMap()), Buffer.alloc(100 * MIB)])),
  },
  { callers: 24, what: 'Writing a zone of 100,000 points', method: 'PUT', path: 'open/zones/large', body: largeZone },
  {
    callers: 24,
    what: 'A list of ten such zones, never read',
    ...get('open/zones'),
    neverReads: true,
    prepare: putZones,
  },
  {
    callers: 24,
    what: '`baked` with those zones, never read',
    ...get('open/baked'),
    neverReads: true,
    prepare: putZones,
  },
];

export const crowds: Section = {
  name: 'crowds',
  title: 'Many large bodies and answers at once',
  method:
    'A running service with a cache of 128 MiB and 256 MiB for searches gets each kind of call from many callers ' +
    'at once, while `/healthz` is probed.',
  async run({ scratch, progress }) {
    const rows = [];
    for (const [place, crowd] of CROWDS.entries()) {
      progress(crowd.what);
      rows.push(await withPathbake(join(scratch, `crowd-${place}`), SETTINGS, (server) => rowOf(crowd, server)));
    }
    return {
      rows,
      targets: [
        { what: 'Peak resident MiB', measured: Math.max(...rows.map((row) => row['Peak MiB'])), atMost: 1024 },
        { what: 'Slowest probe, ms', measured: Math.max(...rows.map((row) => row['Slowest probe, ms'])), atMost: 500 },
      ],
    };
  },
};

async function rowOf(crowd: Crowd, server: Server) {
  await server.put('open', openMap());
  await crowd.prepare?.(server);
  const body = crowd.body && Buffer.from(JSON.stringify(crowd.body()));
  const probe = async (): Promise<unknown> => (await fetch(new URL('/healthz', server.url))).text();
  let [isOver, peakMib, slowestMs] = [false, 0, 0];
  const watch = async (look: () => Promise<void>): Promise<void> => {
    for (; !isOver; await sleep(LOOK_EVERY_MS)) await look();
  };
  const [replies] = await Promise.all([
    Promise.all(Array.from({ length: crowd.callers }, () => call(server, crowd, body))).finally(() => {
      isOver = true;
    }),
    watch(async () => {
      slowestMs = Math.max(slowestMs, await elapsedMs(probe));
    }),
    watch(async () => {
      peakMib = Math.max(peakMib, await server.residentMib());
    }),
  ]);
  for (const reply of replies) reply.destroy();
  const statuses = replies.map(({ statusCode = 0 }) => statusCode);
  const answered = statuses.filter((status) => status < 300).length;
  if (answered === 0 || statuses.some((status) => status >= 300 && status !== 503 && status !== 504)) {
    throw new Error(`${crowd.what} gave ${statuses.join(', ')}.`);
  }
  return {
    Call: crowd.what,
    Callers: crowd.callers,
    Answered: answered,
    'Peak MiB': peakMib,
    'Slowest probe, ms': slowestMs,
  };
}

async function call({ url }: Server, { method, path, neverReads }: Crowd, body?: Buffer): Promise<IncomingMessage> {
  const sent = request(new URL(`/v1/maps/${path}`, url), { method });
  const [reply] = await once(sent.end(body), 'response');
  // One who never reads may be dropped.
  sent.on('error', () => {});
  if (!neverReads) await finished(reply.resume());
  return reply;
}

function openMap() {
  return squareMap(SIDE, () => false);
}

function putZones(server: Server): Promise<unknown> {
  return repeat(10, async (n) => (await server.send('PUT', `open/zones/z${n}`, JSON.stringify(largeZone()))).length);
}
