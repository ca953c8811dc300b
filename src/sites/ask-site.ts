import type { SiteAnswers, SiteQuestionKind, SiteRequests } from '../contract/site-questions.js';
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
