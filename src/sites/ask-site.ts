import type { SiteAnswers, SiteQuestionKind, SiteRequests } from '../contract/site-questions.js';
import { pathJson } from '../questions/answer-json.js';
import type { AskContext } from '../questions/traveller.js';
import { trimScratch } from '../search/search.js';
import { matrix } from './matrix.js';
import { nearest } from './nearest.js';
import { route } from './route.js';
import type { Building } from './site.js';
import { type SiteMisses, Visitor } from './visitor.js';

const ANSWERERS: {
  [Kind in SiteQuestionKind]: (visitor: Visitor, request: SiteRequests[Kind]) => SiteAnswers[Kind];
} = { route, matrix, nearest };

/** Answers a request that has passed its schema, or throws a `Refusal`. */
export function askSite<Kind extends SiteQuestionKind>(
  building: Building,
  kind: Kind,
  request: SiteRequests[Kind],
  context: AskContext,
  misses?: SiteMisses,
): SiteAnswers[Kind] {
  try {
    return ANSWERERS[kind](new Visitor(building, request, context, misses), request);
  } finally {
    trimScratch();
  }
}

/** As `answerJson`, it spares `JSON.stringify` the points of a route. */
export function siteAnswerJson(kind: SiteQuestionKind, answer: SiteAnswers[SiteQuestionKind]): string {
  if (kind !== 'route') return JSON.stringify(answer);
  const { parts } = answer as SiteAnswers['route'];
  const partsJson = parts.map((part) =>
    'path' in part ? withField({ ...part, path: undefined }, 'path', pathJson(part.path)) : JSON.stringify(part),
  );
  return withField({ ...answer, parts: undefined }, 'parts', `[${partsJson.join()}]`);
}

function withField(others: object, name: string, json: string): string {
  return `${JSON.stringify(others).slice(0, -1)},"${name}":${json}}`;
}
