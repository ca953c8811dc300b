// The questions of a site are those of a map, with a map named for each point and shape.

import { type Static, type TObject, Type } from '@sinclair/typebox';
import type { Shape } from '../grid/shape.js';
import { ByName, Choice, Described, Nullable, Strict } from './building-blocks.js';
import { ShapeSchema } from './geometry.js';
import { ANSWER_FIELDS, OUTCOME_FIELDS } from './questions/answer-fields.js';
import { MatrixAnswerSchema } from './questions/costs.js';
import {
  NearestAnswerSchema,
  NearestRequestSchema,
  RouteAnswerSchema,
  RouteRequestSchema,
} from './questions/routes.js';
import { TRAVELLER_FIELDS } from './questions/traveller.js';
import { POINT_ON_MAP_FIELDS, SiteRevisionSchema, type Stop } from './sites.js';

export type SitePoint = Omit<Stop, 'label'> | string;
export type SiteShape = Shape & { readonly map: string };

const { map } = POINT_ON_MAP_FIELDS;

const SitePointSchema = Type.Unsafe<SitePoint>({
  ...Strict(POINT_ON_MAP_FIELDS),
  type: ['object', 'string'],
  title: 'SitePoint',
  description: "A map with a point or a place on it, or a place's name if only one map has it.",
});

const SitePointsSchema = Type.Unsafe<SitePoint[] | string>({
  type: ['array', 'string'],
  items: SitePointSchema,
  title: 'SitePoints',
  description: 'A list, or a name for that place and all whose names start with it and a dot, map after map.',
});

const SiteShapeSchema = Type.Unsafe<SiteShape>({
  ...ShapeSchema,
  title: 'SiteShape',
  oneOf: ShapeSchema.oneOf.map(({ properties, title, description }: TObject) =>
    Strict({ ...properties, map }, { title: `Site${title}`, description }),
  ),
});

const SITE_TRAVELLER_FIELDS = {
  ...TRAVELLER_FIELDS,
  profile: Described(TRAVELLER_FIELDS.profile, { description: 'A profile that every map has.' }),
  avoid: Type.Optional(Type.Array(SiteShapeSchema, { description: 'Shapes that are blocked for this request.' })),
  revision: Described(TRAVELLER_FIELDS.revision, {
    description: 'Answer only from this revision of the site; otherwise 409.',
  }),
  connectors: Type.Optional(
    ByName(Type.Boolean(), 'Connectors that are active or not for this traveller, named as `zones` are.'),
  ),
};

const { trace: _, maxExpanded: __, ...ROUTE_OF_A_MAP } = RouteRequestSchema.properties;
const from = { map: 'yard', x: 0, y: 0 };
const to = { map: 'roof', x: 6, y: 4 };

const SiteRouteRequestSchema = Strict(
  {
    ...ROUTE_OF_A_MAP,
    from: SitePointSchema,
    to: SitePointSchema,
    via: Type.Optional(Type.Array(SitePointSchema, { description: 'Points to pass on the way.' })),
    algorithm: Type.Optional(Choice(['auto'], { description: 'A site has no plain A*.' })),
    ...SITE_TRAVELLER_FIELDS,
  },
  { title: 'SiteRouteRequest', examples: [{ from, to }] },
);

const SiteMatrixRequestSchema = Strict(
  { sources: SitePointsSchema, targets: Type.Optional(SitePointsSchema), ...SITE_TRAVELLER_FIELDS },
  { title: 'SiteMatrixRequest', examples: [{ sources: [from, to] }] },
);

const SiteNearestRequestSchema = Strict(
  { ...NearestRequestSchema.properties, from: SitePointSchema, targets: SitePointsSchema, ...SITE_TRAVELLER_FIELDS },
  { title: 'SiteNearestRequest', examples: [{ from, targets: [to] }] },
);

const { path, geometry, linksUsed, directions, legs, leg, order, algorithm, exact } = RouteAnswerSchema.properties;

