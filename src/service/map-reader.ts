import { within } from '../base/deadline.js';
import type { Limits } from '../base/limits.js';
import { Refusal } from '../base/refusal.js';
import { type ListQuery, type MapDescription, type MapList, STANDARD_PAGE } from '../contract/maps.js';
import type { MapHead, Store, StoredFile } from '../store/store.js';
import { describe } from './describe.js';
import type { Indexer } from './indexer.js';
import type { Library } from './library.js';
import { mapNotFound, type Outline } from './outline.js';

export interface MapReaderParts {
  readonly store: Store;
  readonly library: Library;
  readonly indexer: Indexer;
  readonly limits: Limits;
}

/** Tells about maps without opening their cells. */
export class MapReader {
  constructor(private readonly parts: MapReaderParts) {}

  outline(id: string): Promise<Outline> {
    return this.parts.library.outline(id);
  }

  async describe(outline: Outline): Promise<MapDescription> {
    return describe(outline, await this.parts.indexer.status(outline));
  }

  /** Should the map change meanwhile, this goes on to wait for the new revision's index, and describes that. */
  describeWhenIndexed(first: Outline, hangUp: AbortSignal): Promise<MapDescription> {
    const ms = this.parts.limits.writeMs;
    const { id, revision } = first.head;
    const refusal = (): Refusal =>
      new Refusal(
        'DEADLINE_EXCEEDED',
        `Revision ${revision} is stored and answers questions, but its index is not ready after ${ms} ms. ` +
          `Wait on with GET /v1/maps/${id}?wait=index.`,
      );
    return within({ ms, refusal, hangUp }, async (signal) => {
      for (let outline = first; ; outline = await this.outline(id)) {
        const description = await this.describe(outline);
        if (description.index.state !== 'building') return description;
        await this.parts.indexer.awaitNews(outline, signal);
      }
    });
  }

  async list({ prefix = '', after = '', limit = STANDARD_PAGE }: ListQuery): Promise<MapList> {
    const heads = await this.parts.store.list({ prefix, after, limit: limit + 1 });
    const maps: MapDescription[] = [];
    for (const head of heads.slice(0, limit)) {
      const outline = await this.parts.library.outlineAt(head);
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
