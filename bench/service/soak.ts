import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MIB } from '#src/base/limits.js';
import type { Point } from '#src/grid/point.js';
import { openSqliteSource } from '#src/store/sqlite/sqlite-source.js';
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
    'One map of a running service is changed for the whole hour, and 50 copies at a time come and go under new ids. ' +
    'There are up to 20 changes a second, each with a route after it, and each minute a route is held to A*. An edit ' +
    'of that map is undone 3,000 edits later, so from about minute 20 it keeps changing but grows no more intricate. ' +
    'It has stored labels only if a build has found a gap between edits, so the disk is judged without the labels that ' +
    "it and the living copies hold. Of ten readings, a minute apart, the median counts, and for the event loop's heap " +
    'the least.',
  isOnRequest: true,
  run({ maps, scratch, progress }) {
    const data = join(scratch, 'soak');
    return withPathbake(data, {}, async (server) => {
      const [subject] = mapsNamed(maps, ['Paris_0_512']);
      await server.put('original', subject.map);
      const game = new Game(server, new Player(server, subject));
      await game.start();
      const rows = [];
      for (let period = 0; period < PERIODS; period++) {
        const [memory, heap, disk, unlabelled]: number[][] = [[], [], [], []];
        const tally = { turns: 0, found: 0 };
        for (let minute = 0; minute < MINUTES_A_PERIOD; minute++) {
          await game.playAMinute(tally);
          memory.push(await server.residentMib());
          heap.push((await server.metric('nodejs_heap_size_used_bytes')) / MIB);
          disk.push((await bytesIn(data)) / MIB);
          unlabelled.push(disk[minute] - (await bytesOfOwnIndexes(data, game.changedMaps)) / MIB);
          const figures = [memory, heap, disk, unlabelled].map((mib) => mib[minute].toFixed(1));
          progress(`soak: MiB resident, on the heap, on disk, and without labels: ${figures.join(', ')}`);
        }
        const end = (period + 1) * MINUTES_A_PERIOD;
        rows.push({
          Minutes: `${end - MINUTES_A_PERIOD} to ${end}`,
          Changes: tally.turns,
          'Found, %': (100 * tally.found) / tally.turns,
          'Resident MiB': median(memory),
          'Heap MiB': Math.min(...heap),
          'MiB on disk': median(disk),
          'MiB on disk without labels': median(unlabelled),
        });
      }
      const [halfway, last] = [rows[PERIODS / 2 - 1], rows[PERIODS - 1]];
      const growthOf = (column: Exclude<keyof typeof last, 'Minutes'>) => ({
        what: `${column}, times as many as half an hour before`,
        measured: last[column] / halfway[column],
      });
      const rooms = ['Resident MiB', 'Heap MiB', 'MiB on disk without labels'] as const;
      const targets = [
        ...rooms.map((room) => ({ ...growthOf(room), atMost: 1.1 })),
        { ...growthOf('Changes'), atLeast: 0.9 },
      ];
      return { rows, targets };
    });
  },
};

/** Of the stored indexes that these maps hold and the original does not. One that only a deleted map held is not among them. */
async function bytesOfOwnIndexes(data: string, ids: readonly string[]): Promise<number> {
  const { reader, close } = await openSqliteSource(data);
  const indexesOf = (holders: readonly string[]) =>
    reader.selectFrom('holdings').select('blob_id').where('role', '=', 'index').where('map_id', 'in', holders);
  const blobs = await reader
    .selectFrom('blobs')
    .select('size')
    .where('id', 'in', indexesOf(ids))
    .where('id', 'not in', indexesOf(['original']))
    .execute()
    .finally(close);
  return blobs.reduce((sum, { size }) => sum + size, 0);
}

/** One map, `world`, is changed throughout. A copy of it or of the original lasts for about 1,000 turns. */
class Game {
  private readonly copies: string[] = [];
  private copiesMade = 0;
  private readonly standingEdits: Point[] = [];

  constructor(
    private readonly server: Server,
    private readonly player: Player,
  ) {}

  get changedMaps(): string[] {
    return ['world', ...this.copies];
  }

  async start(): Promise<void> {
    await this.server.call('PUT', 'world?copyOf=original');
    while (this.copies.length < COPIES) this.copies.push(await this.copy('original'));
  }

  async playAMinute(tally: { turns: number; found: number }): Promise<void> {
    const started = performance.now();
    for (let turn = 0; performance.now() < started + 60_000; turn++) {
      await sleep(Math.max(started + (turn * 60_000) / TURNS_A_MINUTE - performance.now(), 0));
      const id = this.player.dice(4) === 0 ? 'world' : await this.anyCopy();
      await this.change(id);
      tally.found += Number((await this.player.ask(id)).status === 'found');
      tally.turns++;
    }
    await this.player.askAndCheck('world');
  }

  private async change(id: string): Promise<unknown> {
    const { player, standingEdits } = this;
    const { dice } = player;
    if (dice(2) === 0) return player.shutDoor(id, `door${dice(DOORS)}`, dice(2) === 0 ? { expiresInMs: 5000 } : {});
    const center = await player.edit(id);
    if (id !== 'world' || standingEdits.push(center) <= STANDING_EDITS) return undefined;
    return player.undo(id, standingEdits.shift() as Point);
  }

  private async anyCopy(): Promise<string> {
    const { dice } = this.player;
    const place = dice(COPIES);
    if (dice(15) === 0) {
      await this.server.call('DELETE', this.copies[place]);
      this.copies[place] = await this.copy(dice(2) === 0 ? 'original' : 'world');
    }
    return this.copies[place];
  }

  private async copy(original: string): Promise<string> {
    const id = `copy${this.copiesMade++}`;
    await this.server.call('PUT', `${id}?copyOf=${original}`);
    return id;
  }
}
