import { createHash } from 'node:crypto';
import { extname, relative } from 'node:path';
import type { Limits } from '../../base/limits.js';
import { Refusal } from '../../base/refusal.js';
import { SiteRequestSchema } from '../../contract/sites.js';
import { readBody } from '../../contract/validate.js';
import { filesBelow, isFolder, readWithin } from '../../import/disk.js';
import { type Found, findMaps, idOf, optionsFileOf, readFound } from '../../import/folder.js';
import { SITE_MARK, type Store } from '../../store/store.js';
import type { Upload } from '../../workers/map-tasks.js';
import type { Log } from '../log.js';
import type { Sites } from '../sites/sites.js';
import type { Conditions } from './conditions.js';
import type { MapWriter } from './map-writer.js';

export interface SeedParts {
  readonly store: Store;
  readonly writer: MapWriter;
  readonly sites: Sites;
  readonly limits: Limits;
  readonly log: Log;
}

/** What has been read from the folder. */
interface Seed {
  readonly upload: Upload;
  write(terms: Conditions & { readonly seed: string }): Promise<void>;
}

/** Such a file holds the body of a site's `PUT`. */
const SITE_EXTENSION = '.site';

/**
 * Writes the maps and then the sites of a folder that are new or have changed, but never over one that someone has
 * written or deleted. A file that cannot be read or stored is reported and does not stop the others.
 */
export async function seedFolder(folder: string, parts: SeedParts): Promise<void> {
  for (const found of await findMaps(folder, parts.limits)) await seedMap(found, parts);
  for await (const path of (await isFolder(folder)) ? filesBelow(folder) : []) {
    if (extname(path).toLowerCase() === SITE_EXTENSION)
      await seedSite({ id: idOf(relative(folder, path)), path }, parts);
  }
}

async function seedMap(found: Found, parts: SeedParts): Promise<void> {
  const { writer, limits, log } = parts;
  // A suggestion's options are what to write in this file.
  const subject = { map: found.id, optionsFile: await optionsFileOf(found.path) };
  await sow(found.id, subject, parts, async () => {
    const upload = await readFound(found, limits);
    return {
      upload,
      async write(terms) {
        const { outline } = await writer.upload(found.id, upload, { ...terms, force: true });
        log.info({ ...subject, warnings: outline.warnings }, 'baked a map from the folder');
      },
    };
  });
}

function seedSite({ id, path }: Found, parts: SeedParts): Promise<void> {
  const { sites, limits, log } = parts;
  const subject = { site: id, file: path };
  return sow(SITE_MARK + id, subject, parts, async () => {
    const bytes = await readWithin(path, limits);
    return {
      upload: { files: [{ name: path, bytes }], options: [] },
      async write(terms) {
        await sites.put(id, readBody(SiteRequestSchema, bytes), terms);
        log.info(subject, 'wrote a site from the folder');
      },
    };
  });
}

async function sow(key: string, subject: object, { store, log }: SeedParts, read: () => Promise<Seed>): Promise<void> {
  const head = await store.head(key);
  if (head?.seed === null) return;
  try {
    const { upload, write } = await read();
    const seed = digestOf(upload);
    if (head?.seed !== seed) await write({ ...(head ? { ifMatch: [head.revision] } : { ifNoneMatch: '*' }), seed });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { code, message, suggestions } = error;
    // A mismatch is another process, started at the same time, that got there first.
    if (code !== 'REVISION_MISMATCH') log.error({ ...subject, code, suggestions }, message);
  }
}

function digestOf({ files, options }: Upload): string {
  const digest = createHash('sha256').update(JSON.stringify([options, files.map(({ bytes }) => bytes.length)]));
  for (const { bytes } of files) digest.update(bytes);
  return digest.digest('base64url');
}
