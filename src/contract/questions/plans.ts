import { type Static, Type } from '@sinclair/typebox';
import { Choice, Described, Nullable, Strict } from '../building-blocks.js';
import { WhereSchema, WheresSchema } from '../geometry.js';
import { ANSWER_EXAMPLE, ANSWER_FIELDS, OUTCOME_FIELDS } from './answer-fields.js';
import { TRAVELLER_FIELDS } from './traveller.js';

/** Keeps times exact to a microsecond, and steps within 32 bits. */
const LATEST = 1e9;

const RadiusSchema = Type.Number({ minimum: 0 });
const SpeedSchema = Type.Number({ minimum: 1e-9, maximum: 1e9 });

const StopFieldsSchema = Strict({
  x: Type.Optional(Type.Number()),
  y: Type.Optional(Type.Number()),
  at: Type.Optional(WhereSchema),
  dwell: Type.Optional(
    Type.Number({ minimum: 0, maximum: LATEST, description: 'How long to stand there: whole steps, or seconds.' }),
  ),
});

const StopSchema = Type.Unsafe<Static<typeof StopFieldsSchema> | string>({
  ...StopFieldsSchema,
  type: ['object', 'string'],
  title: 'AgentStop',
  description: 'A point, the name of a place, or either of them as `at`, with a `dwell`.',
});

const AgentSchema = Strict(
  {
    name: Type.Optional(Type.String({ maxLength: 256, description: 'Given back.' })),
    from: WhereSchema,
    to: Type.Optional(WhereSchema),
    via: Type.Optional(Type.Array(StopSchema, { description: 'Stops before `to`, in order.' })),
    radius: Type.Optional(Described(RadiusSchema, { description: "In place of the request's." })),
    speed: Type.Optional(Described(SpeedSchema, { description: "In place of the request's." })),
  },
  { title: 'Agent', description: 'Without `to` it is idle: it stays, or moves aside.' },
);

const DependencySchema = Strict(
  {
    agent: Type.Integer({ description: 'An index into `agents`.' }),
    point: Type.Integer({ description: "An index into that agent's `path`." }),
  },
  { title: 'Dependency' },
);

const TimedPointSchema = Strict(
  {
    x: Type.Number(),
    y: Type.Number(),
    t: Type.Number({ minimum: -LATEST, maximum: LATEST, description: 'Steps, or seconds for discs.' }),
    after: Type.Optional(
      Type.Array(DependencySchema, {
        description:
          'With `robust`: do not set off toward this point until each of these agents has reached that point.',
      }),
    ),
  },
  { title: 'TimedPoint' },
);

const AgentPlanSchema = Type.Object(
  {
    status: Choice(['found', 'idle', 'goal_outside', 'goal_blocked', 'unreachable', 'goal_taken'], {
      title: 'AgentStatus',
      description: 'An agent with trouble at its goal or a stop is planned as idle.',
    }),
    message: Type.Optional(Type.String({ description: 'What the trouble is, for people to read.' })),
    name: Type.Optional(Type.String()),
    goal: Type.Optional(Type.Integer({ description: 'Which of `goals` it was given.' })),
    snapped: OUTCOME_FIELDS.snapped,
    arrival: Nullable(Type.Number({ description: 'When it reaches its goal for the last time.' })),
    radius: Type.Optional(Type.Number({ description: 'Of a disc, so that this can be sent back in `reserved`.' })),
    path: Type.Array(TimedPointSchema, { description: 'From `t` 0. It stays at the last point for ever.' }),
  },
  { title: 'AgentPlan' },
);

const ReservedSchema = Strict(
  {
    ...Type.Partial(Type.Omit(AgentPlanSchema, ['path', 'radius'])).properties,
    path: Type.Array(TimedPointSchema, {
      minItems: 1,
      description: 'It stands at the first point before that, and at the last for ever. `after` is ignored.',
    }),
    radius: Type.Optional(Described(RadiusSchema, { description: "Among discs; the request's by default." })),
  },
  {
    title: 'ReservedPath',
    description: "One of an answer's `agents` will do as it came. Only `path` and `radius` are read.",
  },
);

export const PlanRequestSchema = Strict(
  {
    agents: Type.Array(AgentSchema),
    goals: Type.Optional(WheresSchema),
    reserved: Type.Optional(Type.Array(ReservedSchema, { description: 'Others, whose plans cannot change.' })),
    speed: Type.Optional(Described(SpeedSchema, { description: 'Of discs, in units a second. 1 by default.' })),
    robust: Type.Optional(
      Type.Boolean({ description: 'Adds `after` to the paths, which keeps the plan safe however late anyone runs.' }),
    ),
    effortMs: Type.Optional(
      Type.Integer({
        minimum: 0,
        description: 'How long to go on lowering the cost once there is a plan. 200 by default.',
      }),
    ),
    seed: Type.Optional(
      Type.Integer({ description: 'With `effortMs` 0, the same request and revision give the same plan.' }),
    ),
    ...TRAVELLER_FIELDS,
  },
  {
    title: 'PlanRequest',
    description:
      '`goals` are shared out among the agents without `to`, so that their lone travel times add up to the least. If two would then overlap, a goal that is too near an earlier one is left out.',
    examples: [
      {
        agents: [
          { from: { x: 0, y: 0 }, to: { x: 2, y: 0 } },
          { from: { x: 1, y: 2 }, to: { x: 1, y: 1 } },
        ],
      },
    ],
  },
);

export const PlanAnswerSchema = Type.Object(
  {
    status: Choice(['found', 'start_outside', 'start_blocked', 'start_taken', 'no_plan', 'limit_reached'], {
      title: 'PlanStatus',
      description: '`no_plan` is proved; after `limit_reached` a plan may still exist.',
    }),
    message: Type.Optional(Type.String({ description: 'Why there is no plan, for people to read.' })),
    agent: Type.Optional(Type.Integer({ description: 'The first agent that cannot stand where it starts.' })),
    cost: Nullable(Type.Number({ description: 'The sum of the arrivals.' })),
    lowerBound: Nullable(Type.Number({ description: 'The sum that the agents would reach alone.' })),
    makespan: Nullable(Type.Number({ description: 'The last `t` of all.' })),
    optimal: Type.Boolean({ description: 'True only when it is proved that no plan costs less.' }),
    ...ANSWER_FIELDS,
    agents: Type.Array(AgentPlanSchema),
  },
  {
    title: 'PlanAnswer',
    examples: [
      {
        status: 'found',
        cost: 3,
        lowerBound: 3,
        makespan: 2,
        optimal: true,
        ...ANSWER_EXAMPLE,
        agents: [
          { status: 'found', arrival: 2, path: [0, 1, 2].map((t) => ({ x: t, y: 0, t })) },
          { status: 'found', arrival: 1, path: [0, 1].map((t) => ({ x: 1, y: 2 - t, t })) },
        ],
      },
    ],
  },
);

export type PlanRequest = Static<typeof PlanRequestSchema>;
export type PlanAnswer = Static<typeof PlanAnswerSchema>;
export type AgentRequest = Static<typeof AgentSchema>;
export type StopRequest = Static<typeof StopSchema>;
export type AgentPlan = Static<typeof AgentPlanSchema>;
export type TimedPoint = Static<typeof TimedPointSchema>;
