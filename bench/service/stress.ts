import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MIB } from '#src/base/limits.js';
import { squareMap } from '#src/grid/square-map.js';
import type { BenchMap } from '../maps/bench-map.js';
import { caves } from '../maps/generated.js';
import type { Section } from '../section.js';
import { Connection, keepBusy, requestOf } from './connection.js';
import { type Server, withPathbake } from './server.js';
import { endsOf, pictureOf, subjectsAmong } from './subjects.js';
import { elapsedMs, quantile, repeat } from './timing.js';

export const LATENCY_MS = 8000;

export const neighbours: Section = {
  name: 'neighbours',
  title: 'Indexed routes beside a 4096×4096 bake and a worst-case search',
  method: "A running service's latency is taken alone, and beside the heavy work.",
  run: ({ maps, scratch, progress }) =>
    withPathbake(join(scratch, 'neighbours'), {}, async (server) => {
      progress('routes beside heavy work');
      const [subject] = subjectsAmong(maps);
      const picture = await pictureOf(caves(4096, 192));
      await server.put('map', subject.map);
      const worstCase = await putWorstCase(server, 2047);
      await latenciesOf(server, subject);
      const idle = await latenciesOf(server, subject);

      let isOver = false;
      const overAndOver = async (work: () => Promise<unknown>): Promise<void> => {
        while (!isOver) await work();
      };
      const [busy] = await Promise.all([
        latenciesOf(server, subject).finally(() => {
          isOver = true;
        }),
        overAndOver(() => server.call('PUT', 'large', picture)),
        overAndOver(() => server.call('POST', 'winding/route', worstCase)),
      ]);
      const rowOf = (state: string, times: number[]): Record<string, string | number> => ({
        'The service is': state,
        'Median, ms': quantile(times, 0.5),
        'p99, ms': quantile(times, 0.99),
        'Slowest, ms': quantile(times, 1),
      });
      return {
        rows: [rowOf('idle', idle), rowOf('busy', busy)],
        targets: [{ what: 'Times the idle p99', measured: quantile(busy, 0.99) / quantile(idle, 0.99), atMost: 10 }],
      };
    }),
};

const OVERLOAD = 10;
const OVERLOAD_SECONDS = 20;

export const overload: Section = {
  name: 'overload',
  title: 'Ten times the long searches that it can serve',
  method: 'A running service is sent more than it can serve, and its replies and memory are counted.',
  run: ({ scratch, progress }) =>
    withPathbake(join(scratch, 'overload'), {}, async (server) => {
      progress('overload');
      const request = requestOf('winding/route', await putWorstCase(server, 1023));
      const capacity = await keepBusy(server.url, 4, 4000, (connection) => connection.ask(request));
      const [statuses, memory] = await Promise.all([
        offer(server.url, request, OVERLOAD * capacity),
        repeat(OVERLOAD_SECONDS, () => sleep(1000).then(() => server.residentMib())),
      ]);
      const count = (wanted: number): number => statuses.filter((status) => status === wanted).length;
      const [early, late] = [memory.slice(0, OVERLOAD_SECONDS / 2), memory].map((part) => Math.max(...part));
      return {
        rows: [
          {
            'Can serve, a second': capacity,
            Sent: statuses.length,
            Answered: count(200),
            'Got 503': count(503),
            'Peak MiB, first half': early,
            'Peak MiB': late,
          },
        ],
        targets: [
          { what: 'Replies that are neither', measured: statuses.length - count(200) - count(503), atMost: 0 },
          { what: 'Growth of peak memory in the second half', measured: late / early, atMost: 1.1 },
        ],
      };
    }),
};

const CACHE_MIB = 32;
const LAPS = 4;
/** What has left the cache is collected in steps of 64 MiB, and the allocator keeps some of it. */
const SLACK_MIB = 192;

export const cycling: Section = {
  name: 'cycling',
  title: 'Cycling through ten times more maps than the cache holds',
  method: "A running service's memory is read while its cache turns over.",
  async run({ scratch, progress }) {
    progress('cycling through maps');
    const data = join(scratch, 'cycling');
    const map = squareMap(1024, (x, y) => x % 128 === 64 && y % 128 > 16);
    const count = Math.ceil((10 * CACHE_MIB * MIB) / map.codes.length);
    await withPathbake(data, {}, (server) =>
      repeat(count, async (copy) => (await server.put(`${copy}`, map)).revision),
    );

    return withPathbake(data, { PATHBAKE_CACHE_MB: `${CACHE_MIB}` }, async (server) => {
      const before = await server.residentMib();
      let [cached, resident] = [0, 0];
      for (let turn = 0; turn < LAPS * count; turn++) {
        await server.call('POST', `${turn % count}/route`, { from: { x: 0, y: 0 }, to: { x: 1023, y: 1023 } });
        if (turn % 8 > 0) continue;
        cached = Math.max(cached, (await server.metric('pathbake_cache_bytes')) / MIB);
        resident = Math.max(resident, await server.residentMib());
      }
      return {
        rows: [{ Maps: count, Laps: LAPS, 'Resident MiB at the start': before, 'Peak resident MiB': resident }],
        targets: [
          { what: 'Peak MiB in the cache', measured: cached, atMost: CACHE_MIB },
          { what: 'Growth of resident MiB', measured: resident - before, atMost: CACHE_MIB + SLACK_MIB },
        ],
      };
    });
  },
};

/** Uploads one corridor that winds through half of the cells, and gives the question that searches all of it. */
async function putWorstCase(server: Server, side: number): Promise<object> {
  await server.put(
    'winding',
    squareMap(side, (x, y) => y % 2 === 1 && x !== (y % 4 === 1 ? side - 1 : 0)),
  );
  return { from: { x: 0, y: 0 }, to: { x: 0, y: side - 1 }, algorithm: 'astar', pathStyle: 'none' };
}

/** One caller, who asks again a millisecond after each answer, so that every question finds the event loop asleep. */
export async function latenciesOf({ url }: Server, { pairs }: BenchMap): Promise<number[]> {
  const requests = pairs.map((pair) => requestOf('map/route', endsOf(pair)));
  const times: number[] = [];
  await keepBusy(url, 1, LATENCY_MS, async (connection, turn) => {
    times.push(await elapsedMs(() => connection.ask(requests[turn % requests.length])));
    await sleep(1);
  });
  return times;
}

/** Sends at a steady rate, whether or not the answers keep up. */
async function offer(url: URL, request: Buffer, perSecond: number): Promise<number[]> {
  const idle: Connection[] = [];
  const sendOne = async (): Promise<number> => {
    const connection = idle.pop() ?? (await Connection.to(url));
    return connection.send(request).finally(() => idle.push(connection));
  };
  const replies: Promise<number>[] = [];
  const start = performance.now();
  for (let seconds = 0; seconds < OVERLOAD_SECONDS; seconds = (performance.now() - start) / 1000) {
    // A connection that fails counts as a reply of status 0.
    while (replies.length < seconds * perSecond) replies.push(sendOne().catch(() => 0));
    await sleep(5);
  }
  const statuses = await Promise.all(replies);
  for (const connection of idle) connection.close();
  return statuses;
}
