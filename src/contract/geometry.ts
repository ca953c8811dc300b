import { Type } from '@sinclair/typebox';
import { ALL_UNITS, UNITS } from '../grid/frame.js';
import { CORNERS, MOVES } from '../grid/grid-map.js';
import { NAME_PATTERN } from '../grid/name.js';
import type { Point } from '../grid/point.js';
import { FARTHEST_COORDINATE, type Shape } from '../grid/shape.js';
import { GREATEST_COST, LEAST_COST } from '../grid/terrain.js';
import { Choice, Strict } from './building-blocks.js';

export const NameSchema = Type.String({ pattern: NAME_PATTERN.source });

export const PointSchema = Strict(
  { x: Type.Number(), y: Type.Number() },
  {
    title: 'Point',
    description:
      'A column and a row in cell units, a position in world units, or a longitude and a latitude in geo units.',
  },
);

export type Where = Point | string;

export const WhereSchema = Type.Unsafe<Where>({
  ...PointSchema,
  type: ['object', 'string'],
  title: 'Where',
  description: "A point, or the name of one of the map's places.",
});

export const WheresSchema = Type.Unsafe<Where[] | string>({
  type: ['array', 'string'],
  items: WhereSchema,
  title: 'Wheres',
  description: 'A list, or the name of a group of places: `dock` is itself and all that start with `dock.`.',
});

export const MapUnitsSchema = Choice(UNITS, {
  title: 'MapUnits',
  description: 'What a map is measured in where a request does not say.',
});

export const UnitsSchema = Choice(ALL_UNITS, {
  title: 'Units',
  description:
    "What points, distances and costs are measured in. The default is the map's. `geo`, on a map that is pinned to the globe, has points in degrees and the rest in metres.",
});

export const MovesSchema = Choice(MOVES, {
  title: 'Moves',
  description: 'The neighbours of a cell: 4 or 8 on square grids, 6 on hex grids.',
});

export const CornersSchema = Choice(CORNERS, {
  title: 'Corners',
  description:
    'How many of the two cells beside a diagonal move must be usable: both (`avoid`), one (`cut`) or none (`squeeze`).',
});

export const CostSchema = Type.Number({
  minimum: LEAST_COST,
  maximum: GREATEST_COST,
  description: 'Multiplies the length of a move that enters the cell.',
});

const Coordinate = Type.Number({ minimum: -FARTHEST_COORDINATE, maximum: FARTHEST_COORDINATE });

export const ShapePointSchema = Strict(
  { x: Coordinate, y: Coordinate },
  { title: 'ShapePoint', description: 'A point that may be fractional, also in cell units.' },
);

export const ShapeSchema = Type.Unsafe<Shape>({
  title: 'Shape',
  description: 'Covers every cell that it overlaps by more than a touch.',
  type: 'object',
  required: ['type'],
  discriminator: { propertyName: 'type' },
  oneOf: [
    Strict(
      { type: Choice(['rect']), from: ShapePointSchema, to: ShapePointSchema },
      { title: 'RectShape', description: 'Follows the axes of its units. In cell units it holds both corner cells.' },
    ),
    Strict(
      {
        type: Choice(['circle']),
        center: ShapePointSchema,
        radius: Type.Number({ exclusiveMinimum: 0, maximum: FARTHEST_COORDINATE }),
      },
      { title: 'CircleShape' },
    ),
    Strict(
      { type: Choice(['polygon']), points: Type.Array(ShapePointSchema, { minItems: 3 }) },
      {
        title: 'PolygonShape',
        description: 'Closed from its last point to its first, and filled by the even-odd rule.',
      },
    ),
    Strict(
      { type: Choice(['cells']), points: Type.Array(ShapePointSchema) },
      { title: 'CellsShape', description: 'The cell that holds each point.' },
    ),
  ],
});
