import { createHash } from 'node:crypto';
import type { Limits } from '../../base/limits.js';
import { Refusal } from '../../base/refusal.js';
import { findMaps, optionsFileOf, readFound } from '../../import/folder.js';
import type { Store } from '../../store/store.js';
import type { Upload } from '../../workers/map-tasks.js';
import type { Log } from '../log.js';
import type { MapWriter } from './map-writer.js';

export interface SeedParts {
  readonly store: Store;
  readonly writer: MapWriter;
  readonly limits: Limits;
  readonly log: Log;
}

/**
 * Bakes the files of a folder that are new or have changed, but never over a map that someone has written or deleted.
 * A file that cannot be read or stored is reported and does not stop the others.
 */
export async function seedMaps(folder: string, { store, writer, limits, log }: SeedParts): Promise<void> {
  for (const found of await findMaps(folder, limits)) {
    const { id } = found;
    const head = await store.head(id);
    if (head?.seed === null) continue;
    // A suggestion's options are what to write in this file.
    const subject = { map: id, optionsFile: await optionsFileOf(found.path) };
    try {
      const upload = await readFound(found, limits);
      const seed = digestOf(upload);
      if (head?.seed === seed) continue;
      const unchanged = head ? { ifMatch: [head.revision] } : { ifNoneMatch: '*' as const };
      const { outline } = await writer.upload(id, upload, { ...unchanged, seed, force: true });
      log.info({ ...subject, warnings: outline.warnings }, 'baked a map from the folder');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { code, message, suggestions } = error;
      // A mismatch is another process, started at the same time, that got there first.
      if (code !== 'REVISION_MISMATCH') log.error({ ...subject, code, suggestions }, message);
    }
  }
}

function digestOf({ files, options }: Upload): string {
  const digest = createHash('sha256').update(JSON.stringify([options, files.map(({ bytes }) => bytes.length)]));
  for (const { bytes } of files) digest.update(bytes);
  return digest.digest('base64url');
}
