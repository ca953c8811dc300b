import { SITE_QUESTIONS, type SiteQuestionKind, type SiteRequests } from '../../contract/site-questions.js';
import type { AskContext } from '../../questions/ask.js';
import { siteAnswerJson } from '../../sites/answer-json.js';
import { askSite } from '../../sites/ask-site.js';
import type { Building } from '../../sites/site.js';
import type { SiteMisses } from '../../sites/visitor.js';
import { ensureRevision } from '../../workers/ensure-revision.js';
import { pack } from '../../workers/parcel.js';
import { algorithmOf, type Reply } from '../../workers/question-tasks.js';
import { Answerer, type AnswererParts, type Timing } from '../answerer.js';
import type { Revision } from '../maps/outline.js';
import { Buildings } from './buildings.js';
import type { Sites } from './sites.js';

/** A question may stay on the event loop longer by this for each map, since handing a map to a thread costs more. */
const UNITS_A_MAP = 400;
const MOST_EXTRA_UNITS = 20_000;

type Subject = Building<Revision>;

export class SiteAnswerer extends Answerer<Subject, typeof SITE_QUESTIONS> {
  readonly questions = SITE_QUESTIONS;
  private readonly buildings: Buildings;

  constructor(parts: AnswererParts, sites: Sites) {
    super(parts);
    this.buildings = new Buildings(sites, parts.repository, parts.limits);
  }

  protected held(id: string): Subject | undefined {
    return this.buildings.held(id);
  }

  protected load(id: string, isFresh: boolean): Promise<Subject> {
    return this.buildings.load(id, isFresh);
  }

  protected revisionOf({ site }: Subject): number {
    return site.revision;
  }

  protected mapsOf({ maps }: Subject): readonly Revision[] {
    return maps;
  }

  protected override extraUnitsFor({ maps }: Subject): number {
    return Math.min(UNITS_A_MAP * maps.length, MOST_EXTRA_UNITS);
  }

  protected askHere(
    building: Subject,
    kind: SiteQuestionKind,
    request: SiteRequests[SiteQuestionKind],
    context: AskContext,
  ) {
    ensureRevision(request.revision, building.site.revision, 'site');
    const misses: SiteMisses = new Map();
    const answer = askSite(building, kind, request, context, misses);
    for (const [floor, onFloor] of misses) {
      for (const miss of onFloor.values()) this.parts.indexer.missed(building.maps[floor], miss);
    }
    return { body: siteAnswerJson(kind, answer), algorithm: algorithmOf(answer) };
  }

  protected askInPool(
    { site, maps }: Subject,
    kind: SiteQuestionKind,
    body: Uint8Array,
    { signal }: Timing,
  ): Promise<Reply> {
    const { repository, pool } = this.parts;
    const parcels = maps.map((map) => pack(map, repository.cache));
    return pool.run('answerSite', { site: site.description, parcels, kind, body }, signal);
  }
}
