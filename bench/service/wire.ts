import { join } from 'node:path';
import type { BenchMap } from '../maps/bench-map.js';
import { spread } from '../measure.js';
import type { Row, Section, Target } from '../section.js';
import { keepBusy, requestOf } from './connection.js';
import { type Server, withBareFastify, withPathbake } from './server.js';
import { checkRoutes, endsOf, subjectsAmong } from './subjects.js';
import { median } from './timing.js';

const CONNECTIONS = 32;
const ROUNDS = 5;
const ROUND_MS = 2000;
/** For the smaller map and the larger. */
const SHARES = [0.8, 0.5];

/** Every guard that a question can meet. */
const KEY = 'a-key-for-the-benchmark';
const ORIGIN = 'https://game.example';
const GUARDED = { PATHBAKE_READ_KEYS: KEY, PATHBAKE_CORS_ORIGINS: ORIGIN, PATHBAKE_RATE_LIMIT: '1000000' };
const CREDENTIALS = { authorization: `Bearer ${KEY}`, origin: ORIGIN };

/** A server, and what it is sent. */
type Load = readonly [server: Server, requests: readonly Buffer[]];

export const wire: Section = {
  name: 'wire',
  title: 'One route over HTTP',
  method:
    '32 connections cycle through the scenario. pathbake and a Fastify POST that does nothing take turns, and the' +
    ' median of five rounds counts.',
  async run({ maps, scratch, progress }) {
    const rows: Row[] = [];
    const targets: Target[] = [];
    for (const [place, subject] of subjectsAmong(maps).entries()) {
      progress(`${subject.name}: over HTTP`);
      const [plain, bare, guarded, bareGuarded] = await ratesOn(subject, join(scratch, 'wire'));
      rows.push({
        Map: subject.name,
        'Routes a second': plain,
        'Bare Fastify': bare,
        'Share with a key, CORS and a rate limit': guarded / bareGuarded,
      });
      targets.push({
        what: `Share of bare Fastify's rate, ${subject.name}`,
        measured: plain / bare,
        atLeast: SHARES[place],
      });
    }
    return { rows, targets };
  },
};

/** Both of our servers use one store. Bare Fastify gets each one's requests, and checks nothing. */
function ratesOn({ map, pairs }: BenchMap, data: string): Promise<number[]> {
  const [plain, signed] = [{}, CREDENTIALS].map((headers) =>
    pairs.map((pair) => requestOf('map/route', endsOf(pair), headers)),
  );
  return withPathbake(data, {}, async (server) => {
    await server.put('map', map);
    await checkRoutes(server, 'map', spread(pairs, 20));
    return withPathbake(data, GUARDED, (guarded) =>
      withBareFastify((bare) =>
        ratesOf([
          [server, plain],
          [bare, plain],
          [guarded, signed],
          [bare, signed],
        ]),
      ),
    );
  });
}

/** The servers take turns, so that a change in the machine's speed falls on all. The first round warms them up. */
async function ratesOf(loads: readonly Load[]): Promise<number[]> {
  const rates = loads.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [place, [{ url }, requests]] of loads.entries()) {
      const rate = await keepBusy(url, CONNECTIONS, ROUND_MS, (connection, turn) =>
        connection.ask(requests[turn % requests.length]),
      );
      if (round > 0) rates[place].push(rate);
    }
  }
  return rates.map(median);
}
