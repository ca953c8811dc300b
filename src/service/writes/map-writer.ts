import { extname } from 'node:path';
import type { Limits } from '../../base/limits.js';
import { invalid } from '../../base/refusal.js';
import { PatchSchema } from '../../contract/changes.js';
import { readBody } from '../../contract/validate.js';
import { type Features, goneAndNew, withImported } from '../../grid/features.js';
import { liveMapOf } from '../../grid/live-map.js';
import type { Change, FeatureName, StoredFile } from '../../store/store.js';
import { type Patched, patched, type Upload } from '../../workers/map-tasks.js';
import { pack } from '../../workers/parcel.js';
import type { Pool } from '../../workers/pool.js';
import { InlineMeter, TOO_LONG } from '../inline-meter.js';
import {
  allToStored,
  encodeSpans,
  isWhole,
  mapNotFound,
  type Outline,
  type Revision,
  summaryOf,
  toStored,
} from '../maps/outline.js';
import type { Repository } from '../maps/repository.js';
import type { Metrics } from '../metrics/metrics.js';
import { type Conditions, ensureConditions } from './conditions.js';
import { ensureNothingDiscarded, type Replacement } from './discards.js';
import { draftOf, firstExpiry } from './drafts.js';
import type { Reviser } from './reviser.js';

export interface MapWriterParts {
  readonly reviser: Reviser;
  readonly repository: Repository;
  readonly pool: Pool;
  readonly metrics: Metrics;
  readonly limits: Limits;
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

export interface Stored {
  readonly outline: Outline;
  readonly created: boolean;
}

/** A `PATCH` that is larger, or takes longer than about 2 ms, goes to another thread. */
const INLINE_BODY_BYTES = 16_384;
const INLINE_UNITS = 16_000;

/** Uploads, copies, changes and deletes maps. */
export class MapWriter {
  constructor(private readonly parts: MapWriterParts) {}

  upload(id: string, upload: Upload, terms: UploadTerms): Promise<Stored> {
    const { reviser, pool, metrics } = this.parts;
    return reviser.inTime(terms.hangUp, async (signal) => {
      const endTimer = metrics.bakes.startTimer();
      const { map, base, grid, survey, baked, extension, digests } = await pool.run('bake', upload, signal);
      endTimer();
      const sources = namedSources(id, upload, extension).map((file, at) => ({
        ...file,
        digest: digests[at],
      }));
      const options = new URLSearchParams(upload.options as [string, string][]).toString();
      const fresh = {
        ...liveMapOf(map, id, 0, base),
        survey,
        upload: { files: sources.map(({ name }) => name), options },
      };
      const { before, after } = await reviser.revise(id, signal, async (old) => {
        await this.ensureReplaceable(id, old, terms, { map: fresh, bringsFeatures: baked, whole: async () => fresh });
        const replacesFeatures = old === undefined || baked;
        const after = replacesFeatures ? fresh : withFeaturesOf(old, fresh);
        const change: Change = {
          ...resetTo(after),
          ...(replacesFeatures ? { written: allToStored(after) } : importedAnew(old, after)),
          reset: { grid: { digest: base.digest, bytes: grid }, sources, replacesFeatures },
          droppedIndexes: 'all',
          seed: terms.seed,
        };
        return { change, after };
      });
      return { outline: after, created: before === undefined };
    });
  }

  /** It writes no cells but the original's edits, and shares all else. */
  copy(id: string, originalId: string, terms: UploadTerms): Promise<Stored> {
    const { reviser, repository } = this.parts;
    if (id === originalId)
      throw invalid('A map cannot be a copy of itself. Put the new id in the path, and the old one in "copyOf".');
    return reviser.inTime(terms.hangUp, async (signal) => {
      const { before, after } = await reviser.revise(id, signal, async (old) => {
        const { outline: original } = await repository.lookUp(originalId);
        if (original === undefined) throw mapNotFound(originalId);
        await this.ensureReplaceable(id, old, terms, {
          map: original,
          bringsFeatures: true,
          whole: () => repository.map(originalId),
        });
        const reset = { copyOf: original.head, replacesFeatures: true };
        const after = { ...original, isCopy: true };
        return {
          change: { ...resetTo(after), written: allToStored(original), reset, cells: encodeSpans(original.edits) },
          after,
          original,
        };
      });
      return { outline: after, created: before === undefined };
    });
  }

  /** `body` is the JSON of a `PATCH`. The outline has the change's warnings after the upload's. */
  patch(id: string, body: Uint8Array, writer: Writer): Promise<Outline> {
    const { reviser, repository, pool } = this.parts;
    return reviser.inTime(writer.hangUp, async (signal) => {
      const { after, warnings } = await reviser.revise(id, signal, async (old) => {
        if (old === undefined) throw mapNotFound(id);
        ensureMapConditions(id, writer, old);
        // This is never an earlier revision than `old`. If it is a later one, the commit fails and this runs again.
        const map = isWhole(old) ? old : await repository.map(id);
        return draftOf(
          map,
          this.patchInline(map, body) ??
            (await pool.run('patch', { parcel: pack(map, repository.cache), body }, signal)),
        );
      });
      return warnings.length === 0 ? after : { ...after, warnings: [...after.warnings, ...warnings] };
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

  private patchInline(map: Revision, body: Uint8Array): Patched | undefined {
    const { limits, repository } = this.parts;
    if (body.length > INLINE_BODY_BYTES) return undefined;
    try {
      const meter = new InlineMeter(limits.searchBytes, INLINE_UNITS);
      return patched(map, readBody(PatchSchema, body), { meter, limits, cache: repository.cache });
    } catch (error) {
      if (error === TOO_LONG) return undefined;
      throw error;
    }
  }

  private async ensureReplaceable(
    id: string,
    old: Outline | undefined,
    terms: UploadTerms,
    by: Replacement,
  ): Promise<void> {
    ensureMapConditions(id, terms, old);
    if (old && !terms.force)
      await ensureNothingDiscarded({ map: old, whole: () => this.parts.repository.map(id) }, by, terms.reframe);
  }
}

function resetTo(map: Omit<Outline, 'head'>): Change {
  return { type: 'grid', summary: summaryOf(map), expiresAt: firstExpiry(map) };
}

function withFeaturesOf<Fresh extends Features>({ zones, links, places, profiles }: Features, fresh: Fresh): Fresh {
  return { ...fresh, zones, links, places: withImported(places, fresh.places), profiles };
}

/** Takes out the places that the last upload made, and puts in this one's. */
function importedAnew(before: Features, after: Features): Pick<Change, 'removed' | 'written'> {
  const [gone, fresh] = goneAndNew(before.places, after.places);
  return {
    removed: gone.map(({ name }): FeatureName => ['place', name]),
    written: fresh.map((place) => toStored('place', place)),
  };
}

function ensureMapConditions(id: string, conditions: Conditions, old: Outline | undefined): void {
  ensureConditions(conditions, { label: `map "${id}"`, exists: old !== undefined, revision: old?.head.revision });
}

/** A raw upload has no name, and is given its map's. Files that share a name are numbered. */
function namedSources(id: string, { files }: Upload, extension: string): StoredFile[] {
  const taken = new Set<string>();
  return files.map(({ name, bytes }, at) => {
    let unique = name || id + extension;
    while (taken.has(unique)) unique += `.${at + 1}${extname(unique)}`;
    taken.add(unique);
    return { name: unique, bytes };
  });
}
