import type { ImageRequest } from '../contract/image-view.js';
import { QUESTIONS, type QuestionKind } from '../contract/questions.js';
import { SITE_QUESTIONS, type SiteQuestionKind } from '../contract/site-questions.js';
import type { SiteDescription } from '../contract/sites.js';
import { readBody } from '../contract/validate.js';
import { answerJson } from '../questions/answer-json.js';
import { type AskContext, ask } from '../questions/ask.js';
import { sketch } from '../questions/sketch.js';
import type { Miss } from '../questions/traveller.js';
import { siteAnswerJson } from '../sites/answer-json.js';
import { askSite } from '../sites/ask-site.js';
import { buildingOf, cacheSite, Site, siteKey } from '../sites/site.js';
import type { SiteMisses } from '../sites/visitor.js';
import { ensureRevision } from './ensure-revision.js';
import { type Parcel, type Report, reportOn, unpack } from './parcel.js';

export interface Question {
  readonly parcel: Parcel;
  readonly kind: QuestionKind;
  /** Still JSON, as the answer will be: reading and writing a large one is work too. */
  readonly body: Uint8Array;
  /** As `Date.now` counts. */
  readonly deadline: number;
}

export interface SiteQuestion {
  readonly site: SiteDescription;
  /** By floor. */
  readonly parcels: readonly Parcel[];
  readonly kind: SiteQuestionKind;
  readonly body: Uint8Array;
}

/** What a thread has learnt of a map while it answered. */
export interface Lessons {
  readonly report: Report;
  readonly misses: readonly Miss[];
}

export interface Reply {
  readonly body: Uint8Array;
  readonly algorithm: string;
  /** One for each parcel, or none if no thread has answered. */
  readonly lessons: readonly Lessons[];
}

export const NO_ALGORITHM = 'none';
/** The text, its points as objects, and what a question keeps for each of them. */
const ROOM_FOR_A_BODY_BYTE = 24;
const utf8 = new TextEncoder();

export function answer({ parcel, kind, body, deadline }: Question, context: AskContext): Reply {
  context.meter.makeRoom?.(ROOM_FOR_A_BODY_BYTE * body.length);
  const request = readBody(QUESTIONS[kind].request, body);
  const map = unpack(parcel, context.cache);
  ensureRevision(request.revision, map.revision);
  const misses = new Map<string, Miss>();
  const given = ask(map, kind, request, { ...context, misses, deadline });
  const report = reportOn(map, parcel, context.cache);
  return {
    body: utf8.encode(answerJson(kind, given)),
    algorithm: algorithmOf(given),
    lessons: [{ report, misses: [...misses.values()] }],
  };
}

export function answerSite({ site: description, parcels, kind, body }: SiteQuestion, context: AskContext): Reply {
  const { cache, meter } = context;
  meter.makeRoom?.(ROOM_FOR_A_BODY_BYTE * body.length);
  const request = readBody(SITE_QUESTIONS[kind].request, body);
  ensureRevision(request.revision, description.revision, 'site');
  const known = cache.get<Site>(siteKey(description.id));
  const site = known?.revision === description.revision ? known : cacheSite(cache, new Site(description));
  const maps = parcels.map((parcel) => unpack(parcel, cache));
  const misses: SiteMisses = new Map();
  const given = askSite(buildingOf(site, maps), kind, request, context, misses);
  const lessons = maps.map((map, floor) => ({
    report: reportOn(map, parcels[floor], cache),
    misses: [...(misses.get(floor)?.values() ?? [])],
  }));
  return { body: utf8.encode(siteAnswerJson(kind, given)), algorithm: algorithmOf(given), lessons };
}

export async function draw(
  { parcel, request }: { parcel: Parcel; request: ImageRequest },
  context: AskContext,
): Promise<Reply> {
  const { renderMap } = await import('../render/render-map.js');
  const map = unpack(parcel, context.cache);
  const drawing = { ...sketch(map, request, context), view: request.view };
  const body = await renderMap(drawing, request.scale, context.limits, context.meter);
  return { body, algorithm: NO_ALGORITHM, lessons: [{ report: reportOn(map, parcel, context.cache), misses: [] }] };
}

/** What an answer, or the first route in it, says that it was found by. */
export function algorithmOf(given: object): string {
  const { algorithm, routes } = given as { algorithm?: string; routes?: { algorithm?: string }[] };
  return algorithm ?? routes?.[0]?.algorithm ?? NO_ALGORITHM;
}
