import { setImmediate } from 'node:timers/promises';
import type { FastifyReply } from 'fastify';
import { Semaphore } from '../base/semaphore.js';
import type { Feature } from '../grid/features.js';
import { queueFor } from '../service/queue-for.js';
import type { Settings } from '../settings/settings.js';
import { hangUpOf } from './hang-up.js';
import { isSmall } from './transit.js';

/** A few milliseconds of `JSON.stringify`. */
const POINTS_IN_A_TURN = 20_000;
/** A place's `data` may be 4 KiB. */
const POINTS_OF_DATA = 100;
/** What a zone or link takes besides the points of its shape. */
const POINTS_OF_A_FEATURE = 5;

/**
 * The JSON of zones and links is read and written on the event loop, where they live. Large ones take turns, so that
 * other calls get in between, and only one at a time takes the memory.
 */
export class PacedJson {
  private readonly writes: Semaphore;
  private readonly reads: Semaphore;

  constructor(settings: Settings) {
    this.writes = new Semaphore({ ...queueFor(settings, 'writeMs'), places: 1, of: 'writes of large zones' });
    this.reads = new Semaphore({ ...queueFor(settings, 'queryMs'), places: 1, of: 'reads of large zones' });
  }

  /** `use` parses the body, and keeps its turn for as long as it needs what it parsed. */
  parsing<Result>(body: Uint8Array, reply: FastifyReply, use: () => Promise<Result>): Promise<Result> {
    return isSmall(body) ? use() : this.writes.pass(() => setImmediate().then(use), hangUpOf(reply.raw));
  }

  /** Pieces of the features' JSON, with commas between them and no brackets round them. */
  async stringify(features: readonly Feature[], reply: FastifyReply): Promise<Buffer[]> {
    const groups = groupsOf(features);
    const pieceOf = (group: Feature[], at: number): Buffer =>
      Buffer.from(`${at > 0 ? ',' : ''}${JSON.stringify(group).slice(1, -1)}`);
    if (groups.length === 1) return groups.map(pieceOf);
    return this.reads.pass(async () => {
      const pieces: Buffer[] = [];
      for (const group of groups.filter(({ length }) => length > 0)) {
        await setImmediate();
        pieces.push(pieceOf(group, pieces.length));
      }
      return pieces;
    }, hangUpOf(reply.raw));
  }
}

/** Each group is a turn's work, but for the last, which is less and may be empty. */
function groupsOf(features: readonly Feature[]): Feature[][] {
  const groups: Feature[][] = [[]];
  let points = 0;
  for (const feature of features) {
    groups[groups.length - 1].push(feature);
    points +=
      POINTS_OF_A_FEATURE +
      ('data' in feature ? POINTS_OF_DATA : 0) +
      ('shape' in feature && feature.shape && 'points' in feature.shape ? feature.shape.points.length : 0);
    if (points < POINTS_IN_A_TURN) continue;
    groups.push([]);
    points = 0;
  }
  return groups;
}
