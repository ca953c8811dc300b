import { join } from 'node:path';
import { build, cellsOf } from '../engine/trial.js';
import { type BenchMap, surfaceOf } from '../maps/bench-map.js';
import { microsecondsInOnePass, spread } from '../measure.js';
import type { Row, Section, Target } from '../section.js';
import { Connection, requestOf } from './connection.js';
import { type Server, withPathbake } from './server.js';
import { checkRoutes, endsOf, subjectsAmong } from './subjects.js';
import { elapsedMs } from './timing.js';

const PAIRS = 1000;
const RUNS = 200;

type Times = Record<'overHttp' | 'costs' | 'routes', number>;

export const batch: Section = {
  name: 'batch',
  title: 'A batch of 1,000 routes over HTTP, with `pathStyle=none`',
  method: "The fastest of 200 requests counts. They take turns with the engine's own passes over the same pairs.",
  run: ({ maps, scratch, progress }) =>
    withPathbake(join(scratch, 'batch'), {}, async (server) => {
      const rows: Row[] = [];
      const targets: Target[] = [];
      for (const subject of subjectsAmong(maps)) {
        const { name, pairs: scenario } = subject;
        progress(`${name}: a batch`);
        const pairs = Array.from({ length: PAIRS }, (_, at) => scenario[Math.floor((at * scenario.length) / PAIRS)]);
        const { overHttp, costs, routes } = await fastestMs(server, { ...subject, pairs });
        rows.push({
          Map: name,
          'Over HTTP, ms': overHttp,
          'Engine, costs alone, ms': costs,
          'Engine, with paths, ms': routes,
        });
        targets.push({
          what: `Times the engine's time for the costs, ${name}`,
          measured: overHttp / costs,
          atMost: 1.3,
        });
      }
      return { rows, targets };
    }),
};

/** The three take turns, so that a change in the machine's speed falls on all. */
async function fastestMs(server: Server, { map, pairs }: BenchMap): Promise<Times> {
  await server.put('map', map);
  await checkRoutes(server, 'map', spread(pairs, 20));
  const request = requestOf('map/routes', { pairs: pairs.map(endsOf), pathStyle: 'none' });
  const surface = surfaceOf(map);
  const { planner } = build(surface);
  const ends = pairs.map((pair) => cellsOf(surface, pair));
  const engineMs = (query: 'cost' | 'route'): number =>
    (PAIRS * microsecondsInOnePass(ends, ([from, to]) => planner[query](from, to))) / 1000;
  const connection = await Connection.to(server.url);
  const fastest = { overHttp: Infinity, costs: Infinity, routes: Infinity };
  for (let run = 0; run < RUNS; run++) {
    fastest.overHttp = Math.min(fastest.overHttp, await elapsedMs(() => connection.ask(request)));
    fastest.costs = Math.min(fastest.costs, engineMs('cost'));
    fastest.routes = Math.min(fastest.routes, engineMs('route'));
  }
  connection.close();
  return fastest;
}
