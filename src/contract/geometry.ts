import { Type } from '@sinclair/typebox';
import { UNITS } from '../grid/frame.js';
import { CORNERS, MOVES } from '../grid/grid-map.js';
import { NAME_PATTERN } from '../grid/name.js';
import { FARTHEST_COORDINATE, type Shape } from '../grid/shape.js';
import { GREATEST_COST, LEAST_COST } from '../grid/terrain.js';
import { Choice, Strict } from './building-blocks.js';

export const NameSchema = Type.String({ pattern: NAME_PATTERN.source });

export const PointSchema = Strict(
  { x: Type.Number(), y: Type.Number() },
  { title: 'Point', description: 'A column and a row in cell units, or a position in world units.' },
);

export const UnitsSchema = Choice(UNITS, {
  title: 'Units',
  description: "What points, distances and costs are measured in. The default is the map's.",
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