const WalkSchema = Type.Object(
  {
    map: Type.String(),
    revision: ANSWER_FIELDS.revision,
    cost: Type.Number(),
    length: Type.Number(),
    path,
    geometry,
    linksUsed,
  },
  { title: 'Walk', description: 'A part of a route on one map. One with no move has one point.' },
);

const RideSchema = Type.Object(
  {
    connector: Type.String(),
    fromStop: Type.Integer({ description: "An index in the connector's `stops`, as is `toStop`." }),
    toStop: Type.Integer(),
    cost: Type.Number(),
  },
  { title: 'Ride' },
);

const SITE_ANSWER_FIELDS = { ...ANSWER_FIELDS, revision: SiteRevisionSchema };

const SITE_ROUTE_FIELDS = {
  ...OUTCOME_FIELDS,
  cost: Nullable(Type.Number({ description: 'That of all parts.' })),
  length: Nullable(Type.Number({ description: 'What is walked.' })),
  ...SITE_ANSWER_FIELDS,
  algorithm: Type.Optional(algorithm),
  exact,
  parts: Type.Array(Type.Union([WalkSchema, RideSchema]), {
    description: 'Walks and rides in turn, beginning and ending with a walk. Empty without a route.',
  }),
  directions,
  legs,
  leg,
  order,
};

const { algorithm: ___, ...MATRIX_OF_A_MAP } = MatrixAnswerSchema.properties;
const { algorithm: ____, ...NEAREST_OF_A_MAP } = NearestAnswerSchema.properties;

const SiteNearestRouteSchema = Type.Object(
  {
    target: Type.Integer({ description: 'The index in `targets` of where this route ends.' }),
    place: Type.Optional(Type.String({ description: 'The name of that target, if it is a place.' })),
    ...SITE_ROUTE_FIELDS,
  },
  { title: 'SiteNearestRoute' },
);

/** Each is `POST /v1/sites/{id}/KIND`. */
export const SITE_QUESTIONS = {
  route: {
    operationId: 'findSiteRoute',
    summary: 'Find a cheapest route across a site',
    description:
      "The traveller's fields apply on every map, and a name in them must match on at least one. `snap`, `within` and the nearest cell of `partial` keep to the point's own map.",
    request: SiteRouteRequestSchema,
    answer: Type.Object(SITE_ROUTE_FIELDS, { title: 'SiteRouteAnswer' }),
  },
  matrix: {
    operationId: 'findSiteCostMatrix',
    summary: 'Find the cost from each source to each target across a site',
    description: 'A point that is not usable does not fail the matrix.',
    request: SiteMatrixRequestSchema,
    answer: Type.Object({ ...MATRIX_OF_A_MAP, ...SITE_ANSWER_FIELDS }, { title: 'SiteMatrixAnswer' }),
  },
  nearest: {
    operationId: 'findSiteNearest',
    summary: 'Find the targets in a site that are cheapest to reach',
    description: 'Nearest by route, on whichever map. The status is `unreachable` when no target has a route.',
    request: SiteNearestRequestSchema,
    answer: Type.Object(
      {
        ...NEAREST_OF_A_MAP,
        routes: Type.Array(SiteNearestRouteSchema, { description: 'Cheapest first.' }),
        ...SITE_ANSWER_FIELDS,
      },
      { title: 'SiteNearestAnswer' },
    ),
  },
} as const;

export type SiteQuestionKind = keyof typeof SITE_QUESTIONS;
export type SiteRequests = { [Kind in SiteQuestionKind]: Static<(typeof SITE_QUESTIONS)[Kind]['request']> };
export type SiteAnswers = { [Kind in SiteQuestionKind]: Static<(typeof SITE_QUESTIONS)[Kind]['answer']> };
export type SiteTravellerRequest = Static<TObject<typeof SITE_TRAVELLER_FIELDS>>;
export type Walk = Static<typeof WalkSchema>;
export type Ride = Static<typeof RideSchema>;
