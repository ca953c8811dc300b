import { join } from 'node:path';
import { MIB } from '#src/base/limits.js';
import { mapsNamed } from '../maps/gather-maps.js';
import type { Section } from '../section.js';
import { Player } from './player.js';
import { bytesIn, withPathbake } from './server.js';
import { elapsedMs, median, repeat } from './timing.js';

const COPIES = 1000;
/** These come first and are not counted: with them the threads start and the heaps reach their working size. */
const FIRST_COPIES = 200;
const EDITS_EACH = 20;
const ROUTES_EACH = 10;
const MOST_KB = 100;

export const copies: Section = {
  name: 'copies',
  title: '1,000 copies of a map, each with 20 edits of its own',
  method:
    "A running service's resident memory and data folder are read before the copies are made, and after each has " +
    'been edited and asked.',
  run({ maps, scratch, progress }) {
    const data = join(scratch, 'copies');
    return withPathbake(data, {}, async (server) => {
      const [subject] = mapsNamed(maps, ['Paris_0_512']);
      progress(`${subject.name}: copies`);
      await server.put('original', subject.map);
      const player = new Player(server, subject);
      const [copyTimes, doorTimes, routeTimes]: number[][] = [[], [], []];
      const growTo = async (first: number, end: number): Promise<{ memory: number; disk: number }> => {
        for (let copy = first; copy < end; copy++) {
          copyTimes.push(await elapsedMs(() => server.call('PUT', `copy${copy}?copyOf=original`)));
          doorTimes.push(await elapsedMs(() => player.shutDoor(`copy${copy}`, 'door')));
          for (let edit = 0; edit < EDITS_EACH; edit++) await player.edit(`copy${copy}`);
        }
        routeTimes.push(
          ...(await repeat(ROUTES_EACH * end, (turn) => elapsedMs(() => player.ask(`copy${turn % end}`)))),
        );
        return { memory: MIB * (await server.residentMib()), disk: await bytesIn(data) };
      };
      const before = await growTo(0, FIRST_COPIES);
      const after = await growTo(FIRST_COPIES, FIRST_COPIES + COPIES);
      const [memory, disk] = (['memory', 'disk'] as const).map((room) => (after[room] - before[room]) / COPIES / 1000);
      const [copy, door, route] = [copyTimes, doorTimes, routeTimes].map(median);
      return {
        rows: [
          {
            Map: subject.name,
            'Resident, KB each': memory,
            'On disk, KB each': disk,
            'A copy, ms': copy,
            'A door, ms': door,
            'A route on each in turn, ms': route,
          },
        ],
        targets: [
          { what: 'Resident KB each', measured: memory, atMost: MOST_KB },
          { what: 'KB each on disk', measured: disk, atMost: MOST_KB },
          { what: 'Times as long to copy as to shut a door', measured: copy / door, atMost: 1 },
        ],
      };
    });
  },
};
