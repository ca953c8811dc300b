import { join } from 'node:path';
import { UNMETERED } from '#src/base/meter.js';
import { openIndex } from '#src/indexes/open-index.js';
import { build, cellsOf } from '../engine/trial.js';
import { type BenchMap, surfaceOf } from '../maps/bench-map.js';
import { microsecondsEach, spread } from '../measure.js';
import type { Row, Section, Target } from '../section.js';
import { Connection, requestOf } from './connection.js';
import { type Server, withPathbake } from './server.js';
import { checkRoutes, endsOf, subjectsAmong } from './subjects.js';
import { elapsedMs, repeat } from './timing.js';

const PAIRS = 1000;
const RUNS = 200;

export const batch: Section = {
  name: 'batch',
  title: 'A batch of 1,000 routes over HTTP, with `pathStyle=none`',
  run: ({ maps, scratch, progress }) =>
    withPathbake(join(scratch, 'batch'), {}, async (server) => {
      const rows: Row[] = [];
      const targets: Target[] = [];
      for (const subject of subjectsAmong(maps)) {
        const { name, pairs: scenario } = subject;
        progress(`${name}: a batch`);
        const pairs = Array.from({ length: PAIRS }, (_, at) => scenario[Math.floor((at * scenario.length) / PAIRS)]);
        const overHttp = await fastestBatchMs(server, { ...subject, pairs });
        const [costs, routes] = engineMs({ ...subject, pairs });
        rows.push({
          Map: name,
          'Over HTTP, ms': overHttp,
          'Engine, costs alone, ms': costs,
          'Engine, with paths, ms': routes,
        });
        targets.push({
          what: `Times the engine's time for the costs, ${name}`,
          measured: overHttp / costs,
          atMost: 1.5,
        });
      }
      return { rows, targets };
    }),
};

async function fastestBatchMs(server: Server, { map, pairs }: BenchMap): Promise<number> {
  await server.put('map', map);
  await checkRoutes(server, 'map', spread(pairs, 20));
  const request = requestOf('map/routes', { pairs: pairs.map(endsOf), pathStyle: 'none' });
  const connection = await Connection.to(server.url);
  const times = await repeat(RUNS, () => elapsedMs(() => connection.ask(request)));
  connection.close();
  return Math.min(...times);
}

function engineMs({ map, pairs }: BenchMap): number[] {
  const surface = surfaceOf(map);
  const index = openIndex(build(surface).buffer, surface);
  const ends = pairs.map((pair) => cellsOf(surface, pair));
  return (['cost', 'route'] as const).map(
    (query) => (PAIRS * microsecondsEach(ends, ([from, to]) => index[query](from, to, UNMETERED))) / 1000,
  );
}
