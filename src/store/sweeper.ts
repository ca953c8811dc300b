import { type Database, reasonOf, type StoreLog } from './database.js';
import { Repeater } from './repeater.js';
import { DamagedData } from './store.js';

const ROUND_MS = 10 * 60_000;
/** Lets a burst of writes share one sweep, and most readers of a replaced blob finish. */
const GRACE_MS = 500;
/** No write takes this long, so a blob still staged belongs to a process that died. */
const STAGED_LIFE_MS = 60 * 60_000;
/** Sooner, an index that is often replaced would be written twice each time. */
const SHRINK_EVERY_MS = 60_000;
const CHUNKS_PER_DELETE = 16;

/** Frees the space of dead blobs in the background, in steps so short that other writes pass between them. */
export class Sweeper {
  private readonly rounds = new Repeater(ROUND_MS, (signal) => this.sweep(signal).catch((error) => this.report(error)));
  private readonly shrinking = new Repeater(SHRINK_EVERY_MS, (signal) =>
    this.database.shrink(signal).catch((error) => this.report(error)),
  );

  constructor(
    private readonly database: Database,
    private readonly log: StoreLog,
  ) {
    this.sweepSoon();
    this.shrinking.runWithin(GRACE_MS);
  }

  sweepSoon(): void {
    this.rounds.runWithin(GRACE_MS);
  }

  async stop(): Promise<void> {
    await Promise.all([this.rounds.stop(), this.shrinking.stop()]);
  }

  private async sweep(signal: AbortSignal): Promise<void> {
    const db = this.database.writer;
    await db
      .updateTable('blobs')
      .set({ state: 'dead' })
      .where('state', '=', 'staged')
      .where('staged_at', '<', new Date(Date.now() - STAGED_LIFE_MS).toISOString())
      .execute();
    for (const { id } of await db.selectFrom('blobs').select('id').where('state', '=', 'dead').execute()) {
      await this.remove(id, signal).catch((error) => {
        // A blob on a torn page cannot be freed, but those after it can.
        if (!(error instanceof DamagedData)) throw error;
        this.report(error);
      });
    }
  }

  private async remove(blobId: string, signal: AbortSignal): Promise<void> {
    const db = this.database.writer;
    const some = db.selectFrom('chunks').select('position').where('blob_id', '=', blobId).limit(CHUNKS_PER_DELETE);
    const chunks = db.deleteFrom('chunks').where('blob_id', '=', blobId).where('position', 'in', some);
    // Chunks can be left when another replica is sweeping them too. It will then finish the job.
    const blob = db
      .deleteFrom('blobs')
      .where('id', '=', blobId)
      .where(({ not, exists }) => not(exists(some)));
    while (!signal.aborted) {
      if ((await chunks.executeTakeFirst()).numDeletedRows < CHUNKS_PER_DELETE) break;
    }
    await blob.execute();
  }

  private report(error: unknown): void {
    this.log.warn({ reason: reasonOf(error) }, 'could not free the space of replaced data; will try again');
  }
}
