import { type Static, Type } from '@sinclair/typebox';
import { Choice } from '../building-blocks.js';
import { PointSchema, UnitsSchema } from '../geometry.js';

/** Every answer has these. */
export const ANSWER_FIELDS = {
  units: UnitsSchema,
  revision: Type.Integer({ description: 'The revision of the map that the answer was computed on.' }),
};

export const ANSWER_EXAMPLE = { units: 'cells', revision: 1 };

const StatusSchema = Choice(
  [
    'found',
    'partial',
    'start_outside',
    'goal_outside',
    'start_blocked',
    'goal_blocked',
    'unreachable',
    'over_budget',
    'limit_reached',
  ],
  {
    title: 'Status',
    description:
      '`found`, `partial`, or the first reason in this list why there is no route. After `over_budget` there may be no route at all, and after `limit_reached` there may be one.',
  },
);

const SnappedSchema = Type.Object(
  {
    from: Type.Optional(PointSchema),
    to: Type.Optional(PointSchema),
    via: Type.Optional(
      Type.Array(
        Type.Object(
          { index: Type.Integer({ description: "The point's index in `via`." }), point: PointSchema },
          { title: 'SnappedVia' },
        ),
      ),
    ),
  },
  { title: 'Snapped', description: 'Where `snap` put the points that it moved.' },
);

/** Answers to the questions that start from one `from` have these. */
export const OUTCOME_FIELDS = {
  status: StatusSchema,
  message: Type.Optional(Type.String({ description: 'Why there is no route, for people to read.' })),
  snapped: Type.Optional(SnappedSchema),
};

const LISTED_POINT_FIELDS = {
  list: Choice(['sources', 'targets', 'points'], { description: "The request's field that holds the point." }),
  index: Type.Integer({ description: "The point's index there." }),
};

const UnusablePointSchema = Type.Object(
  { ...LISTED_POINT_FIELDS, reason: Choice(['outside', 'blocked']) },
  { title: 'UnusablePoint' },
);

const SnappedPointSchema = Type.Object({ ...LISTED_POINT_FIELDS, point: PointSchema }, { title: 'SnappedPoint' });

export const UnusableSchema = Type.Array(UnusablePointSchema, {
  description: 'The given points that no route can start or end at.',
});

export const SnappedPointsSchema = Type.Array(SnappedPointSchema, {
  description: 'Where `snap` put the points that it moved.',
});

export type Status = Static<typeof StatusSchema>;
export type Snapped = Static<typeof SnappedSchema>;
export type UnusablePoint = Static<typeof UnusablePointSchema>;
export type SnappedPoint = Static<typeof SnappedPointSchema>;

export const AlgorithmSchema = Choice(['index', 'astar'], {
  title: 'Algorithm',
  description: '`astar` when plain search over the cells gave the answer.',
});

export const ExactSchema = Type.Boolean({
  description: 'With `"moves":"any"`: true where no line is shorter, which is with one cost and no `radius`.',
});
