import type { Limits } from '../../base/limits.js';
import { invalid, Refusal } from '../../base/refusal.js';
import { type ListQuery, STANDARD_PAGE } from '../../contract/maps.js';
import type { SiteDescription, SiteList, SiteRequest } from '../../contract/sites.js';
import { cacheSite, Site, siteKey } from '../../sites/site.js';
import { ensureFits, planOf, type SitePlan } from '../../sites/site-rules.js';
import { type Change, isOutage, type MapHead, SITE_MARK, type Store, type StoreWatcher } from '../../store/store.js';
import type { Log } from '../log.js';
import type { Outline } from '../maps/outline.js';
import type { Repository } from '../maps/repository.js';
import type { Metrics } from '../metrics/metrics.js';
import { RevisionCache } from '../revision-cache.js';
import { ensureConditions } from '../writes/conditions.js';
import type { Writer } from '../writes/map-writer.js';
import type { Reviser } from '../writes/reviser.js';

interface SitesParts {
  readonly store: Store;
  readonly repository: Repository;
  readonly reviser: Reviser;
  readonly metrics: Metrics;
  readonly limits: Limits;
  readonly log: Log;
}

/** A site may be as large as a body, so a page is read a few at a time. */
const LISTED_AT_ONCE = 32;

/** Reads and writes sites, and keeps those in the cache true to the store. */
export class Sites implements StoreWatcher {
  readonly cached: RevisionCache<Site>;

  constructor(private readonly parts: SitesParts) {
    const { store, repository } = parts;
    this.cached = new RevisionCache(repository.cache, { keyOf: siteKey, keep: cacheSite }, async (id) => {
      const head = await store.head(SITE_MARK + id);
      return head?.deleted === false ? { value: new Site(describe(head)) } : undefined;
    });
    store.watch(this);
  }

  /** The latest revision that this process knows of. */
  async site(id: string): Promise<Site> {
    const site = await this.cached.get(id);
    if (site === undefined) throw siteNotFound(id);
    return site;
  }

  /** The latest revision in the store or, while that is down, in the cache. */
  async fresh(id: string): Promise<Site> {
    await this.catchUp([id]).catch((error) => {
      if (!isOutage(error)) throw error;
    });
    return this.site(id);
  }

  /** A page ends early once it is as large as a body may be. */
  async list({ prefix = '', after = '', limit = STANDARD_PAGE }: ListQuery): Promise<SiteList> {
    const { store, limits } = this.parts;
    const sites: SiteDescription[] = [];
    for (let last = after, bytes = 0; ; ) {
      const heads = await store.list({ prefix: SITE_MARK + prefix, after: SITE_MARK + last, limit: LISTED_AT_ONCE });
      for (const head of heads) {
        if (sites.length === limit || bytes >= limits.bodyBytes) return { sites, next: last };
        const site = describe(head);
        sites.push(site);
        last = site.id;
        bytes += head.summary.length;
      }
      if (heads.length < LISTED_AT_ONCE) return { sites, next: null };
    }
  }

  /** `seed` is the digest of the file that it comes from, if any. */
  put(
    id: string,
    request: SiteRequest,
    writer: Writer & { seed?: string },
  ): Promise<{ description: SiteDescription; isNew: boolean }> {
    return this.parts.reviser.inTime(writer.hangUp, async (signal) => {
      const plan = planOf(request, this.parts.limits);
      ensureFits(new Site({ ...plan, id, revision: 0, updatedAt: '' }), await this.outlinesOf(plan, signal));
      const change = { type: 'site', reset: {}, summary: JSON.stringify(plan), seed: writer.seed } as const;
      const { head, existed } = await this.commit(id, change, writer, signal);
      return { description: describe(head), isNew: !existed };
    });
  }

  async remove(id: string, writer: Writer): Promise<void> {
    await this.parts.reviser.inTime(writer.hangUp, (signal) => this.commit(id, { type: 'delete' }, writer, signal));
    this.cached.dropDeleted(id);
  }

  changed(key: string, revision: number): void {
    if (key.startsWith(SITE_MARK)) this.cached.outdate(key.slice(SITE_MARK.length), revision);
  }

  mayHaveMissed(): void {
    this.catchUp(this.cached.idsHeldOrComing).catch((err) =>
      this.parts.log.warn({ err }, 'could not catch up with the store'),
    );
  }

  private async catchUp(ids: readonly string[]): Promise<void> {
    const revisions = await this.parts.store.revisions(ids.map((id) => SITE_MARK + id));
    for (const [key, revision] of revisions) this.changed(key, revision);
  }

  private async outlinesOf({ maps }: SitePlan, signal: AbortSignal): Promise<Outline[]> {
    const outlines: Outline[] = [];
    for (const map of maps) {
      signal.throwIfAborted();
      const { outline } = await this.parts.repository.lookUp(map);
      if (outline === undefined) throw invalid(`\`maps\` names "${map}", but there is no such map. Upload it first.`);
      outlines.push(outline);
    }
    return outlines;
  }

  /** A site is written whole, so a write that another overtakes has only its conditions to check again. */
  private async commit(id: string, change: Change, writer: Writer, signal: AbortSignal) {
    const { store, metrics } = this.parts;
    for (;;) {
      const before = await store.head(SITE_MARK + id);
      const existed = before?.deleted === false;
      if (!existed && change.type === 'delete') throw siteNotFound(id);
      ensureConditions(writer, {
        label: `site "${id}"`,
        exists: existed,
        revision: existed ? before.revision : undefined,
      });
      signal.throwIfAborted();
      const head = await store.commit(SITE_MARK + id, before?.revision ?? 0, change);
      if (head === undefined) continue;
      metrics.writes.inc({ change: change.type });
      this.cached.outdate(id, head.revision);
      return { head, existed };
    }
  }
}

function describe({ id, revision, summary, updatedAt }: MapHead): SiteDescription {
  const plan: SitePlan = JSON.parse(summary);
  return { id: id.slice(SITE_MARK.length), revision, ...plan, updatedAt };
}

function siteNotFound(id: string): Refusal {
  return new Refusal('SITE_NOT_FOUND', `There is no site "${id}". Write it with PUT, or see GET /v1/sites.`);
}
