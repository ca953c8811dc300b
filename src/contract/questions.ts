import type { Static } from '@sinclair/typebox';
import {
  FlowAnswerSchema,
  FlowRequestSchema,
  MatrixAnswerSchema,
  MatrixRequestSchema,
  ReachAnswerSchema,
  ReachRequestSchema,
  SampleAnswerSchema,
  SampleRequestSchema,
} from './questions/costs.js';
import { PlanAnswerSchema, PlanRequestSchema } from './questions/plans.js';
import {
  CheckAnswerSchema,
  CheckRequestSchema,
  LocateAnswerSchema,
  LocateRequestSchema,
  VisibleAnswerSchema,
  VisibleRequestSchema,
} from './questions/points.js';
import {
  NearestAnswerSchema,
  NearestRequestSchema,
  RouteAnswerSchema,
  RouteRequestSchema,
  RoutesAnswerSchema,
  RoutesRequestSchema,
} from './questions/routes.js';

/** Each is `POST /v1/maps/{id}/KIND`. The examples are asked of a 7×5 map with a wall from (3,1) to (3,3). */
export const QUESTIONS = {
  route: {
    operationId: 'findRoute',
    summary: 'Find a cheapest route',
    description: 'A well-formed question gets 200 and a `status`, also when there is no route.',
    request: RouteRequestSchema,
    answer: RouteAnswerSchema,
  },
  routes: {
    operationId: 'findRoutes',
    summary: 'Find a route for each of many pairs',
    description: 'The other fields apply to each pair. A pair with no route does not fail the batch.',
    request: RoutesRequestSchema,
    answer: RoutesAnswerSchema,
  },
  matrix: {
    operationId: 'findCostMatrix',
    summary: 'Find the cost from each source to each target',
    description: 'Far cheaper than a batch of as many routes. A point that is not usable does not fail the matrix.',
    request: MatrixRequestSchema,
    answer: MatrixAnswerSchema,
  },
  nearest: {
    operationId: 'findNearest',
    summary: 'Find the targets that are cheapest to reach',
    description:
      'Nearest by route, not by straight line. The status is `unreachable` when no target has a route. The limit on pairs bounds the routes.',
    request: NearestRequestSchema,
    answer: NearestAnswerSchema,
  },
  reach: {
    operationId: 'findReach',
    summary: 'Find all that a budget reaches',
    description: "A unit's movement range or an isochrone, as cells with their costs or as an outline.",
    request: ReachRequestSchema,
    answer: ReachAnswerSchema,
  },
  sample: {
    operationId: 'drawSample',
    summary: 'Draw cells that can be reached',
    description: 'Somewhere to wander or flee to. If there are fewer than `count`, all of them.',
    request: SampleRequestSchema,
    answer: SampleAnswerSchema,
  },
  flow: {
    operationId: 'findFlowField',
    summary: 'Find the next step toward the nearest target, from every cell',
    description: 'One answer steers any number of units: following the steps from any cell is a cheapest route.',
    request: FlowRequestSchema,
    answer: FlowAnswerSchema,
  },
  check: {
    operationId: 'checkLine',
    summary: 'Check that a line is clear',
    description:
      'A segment is clear as a smoothing shortcut, a run of legal moves, an active link, or inside one usable cell, so every route passes under its own request.',
    request: CheckRequestSchema,
    answer: CheckAnswerSchema,
  },
  visible: {
    operationId: 'findVisible',
    summary: 'Say what is in sight',
    description:
      'Between pairs of cells, or all round one. Blocked terrain and zones stop sight. Links, one-way zones, `avoid` and the size of the traveller play no part. On hexes, a line along a border is stopped only when both sides are opaque.',
    request: VisibleRequestSchema,
    answer: VisibleAnswerSchema,
  },
  locate: {
    operationId: 'locatePoints',
    summary: 'Say what is at each point',
    description: 'Converts between cells and world units, and describes each cell as this traveller finds it.',
    request: LocateRequestSchema,
    answer: LocateAnswerSchema,
  },
  plan: {
    operationId: 'planFleet',
    summary: 'Plan timed paths for many agents, so that no two ever meet',
    description:
      "Agents step from cell to cell, or with a `radius` they are discs that drive at any angle. Nothing is stored. One agent's trouble does not fail the rest, and running out of time is `limit_reached`, not a 504.",
    request: PlanRequestSchema,
    answer: PlanAnswerSchema,
  },
} as const;

export type QuestionKind = keyof typeof QUESTIONS;
export type QuestionRequests = { [Kind in QuestionKind]: Static<(typeof QUESTIONS)[Kind]['request']> };
export type QuestionAnswers = { [Kind in QuestionKind]: Static<(typeof QUESTIONS)[Kind]['answer']> };
