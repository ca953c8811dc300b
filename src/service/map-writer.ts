import { extname } from 'node:path';
import { BAKED_EXTENSION } from '../baked/baked-map.js';
import type { StoredFile } from '../store/store.js';
import type { Baking, Upload } from '../workers/map-tasks.js';
import type { Pool } from '../workers/pool.js';
import { type Conditions, ensureConditions } from './conditions.js';
import { ensureNothingDiscarded } from './discards.js';
import type { Library } from './library.js';
import type { Metrics } from './metrics.js';
import { allToStored, mapNotFound, type Outline, summarize } from './outline.js';
import type { Reviser } from './reviser.js';
import type { Snapshot } from './snapshot.js';

export interface MapWriterParts {
  readonly reviser: Reviser;
  readonly library: Library;
  readonly pool: Pool;
  readonly metrics: Metrics;
}

/** Who is writing, and on what terms. */
export interface Writer extends Conditions {
  readonly hangUp?: AbortSignal;
}

export interface UploadTerms extends Writer {
  readonly force?: boolean;
  readonly reframe?: boolean;
  /** The digest of the files, when they come from the maps folder. */
  readonly seed?: string;
}

/** Uploads, edits and deletes maps. */
export class MapWriter {
  constructor(private readonly parts: MapWriterParts) {}

  upload(id: string, upload: Upload, terms: UploadTerms): Promise<{ outline: Outline; created: boolean }> {
    const { reviser, pool, metrics } = this.parts;
    return reviser.inTime(terms.hangUp, async (signal) => {
      const endTimer = metrics.bakes.startTimer();
      const baking = await pool.run('bake', upload, signal);
      endTimer();
      const { map, grid, baked } = baking;
      const sources = namedSources(id, upload, baked ? 'baked' : map.source.format);
      const options = new URLSearchParams(upload.options as [string, string][]).toString();
      const summary = summarize(baking, { files: sources.map(({ name }) => name), options });

      const { before, after } = await reviser.revise(id, signal, (old) => {
        ensureMapConditions(id, terms, old);
        const replacement = { summary, brought: baked ? map : undefined, reframe: terms.reframe };
        if (old && !terms.force) ensureNothingDiscarded(old, replacement);
        const keepsFeatures = old !== undefined && !baked;
        const { zones, links } = keepsFeatures ? old : map;
        const features = keepsFeatures ? undefined : allToStored(map);
        return {
          change: { type: 'grid', grid, summary: JSON.stringify(summary), sources, features, seed: terms.seed },
          after: { summary, zones, links },
          codes: map.codes,
        };
      });
      return { outline: after, created: before === undefined };
    });
  }

  /** `body` is the JSON of the edits. */
  edit(id: string, body: Uint8Array, writer: Writer): Promise<Outline> {
    const { reviser, library, pool } = this.parts;
    return reviser.inTime(writer.hangUp, async (signal) => {
      let painted: { over: Snapshot; baking: Baking } | undefined;
      const { after } = await reviser.revise(id, signal, async (old) => {
        if (old === undefined) throw mapNotFound(id);
        ensureMapConditions(id, writer, old);
        if (!painted?.over.hasGridOf(old)) {
          // This is never an earlier revision than `old`. If it is a later one, the commit fails and this runs again.
          const over = await library.snapshot(id);
          painted = { over, baking: await pool.run('edit', { parcel: over.parcel, body }, signal) };
        }
        const { baking } = painted;
        const summary = summarize(baking, old.summary.upload);
        return {
          change: { type: 'grid', grid: baking.grid, summary: JSON.stringify(summary) },
          after: { ...old, summary },
          codes: baking.map.codes,
        };
      });
      return after;
    });
  }

  remove(id: string, writer: Writer): Promise<void> {
    const { reviser } = this.parts;
    return reviser.inTime(writer.hangUp, (signal) =>
      reviser.remove(id, signal, (old) => {
        if (old === undefined) throw mapNotFound(id);
        ensureMapConditions(id, writer, old);
      }),
    );
  }
}

function ensureMapConditions(id: string, conditions: Conditions, old: Outline | undefined): void {
  ensureConditions(conditions, { label: `map "${id}"`, exists: old !== undefined, revision: old?.head.revision });
}

const EXTENSIONS: Readonly<Record<string, string>> = {
  drawing: '.txt',
  movingai: '.map',
  netpbm: '.pnm',
  tiled: '.tmx',
  baked: BAKED_EXTENSION,
};

/** A raw upload has no name, and is given its map's. Files that share a name are numbered. */
function namedSources(id: string, { files }: Upload, format: string): StoredFile[] {
  const extension = EXTENSIONS[format] ?? `.${format}`;
  const taken = new Set<string>();
  return files.map(({ name, bytes }, at) => {
    let unique = name || id + extension;
    while (taken.has(unique)) unique += `.${at + 1}${extname(unique)}`;
    taken.add(unique);
    return { name: unique, bytes };
  });
}
