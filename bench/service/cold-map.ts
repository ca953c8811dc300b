import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { encodeBaked } from '#src/baked/baked-map.js';
import type { BenchMap } from '../maps/bench-map.js';
import type { Row, Section, Target } from '../section.js';
import { Connection, requestOf } from './connection.js';
import { withPathbake } from './server.js';
import { checkRoutes, endsOf, subjectsAmong } from './subjects.js';
import { elapsedMs, median, repeat } from './timing.js';

/** Each copy is cold once. The first few warm the process up, and do not count. */
const COPIES = 12;
const WARMING = 3;
/** The service's threads go on starting for a moment after it listens. */
const SETTLING_MS = 2000;

export const coldMap: Section = {
  name: 'cold',
  title: 'A map that is not in the cache',
  method:
    'The first answer about each of several stored copies of a map after a restart is timed against reading as ' +
    'many bytes from a file and taking their CRC-32.',
  async run({ maps, scratch, progress }) {
    const rows: Row[] = [];
    const targets: Target[] = [];
    for (const [place, subject] of subjectsAmong(maps).entries()) {
      progress(`${subject.name}: cold`);
      const { bytes, ms } = await firstAnswer(subject, join(scratch, `cold-${place}`));
      const file = join(scratch, 'plain');
      await writeFile(file, Buffer.alloc(bytes, 'pathbake'));
      const plainMs = median(await repeat(COPIES, () => elapsedMs(async () => crc32(await readFile(file)))));
      rows.push({
        Map: subject.name,
        'Grid and index, MB': bytes / 1e6,
        'First answer, ms': ms,
        'Plain file, ms': plainMs,
      });
      targets.push({
        what: `Times reading and checksumming a file, ${subject.name}`,
        measured: ms / plainMs,
        atMost: 5,
      });
    }
    return { rows, targets };
  },
};

async function firstAnswer({ map, pairs }: BenchMap, data: string): Promise<{ bytes: number; ms: number }> {
  const [indexBytes] = await withPathbake(data, {}, (server) =>
    repeat(COPIES, async (copy) => (await server.put(`copy${copy}`, map)).index.bytes),
  );
  const pair = endsOf(pairs[pairs.length >> 1]);
  return withPathbake(data, {}, async (server) => {
    await sleep(SETTLING_MS);
    const connection = await Connection.to(server.url);
    const times = await repeat(COPIES, (copy) => elapsedMs(() => connection.ask(requestOf(`copy${copy}/route`, pair))));
    connection.close();
    const indexed = await server.metric('pathbake_question_seconds_count{question="route",algorithm="index"}');
    if (indexed !== COPIES) throw new Error('A first answer did not come from the index.');
    await checkRoutes(server, 'copy0', [pair]);
    return { bytes: indexBytes + encodeBaked(map).length, ms: median(times.slice(WARMING)) };
  });
}
