import type { QuestionAnswers, QuestionKind, QuestionRequests } from '../contract/questions.js';
import { trimScratch } from '../search/search.js';
import type { Atlas } from './atlas.js';
import { check } from './check.js';
import { flow } from './flow.js';
import { locate } from './locate.js';
import { matrix } from './matrix.js';
import { nearest } from './nearest.js';
import { reach } from './reach.js';
import { route, routes } from './route.js';
import type { AskContext } from './traveller.js';

export type { AskContext };

const ANSWERERS: {
  [Kind in QuestionKind]: (atlas: Atlas, request: QuestionRequests[Kind], context: AskContext) => QuestionAnswers[Kind];
} = { route, routes, matrix, nearest, reach, flow, check, locate };

/** Answers a request that has passed its schema, or throws a `Refusal`. */
export function ask<Kind extends QuestionKind>(
  atlas: Atlas,
  kind: Kind,
  request: QuestionRequests[Kind],
  context: AskContext,
): QuestionAnswers[Kind] {
  try {
    return ANSWERERS[kind](atlas, request, context);
  } finally {
    trimScratch();
  }
}
