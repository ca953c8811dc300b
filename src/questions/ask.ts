import type { QuestionAnswers, QuestionKind, QuestionRequests } from '../contract/questions.js';
import type { LiveMap } from '../grid/live-map.js';
import { trimScratch } from '../search/search.js';
import { check } from './check.js';
import { flow } from './flow.js';
import { locate } from './locate.js';
import { matrix } from './matrix.js';
import { nearest } from './nearest.js';
import { plan } from './plan.js';
import { reach } from './reach.js';
import { route, routes } from './route.js';
import { sample } from './sample.js';
import type { AskContext } from './traveller.js';
import { visible } from './visible.js';

export type { AskContext };

const ANSWERERS: {
  [Kind in QuestionKind]: (map: LiveMap, request: QuestionRequests[Kind], context: AskContext) => QuestionAnswers[Kind];
} = { route, routes, matrix, nearest, reach, sample, flow, check, visible, locate, plan };

/** Answers a request that has passed its schema, or throws a `Refusal`. */
export function ask<Kind extends QuestionKind>(
  map: LiveMap,
  kind: Kind,
  request: QuestionRequests[Kind],
  context: AskContext,
): QuestionAnswers[Kind] {
  try {
    return ANSWERERS[kind](map, request, context);
  } finally {
    trimScratch();
  }
}
