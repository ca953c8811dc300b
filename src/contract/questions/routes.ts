import { type Static, type TObject, Type } from '@sinclair/typebox';
import { Choice, Nullable, Strict } from '../building-blocks.js';
import { PointSchema, WhereSchema, WheresSchema } from '../geometry.js';
import {
  AlgorithmSchema,
  ANSWER_EXAMPLE,
  ANSWER_FIELDS,
  ExactSchema,
  OUTCOME_FIELDS,
  UnusableSchema,
} from './answer-fields.js';
import { DirectionSchema, GeometrySchema } from './directions.js';
import { SeeThroughSchema, TRAVELLER_FIELDS } from './traveller.js';

export const PathStyleSchema = Choice(['turns', 'cells', 'none', 'smooth'], {
  title: 'PathStyle',
  description:
    '`turns` (the default) lists the ends and each change of direction, `cells` every cell, and `none` nothing. `smooth` takes straight shortcuts that are clear and cost no more; square grids only. `via` points and link ends are always listed.',
});

const PATH_OPTIONS = {
  pathStyle: Type.Optional(PathStyleSchema),
  spacing: Type.Optional(
    Type.Number({
      exclusiveMinimum: 0,
      description:
        'Cuts each segment but a link into the fewest equal parts that are no longer than this. In cell units the new points may be fractional, which `check` takes only with `"moves":"any"`.',
    }),
  ),
  headings: Type.Optional(Type.Boolean({ description: 'Gives each point of the path a `yaw`.' })),
  directions: Type.Optional(Type.Boolean({ description: 'Adds `directions`, for a person to read.' })),
  geojson: Type.Optional(Type.Boolean({ description: 'Adds `geometry`, the line as GeoJSON.' })),
};

export const ROUTE_OPTIONS = {
  ...PATH_OPTIONS,
  via: Type.Optional(Type.Array(WhereSchema, { description: 'Points or places to pass on the way.' })),
  viaOrder: Type.Optional(
    Choice(['given', 'best'], {
      title: 'ViaOrder',
      description:
        '`given` is the default. `best` is the cheapest order of up to 12 points, and a good one of more. When no order works, the given one is reported on.',
    }),
  ),
  within: Type.Optional(
    Type.Number({
      minimum: 0,
      description:
        "End at the cheapest cell whose centre is within this straight distance of the goal, which may be blocked but not outside. The goal's own cell always counts.",
    }),
  ),
  inSight: Type.Optional(Type.Boolean({ description: 'With `within`: end only where the goal is also in sight.' })),
  seeThrough: Type.Optional(SeeThroughSchema),
  partial: Type.Optional(
    Type.Boolean({
      description:
        'When the goal is blocked, outside or unreachable, go to the reachable cell nearest to it, and of those the cheapest. When the route costs more than `maxCost`, go as far along it as that pays for. With `via`, this applies to the last leg.',
    }),
  ),
  turnCost: Type.Optional(
    Type.Number({
      minimum: 0,
      maximum: 1e12,
      description: 'Added for each change of direction, also at a `via` point. Taking a link is no turn.',
    }),
  ),
  maxCost: Type.Optional(
    Type.Number({ minimum: 0, description: '`over_budget` when no route costs this much or less.' }),
  ),
  maxExpanded: Type.Optional(
    Type.Integer({
      minimum: 1,
      description:
        '`limit_reached` when a route, over all its legs, needs more cells expanded than this. Implies `astar`.',
    }),
  ),
  algorithm: Type.Optional(
    Choice(['auto', 'astar'], {
      title: 'AlgorithmChoice',
      description:
        '`auto` (the default) uses an index where there is one. `astar` is plain A*: lowest F first, then lowest H. They cost the same.',
    }),
  ),
  trace: Type.Optional(Type.Boolean({ description: 'Adds `explored` to the answer. Implies `astar`.' })),
};

const ENDS = { from: WhereSchema, to: WhereSchema };

const LinkUseSchema = Type.Object(
  {
    name: Type.String(),
    pathIndex: Type.Integer({ description: "The index in `path` of the link's entry; its exit is the next point." }),
  },
  { title: 'LinkUse' },
);

const PathPointSchema = Type.Object(
  {
    ...PointSchema.properties,
    yaw: Type.Optional(
      Type.Number({
        description:
          'With `headings`: `atan2(dy, dx)` of the segment that leaves it. The last point has the `yaw` of its place, or else that of the segment before; a lone point has 0.',
      }),
    ),
  },
  { title: 'PathPoint' },
);

