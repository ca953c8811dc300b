import { Type } from '@sinclair/typebox';
import { Choice, Nullable, Strict } from '../building-blocks.js';
import { PointSchema, WhereSchema, WheresSchema } from '../geometry.js';
import {
  AlgorithmSchema,
  ANSWER_EXAMPLE,
  ANSWER_FIELDS,
  ExactSchema,
  OUTCOME_FIELDS,
  SnappedPointsSchema,
  UnusableSchema,
} from './answer-fields.js';
import { TRAVELLER_FIELDS } from './traveller.js';

const corner = { x: 0, y: 0 };

export const MatrixRequestSchema = Strict(
  {
    sources: WheresSchema,
    targets: Type.Optional(WheresSchema),
    ...TRAVELLER_FIELDS,
  },
  {
    title: 'MatrixRequest',
    description: 'The targets are the sources, by default.',
    examples: [
      {
        sources: [corner],
        targets: [
          { x: 6, y: 4 },
          { x: 3, y: 2 },
        ],
      },
    ],
  },
);

export const MatrixAnswerSchema = Type.Object(
  {
    costs: Type.Array(Type.Array(Nullable(Type.Number())), {
      description: '`costs[source][target]`; null where there is no route.',
    }),
    sourcePlaces: Type.Optional(Type.Array(Type.String(), { description: 'With a group: the place of each row.' })),
    targetPlaces: Type.Optional(Type.Array(Type.String(), { description: 'With a group: the place of each column.' })),
    unusable: UnusableSchema,
    snapped: Type.Optional(SnappedPointsSchema),
    ...ANSWER_FIELDS,
    algorithm: AlgorithmSchema,
    exact: Type.Optional(ExactSchema),
  },
  {
    title: 'MatrixAnswer',
    examples: [
      {
        costs: [[10, null]],
        unusable: [{ list: 'targets', index: 1, reason: 'blocked' }],
        ...ANSWER_EXAMPLE,
        algorithm: 'index',
      },
    ],
  },
);

export const ReachRequestSchema = Strict(
  {
    from: WhereSchema,
    maxCost: Type.Number({ minimum: 0, description: 'A cell is in reach when a route to it costs no more.' }),
    as: Type.Optional(Choice(['cells', 'outline'], { title: 'ReachForm', description: '`cells` is the default.' })),
    ...TRAVELLER_FIELDS,
  },
  {
    title: 'ReachRequest',
    examples: [
      { from: corner, maxCost: 1 },
      { from: corner, maxCost: 5, as: 'outline' },
    ],
  },
);

const ReachedCellSchema = Type.Object(
  { x: Type.Number(), y: Type.Number(), cost: Type.Number() },
  { title: 'ReachedCell' },
);

const OutlineSchema = Type.Object(
  {
    type: Choice(['MultiPolygon']),
    coordinates: Type.Array(Type.Array(Type.Array(Type.Array(Type.Number(), { minItems: 2, maxItems: 2 })))),
  },
  {
    title: 'Outline',
    description:
      "A GeoJSON MultiPolygon along the borders of the cells, in the request's units: a polygon for each piece that is joined by its sides, with its holes. On hexes in cell units, a corner is the mean of the three cells that meet there; world units give regular hexagons.",
  },
);

export const ReachAnswerSchema = Type.Object(
  {
    ...OUTCOME_FIELDS,
    count: Type.Integer({ description: 'How many cells are in reach, the start included.' }),
    cells: Type.Optional(Type.Array(ReachedCellSchema, { description: 'Their centres, cheapest first.' })),
    outline: Type.Optional(OutlineSchema),
    ...ANSWER_FIELDS,
  },
  {
    title: 'ReachAnswer',
    examples: [
      {
        status: 'found',
        count: 3,
        cells: [
          { ...corner, cost: 0 },
          { x: 1, y: 0, cost: 1 },
          { x: 0, y: 1, cost: 1 },
        ],
        ...ANSWER_EXAMPLE,
      },
    ],
  },
);

export const SampleRequestSchema = Strict(
  {
    from: WhereSchema,
    count: Type.Optional(Type.Integer({ minimum: 1, description: 'The most cells to draw; 1 by default.' })),
    minCost: Type.Optional(
      Type.Number({ minimum: 0, description: 'No cell is drawn whose cheapest route costs less.' }),
    ),
    maxCost: Type.Optional(Type.Number({ minimum: 0, description: 'Nor one whose cheapest route costs more.' })),
    seed: Type.Optional(Type.Integer({ description: 'The same seed draws the same cells on the same revision.' })),
    ...TRAVELLER_FIELDS,
  },
  { title: 'SampleRequest', examples: [{ from: corner, minCost: 2, maxCost: 4, seed: 7 }] },
);

export const SampleAnswerSchema = Type.Object(
  {
    ...OUTCOME_FIELDS,
    points: Type.Array(ReachedCellSchema, { description: 'The centres of different cells, drawn evenly.' }),
    ...ANSWER_FIELDS,
  },
  { title: 'SampleAnswer', examples: [{ status: 'found', points: [{ x: 2, y: 0, cost: 2 }], ...ANSWER_EXAMPLE }] },
);

export const FlowRequestSchema = Strict(
  {
    targets: WheresSchema,
    costs: Type.Optional(Type.Boolean({ description: 'Adds `costs` to the answer.' })),
    ...TRAVELLER_FIELDS,
  },
  { title: 'FlowRequest', examples: [{ targets: [corner] }] },
);

const FlowLinkSchema = Type.Object(
  { name: Type.String(), from: PointSchema, to: PointSchema },
  { title: 'FlowLink', description: '`from` and `to` are columns and rows, whatever the units.' },
);

export const FlowAnswerSchema = Type.Object(
  {
    width: Type.Integer(),
    height: Type.Integer(),
    steps: Type.Array(PointSchema, {
      description: 'What to add to a column and row to take a step. On hexes too, no parity needs to be minded.',
    }),
    directions: Type.String({
      contentEncoding: 'base64',
      description:
        'A byte a cell, row by row from row 0: an index into `steps`, 253 for a link, 254 at a target, 255 for no route.',
    }),
    costs: Type.Optional(
      Type.String({
        contentEncoding: 'base64',
        description:
          'A little-endian 32-bit float a cell, in the order of `directions`; infinite where there is no route.',
      }),
    ),
    targetPlaces: Type.Optional(Type.Array(Type.String(), { description: 'With a group: its places, in order.' })),
    links: Type.Array(FlowLinkSchema, { description: 'The link to take at each cell whose byte is 253.' }),
    unusable: UnusableSchema,
    snapped: Type.Optional(SnappedPointsSchema),
    ...ANSWER_FIELDS,
  },
  {
    title: 'FlowAnswer',
    examples: [
      {
        width: 7,
        height: 5,
        steps: [
          { x: 1, y: 0 },
          { x: 0, y: 1 },
          { x: -1, y: 0 },
          { x: 0, y: -1 },
        ],
        directions: '/gICAgICAgMDA/8DAwMDAwP/AwICAwMD/wMDAwMCAwICAgI=',
        links: [],
        unusable: [],
        ...ANSWER_EXAMPLE,
      },
    ],
  },
);
