import { within } from '../../base/deadline.js';
import type { Limits } from '../../base/limits.js';
import { Refusal } from '../../base/refusal.js';
import {
  type IndexStatus,
  type ListQuery,
  type MapDescription,
  type MapList,
  STANDARD_PAGE,
} from '../../contract/maps.js';
import type { MapHead, Store, StoredFile } from '../../store/store.js';
import { OWN_SLOT } from '../indexing/index-keys.js';
import type { Indexer } from '../indexing/indexer.js';
import { describe } from './describe.js';
import { mapNotFound, type Outline } from './outline.js';
import type { Repository } from './repository.js';

export interface MapReaderParts {
  readonly store: Store;
  readonly repository: Repository;
  readonly indexer: Indexer;
  readonly limits: Limits;
}

/** Tells about maps without opening their cells. */
export class MapReader {
  constructor(private readonly parts: MapReaderParts) {}

  outline(id: string): Promise<Outline> {
    return this.parts.repository.outline(id);
  }

  /** With `waiting`, it answers when the index is no longer being built, unless that signal aborts first. */
  async describe(outline: Outline, waiting?: AbortSignal): Promise<MapDescription> {
    return describe(outline, await this.indexStatus(outline, OWN_SLOT, waiting));
  }

  /** `slot` is `OWN_SLOT`, or a profile's name. */
  indexStatus(outline: Outline, slot: string, waiting?: AbortSignal): Promise<IndexStatus> {
    const { indexer, limits } = this.parts;
    if (waiting === undefined) return indexer.status(outline, slot);
    const ms = limits.writeMs;
    const path = `/v1/maps/${outline.id}${slot === OWN_SLOT ? '' : `/profiles/${slot}`}`;
    const refusal = (): Refusal =>
      new Refusal(
        'DEADLINE_EXCEEDED',
        `Revision ${outline.revision} is stored and answers questions, but its index is not ready after ${ms} ms. ` +
          `Wait on with GET ${path}?wait=index.`,
      );
    return within({ ms, refusal, hangUp: waiting }, (signal) => indexer.awaitIndex(outline, slot, signal));
  }

  async list({ prefix = '', after = '', limit = STANDARD_PAGE }: ListQuery): Promise<MapList> {
    const heads = await this.parts.store.list({ prefix, after, limit: limit + 1 });
    const maps: MapDescription[] = [];
    for (const head of heads.slice(0, limit)) {
      const outline = await this.parts.repository.outlineAt(head);
      if (outline) maps.push(await this.describe(outline));
    }
    return { maps, next: heads.length > limit ? heads[limit - 1].id : null };
  }

  async source(id: string, name: string | undefined): Promise<{ head: MapHead; file: StoredFile }> {
    const source = await this.parts.store.source(id, name);
    if (source === undefined) throw mapNotFound(id);
    const { head, names, file } = source;
    if (file) return { head, file };
    throw new Refusal('NOT_FOUND', `Map "${id}" has no file "${name}". Its files are: ${names.join(', ')}.`);
  }
}
