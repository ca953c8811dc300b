import { join } from 'node:path';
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

export const wire: Section = {
  name: 'wire',
  title: 'One route over HTTP',
  run: ({ maps, scratch, progress }) =>
    withBareFastify((bare) =>
      withPathbake(join(scratch, 'wire'), {}, async (server) => {
        const rows: Row[] = [];
        const targets: Target[] = [];
        for (const [place, { name, map, pairs }] of subjectsAmong(maps).entries()) {
          progress(`${name}: over HTTP`);
          await server.put('map', map);
          await checkRoutes(server, 'map', spread(pairs, 20));
          const [ours, theirs] = await ratesOf(
            [server, bare],
            pairs.map((pair) => requestOf('map/route', endsOf(pair))),
          );
          rows.push({ Map: name, 'Routes a second': ours, 'Bare Fastify': theirs });
          targets.push({
            what: `Share of bare Fastify's rate, ${name}`,
            measured: ours / theirs,
            atLeast: SHARES[place],
          });
        }
        return { rows, targets };
      }),
    ),
};

/** The servers take turns, so that a change in the machine's speed falls on all. The first round warms them up. */
async function ratesOf(servers: readonly Server[], requests: readonly Buffer[]): Promise<number[]> {
  const rates = servers.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [place, { url }] of servers.entries()) {
      const rate = await keepBusy(url, CONNECTIONS, ROUND_MS, (connection, turn) =>
        connection.ask(requests[turn % requests.length]),
      );
      if (round > 0) rates[place].push(rate);
    }
  }
  return rates.map(median);
}
