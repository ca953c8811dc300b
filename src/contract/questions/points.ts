import { Type } from '@sinclair/typebox';
import { Nullable, Strict } from '../building-blocks.js';
import { PointSchema, WhereSchema } from '../geometry.js';
import { ANSWER_EXAMPLE, ANSWER_FIELDS, OUTCOME_FIELDS, SnappedPointsSchema } from './answer-fields.js';
import { SeeThroughSchema, TRAVELLER_FIELDS } from './traveller.js';

const west = { x: 1, y: 2 };

export const CheckRequestSchema = Strict(
  { points: Type.Array(WhereSchema, { minItems: 1, description: 'The line to check.' }), ...TRAVELLER_FIELDS },
  { title: 'CheckRequest', examples: [{ points: [west, { x: 6, y: 2 }] }] },
);

export const CheckAnswerSchema = Type.Object(
  {
    clear: Type.Boolean({
      description: 'When false, `blockedAt` is the centre of the first cell that stops `segment`.',
    }),
    segment: Type.Optional(Type.Integer({ description: 'The index of the point that starts the first cut segment.' })),
    blockedAt: Type.Optional(PointSchema),
    blockedBy: Type.Optional(Type.String({ description: 'What is there, in words that name the terrain or zone.' })),
    snapped: Type.Optional(SnappedPointsSchema),
    ...ANSWER_FIELDS,
  },
  {
    title: 'CheckAnswer',
    examples: [{ clear: false, segment: 0, blockedAt: { x: 3, y: 2 }, blockedBy: 'terrain "wall"', ...ANSWER_EXAMPLE }],
  },
);

const SightPairSchema = Strict({ from: WhereSchema, to: WhereSchema }, { title: 'SightPair' });

export const VisibleRequestSchema = Strict(
  {
    pairs: Type.Optional(Type.Array(SightPairSchema)),
    from: Type.Optional(WhereSchema),
    range: Type.Optional(
      Type.Number({ minimum: 0, description: 'From the centre of the cell of `from` to those seen.' }),
    ),
    seeThrough: Type.Optional(SeeThroughSchema),
    ...TRAVELLER_FIELDS,
  },
  {
    title: 'VisibleRequest',
    description: 'Either `pairs`, or `from` and `range`.',
    examples: [{ pairs: [{ from: west, to: { x: 6, y: 2 } }] }, { from: west, range: 2 }],
  },
);

export const VisibleAnswerSchema = Type.Object(
  {
    visible: Type.Optional(
      Type.Array(Type.Boolean(), { description: 'For each of the `pairs`. A point outside the map sees nothing.' }),
    ),
    status: Type.Optional(OUTCOME_FIELDS.status),
    message: OUTCOME_FIELDS.message,
    count: Type.Optional(Type.Integer()),
    cells: Type.Optional(
      Type.Array(PointSchema, { description: 'The centres of all in sight of `from`, its own first.' }),
    ),
    ...ANSWER_FIELDS,
  },
  { title: 'VisibleAnswer', examples: [{ visible: [false], ...ANSWER_EXAMPLE }] },
);

export const LocateRequestSchema = Strict(
  { points: Type.Array(WhereSchema), ...TRAVELLER_FIELDS },
  { title: 'LocateRequest', examples: [{ points: [west] }] },
);

const LocationSchema = Type.Object(
  {
    cell: PointSchema,
    world: PointSchema,
    geo: Type.Optional(PointSchema),
    inside: Type.Boolean({ description: 'Whether the cell is on the map.' }),
    usable: Type.Boolean({ description: 'Whether this traveller may stand on it.' }),
    terrain: Nullable(Type.String({ description: "The name of the cell's terrain; null off the map." })),
    region: Nullable(
      Type.Integer({
        description:
          'No route joins cells of different regions. With one-way zones or links, or a `radius` at any angle, one region does not promise a route. The numbers hold for this traveller and revision; null where not usable.',
      }),
    ),
    clearance: Type.Number({
      description:
        "From the cell's centre to the nearest blocked cell or the map's edge: the largest `radius` that fits. 0 where blocked or off the map.",
    }),
    places: Type.Array(Type.String(), { description: 'The places whose shapes cover the cell.' }),
    zones: Type.Array(Type.String(), { description: 'The zones that cover it, and are active for this traveller.' }),
  },
  {
    title: 'Location',
    description:
      "`cell` is the column and row that hold the point, and `world` is that cell's centre in world units. So is `geo`, for a cell of a pinned map.",
  },
);

export const LocateAnswerSchema = Type.Object(
  { points: Type.Array(LocationSchema), snapped: Type.Optional(SnappedPointsSchema), ...ANSWER_FIELDS },
  {
    title: 'LocateAnswer',
    examples: [
      {
        points: [
          {
            cell: west,
            world: { x: 1.5, y: 2.5 },
            inside: true,
            usable: true,
            terrain: 'open',
            region: 0,
            clearance: 1.5,
            places: [],
            zones: [],
          },
        ],
        ...ANSWER_EXAMPLE,
      },
    ],
  },
);