const ROUTE_FIELDS = {
  ...OUTCOME_FIELDS,
  cost: Nullable(
    Type.Number({
      description:
        'The cost of the cell route, centre to centre; with `any`, that of the line, which along a border costs as the cheaper side.',
    }),
  ),
  length: Nullable(
    Type.Number({
      description:
        'The length of the line in `path`, with a link counted as a straight line. With `pathStyle=none`, that of the `turns` line.',
    }),
  ),
  ...ANSWER_FIELDS,
  algorithm: AlgorithmSchema,
  exact: Type.Optional(ExactSchema),
  path: Type.Array(PathPointSchema, {
    description:
      "In world and geo units it starts and ends at the caller's own points, and the rest are cell centres. An end cell's centre is left out only where the line is as clear and as cheap without it. An end that `snap`, `within` or `partial` moved is a centre.",
  }),
  geometry: Type.Optional(GeometrySchema),
  directions: Type.Optional(Type.Array(DirectionSchema)),
  linksUsed: Type.Optional(Type.Array(LinkUseSchema, { description: 'The links that the route takes, in order.' })),
  legs: Type.Optional(Type.Array(Type.Number(), { description: 'With `via`: the cost of each leg, as travelled.' })),
  leg: Type.Optional(Type.Integer({ description: 'With `via`: the first leg that failed, from 0.' })),
  order: Type.Optional(
    Type.Array(Type.Integer(), { description: 'With `viaOrder=best`: the indexes of `via`, as they are passed.' }),
  ),
  expanded: Type.Optional(Type.Integer({ description: 'With `astar`: how many cells it expanded.' })),
  explored: Type.Optional(
    Type.Array(PointSchema, {
      description:
        'With `trace`: the expanded cells in order, start and goal included. Empty when the two lie in different regions, since that takes no search.',
    }),
  ),
};

const from = { x: 0, y: 0 };
const to = { x: 6, y: 0 };
const found = { status: 'found', cost: 6, length: 6, ...ANSWER_EXAMPLE, algorithm: 'index' };

export const RouteRequestSchema = Strict(
  { ...ENDS, ...ROUTE_OPTIONS, ...TRAVELLER_FIELDS },
  {
    title: 'RouteRequest',
    examples: [
      { from, to },
      { from: { x: 0, y: 2 }, to: { x: 6, y: 2 }, moves: 8, pathStyle: 'smooth' },
      { from: { x: 0, y: 2 }, to: { x: 6, y: 2 }, moves: 'any', radius: 0.3, spacing: 1, headings: true },
      { from, to: { x: 3, y: 2 }, partial: true, avoid: [{ type: 'circle', center: { x: 1, y: 2 }, radius: 0.5 }] },
    ],
  },
);

export const RouteAnswerSchema = Type.Object(ROUTE_FIELDS, {
  title: 'RouteAnswer',
  description: 'Without a route, `cost` and `length` are null, `path` is empty and `message` says why.',
  examples: [{ ...found, path: [from, to] }],
});

const { units: _, revision: __, timeoutMs: ___, ...PAIR_TRAVELLER_FIELDS } = TRAVELLER_FIELDS;
const PairSchema = Strict(
  { ...ENDS, ...ROUTE_OPTIONS, ...PAIR_TRAVELLER_FIELDS },
  {
    title: 'Pair',
    description: "A field that a pair gives replaces the batch's. A profile fills in what neither gives.",
  },
);

export const RoutesRequestSchema = Strict(
  { pairs: Type.Array(PairSchema), ...ROUTE_OPTIONS, ...TRAVELLER_FIELDS },
  { title: 'RoutesRequest', examples: [{ pairs: [{ from, to }], pathStyle: 'none' }] },
);

export const RoutesAnswerSchema = Type.Object(
  { routes: Type.Array(RouteAnswerSchema, { description: 'One for each pair, in order.' }), ...ANSWER_FIELDS },
  { title: 'RoutesAnswer', examples: [{ routes: [{ ...found, path: [] }], ...ANSWER_EXAMPLE }] },
);

export const NearestRequestSchema = Strict(
  {
    from: WhereSchema,
    targets: WheresSchema,
    count: Type.Optional(Type.Integer({ minimum: 1, description: 'The most routes to return; 1 by default.' })),
    ...PATH_OPTIONS,
    ...TRAVELLER_FIELDS,
  },
  { title: 'NearestRequest', examples: [{ from, targets: [{ x: 4, y: 3 }, to] }] },
);

const NearestRouteSchema = Type.Object(
  {
    target: Type.Integer({ description: 'The index in `targets` of where this route ends.' }),
    place: Type.Optional(Type.String({ description: "That target's name, if it is a place." })),
    ...ROUTE_FIELDS,
  },
  { title: 'NearestRoute' },
);

export const NearestAnswerSchema = Type.Object(
  {
    ...OUTCOME_FIELDS,
    routes: Type.Array(NearestRouteSchema, { description: 'Cheapest first. Targets with no route are left out.' }),
    unusable: UnusableSchema,
    ...ANSWER_FIELDS,
    algorithm: AlgorithmSchema,
    exact: Type.Optional(ExactSchema),
  },
  {
    title: 'NearestAnswer',
    examples: [
      {
        status: 'found',
        routes: [{ target: 1, ...found, path: [from, to] }],
        unusable: [],
        ...ANSWER_EXAMPLE,
        algorithm: 'index',
      },
    ],
  },
);

export type PathStyle = Static<typeof PathStyleSchema>;
export type RouteOptions = Static<TObject<typeof ROUTE_OPTIONS>>;
export type RouteAnswer = Static<typeof RouteAnswerSchema>;
export type LinkUse = Static<typeof LinkUseSchema>;
export type PathPoint = Static<typeof PathPointSchema>;
