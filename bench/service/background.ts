import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MapDescription } from '#src/contract/maps.js';
import { mapsNamed } from '../maps/gather-maps.js';
import type { Section } from '../section.js';
import { Player } from './player.js';
import { type Server, withPathbake } from './server.js';
import { elapsedMs } from './timing.js';

const EDITS = 600;
const EDIT_EVERY_MS = 100;
const LOOK_EVERY_MS = 50;

export const background: Section = {
  name: 'background',
  title: 'Ten edits a second for a minute, with a route after each',
  method:
    'The CPU time of a running service is read while its map is edited, and then the time until its index is ' +
    'ready again.',
  run: ({ maps, scratch, progress }) =>
    withPathbake(join(scratch, 'background'), {}, async (server) => {
      const [subject] = mapsNamed(maps, ['TheFrozenSea']);
      progress(`${subject.name}: a minute of edits`);
      await server.put('map', subject.map);
      const buildMs = 1000 * (await server.metric('pathbake_index_build_seconds_sum'));
      const player = new Player(server, subject);

      const cpuMs = async (): Promise<number> => 1000 * (await server.metric('process_cpu_seconds_total'));
      const [cpuBefore, started] = [await cpuMs(), performance.now()];
      let byIndex = 0;
      for (let edit = 0; edit < EDITS; edit++) {
        await sleep(Math.max(started + edit * EDIT_EVERY_MS - performance.now(), 0));
        await player.edit('map');
        byIndex += Number((await player.ask('map')).algorithm !== 'astar');
      }
      const cores = ((await cpuMs()) - cpuBefore) / (performance.now() - started);
      const recoveryMs = await elapsedMs(() => untilReady(server, 'map'));
      return {
        rows: [
          {
            Map: subject.name,
            'Cores, all work counted': cores,
            'Routes without A*, %': (100 * byIndex) / EDITS,
            'First build, ms': buildMs,
            'Ready again after, ms': recoveryMs,
          },
        ],
        targets: [
          { what: 'Cores', measured: cores, atMost: 0.5 },
          { what: 'Builds’ time until full speed is back', measured: recoveryMs / buildMs, atMost: 1 },
        ],
      };
    }),
};

/** `wait=index` would hurry the build. */
async function untilReady(server: Server, id: string): Promise<void> {
  while ((await server.call<MapDescription>('GET', id)).index.state === 'building') await sleep(LOOK_EVERY_MS);
}
