import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MIB } from '#src/base/limits.js';
import type { Point } from '#src/grid/point.js';
import { mapsNamed } from '../maps/gather-maps.js';
import type { Section } from '../section.js';
import { Player } from './player.js';
import { bytesIn, type Server, withPathbake } from './server.js';
import { median } from './timing.js';

const PERIODS = 6;
const MINUTES_A_PERIOD = 10;
const TURNS_A_MINUTE = 1200;
const COPIES = 50;
const DOORS = 20;
/** About 20 minutes' worth, and enough to be folded. Were none undone, the map would gain corners, and its index bytes. */
const STANDING_EDITS = 3000;

export const soak: Section = {
  name: 'soak',
  title: 'An hour of edits, doors, copies and deletions',
  method:
    'One map of a running service is changed for the whole hour, and 50 copies come and go. There are up to 20 ' +
    'changes a second, each with a route after it. An edit of that map is undone 3,000 edits later, so from about minute 20 ' +
    'it keeps changing but grows no more intricate.',
  isOnRequest: true,
  run({ maps, scratch, progress }) {
    const data = join(scratch, 'soak');
    return withPathbake(data, {}, async (server) => {
      const [subject] = mapsNamed(maps, ['Paris_0_512']);
      await server.put('original', subject.map);
      await server.call('PUT', 'world?copyOf=original');
      for (let copy = 0; copy < COPIES; copy++) await server.call('PUT', `copy${copy}?copyOf=original`);
      const player = new Player(server, subject);
      const standing: Point[] = [];
      const rows = [];
      for (let period = 0; period < PERIODS; period++) {
        const [memory, disk]: number[][] = [[], []];
        for (let minute = 0; minute < MINUTES_A_PERIOD; minute++) {
          await playAMinute(server, player, standing);
          memory.push(await server.residentMib());
          disk.push((await bytesIn(data)) / MIB);
          const cached = (await server.metric('pathbake_cache_bytes')) / MIB;
          const figures = [memory[minute], cached, disk[minute]].map((mib) => mib.toFixed());
          progress(`soak: MiB resident, cached and on disk: ${figures.join(', ')}`);
        }
        const end = (period + 1) * MINUTES_A_PERIOD;
        rows.push({
          Minutes: `${end - MINUTES_A_PERIOD} to ${end}`,
          'Resident MiB': median(memory),
          'MiB on disk': median(disk),
        });
      }
      const [halfway, last] = [rows[PERIODS / 2 - 1], rows[PERIODS - 1]];
      const targets = (['Resident MiB', 'MiB on disk'] as const).map((room) => ({
        what: `${room}, times what it was half an hour before`,
        measured: last[room] / halfway[room],
        atMost: 1.1,
      }));
      return { rows, targets };
    });
  },
};

/** One map is changed for the whole hour. Each copy lasts for about 1,000 turns, of which a slow machine gets through fewer. */
async function playAMinute(server: Server, player: Player, standing: Point[]): Promise<void> {
  const [{ dice }, started] = [player, performance.now()];
  for (let turn = 0; performance.now() < started + 60_000; turn++) {
    await sleep(Math.max(started + (turn * 60_000) / TURNS_A_MINUTE - performance.now(), 0));
    const id = dice(4) === 0 ? 'world' : `copy${dice(COPIES)}`;
    if (id !== 'world' && dice(15) === 0) {
      await server.call('DELETE', id);
      await server.call('PUT', `${id}?copyOf=${dice(2) === 0 ? 'original' : 'world'}`);
    }
    if (dice(2) === 1) await player.shutDoor(id, `door${dice(DOORS)}`, dice(2) === 0 ? { expiresInMs: 5000 } : {});
    else if (id !== 'world') await player.edit(id);
    else if (standing.push(await player.edit(id)) > STANDING_EDITS) await player.undo(id, standing.shift() as Point);
    await player.ask(id);
  }
}
