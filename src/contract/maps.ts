import { type Static, Type } from '@sinclair/typebox';
import { Y_AXES } from '../grid/frame.js';
import { GRID_KINDS } from '../grid/lattice.js';
import { Choice, Described, Nullable, Strict } from './building-blocks.js';
import { CornersSchema, MapUnitsSchema, MovesSchema, NameSchema, PointSchema } from './geometry.js';
import { SuggestionsSchema } from './problem.js';

export const RevisionSchema = Type.Integer({
  description: 'Rises with each change to the map, and never repeats, not even after a delete.',
});

export const MapPathSchema = Strict({
  id: Described(NameSchema, { description: 'Dots group maps: `3.12` is style 3, map 12.', examples: ['yard'] }),
});

const FrameSchema = Type.Object(
  {
    cellSize: Type.Number({ description: 'World units a cell; between neighbouring centres on a hex grid.' }),
    origin: PointSchema,
    yaw: Type.Number({ description: 'In radians.' }),
    yAxis: Choice(Y_AXES, { description: 'Whether row 0 is the top (`down`) or the bottom (`up`) of the picture.' }),
  },
  { title: 'Frame', description: '`world = origin + rotate(yaw) · (cell + 0.5) · cellSize`.' },
);

const GeoSchema = Type.Object(
  {
    corners: Type.Array(Type.Array(Type.Number(), { minItems: 2, maxItems: 2 }), {
      description: "The picture's four corners as longitude and latitude, clockwise from its top left.",
    }),
    metersPerCell: Type.Number(),
  },
  { title: 'Geo', description: 'Where a map lies that is pinned to the globe.' },
);

const TerrainSchema = Type.Object(
  {
    name: Type.String(),
    cost: Nullable(Type.Number({ description: 'Multiplies the length of a move that enters it; null is blocked.' })),
    cells: Type.Integer(),
    color: Type.String({ description: 'As the image draws it: `#rrggbb`.' }),
  },
  { title: 'Terrain' },
);

const SourceSchema = Type.Object(
  {
    format: Type.String({ description: 'What the bytes turned out to be.' }),
    rule: Type.String({ description: 'How walkable cells were told from walls.' }),
    offset: Type.Optional(PointSchema),
    files: Type.Array(Type.String(), { description: 'The names under which the uploaded files can be fetched.' }),
    options: Type.String({ description: 'The options of the upload, as a query string.' }),
  },
  { title: 'Source', description: 'How the upload was read. `offset` is the tile at (0,0) of an infinite Tiled map.' },
);

export const WarningSchema = Type.Object(
  { code: Type.String(), message: Type.String(), suggestions: Type.Optional(SuggestionsSchema) },
  { title: 'Warning', description: 'A sign that something may have been taken otherwise than it was meant.' },
);

export const IndexStatusSchema = Type.Object(
  {
    state: Choice(['building', 'ready', 'none'], { description: '`none` when no index fits the budget.' }),
    bytes: Type.Integer({ description: '0 unless it is ready.' }),
    reason: Type.Optional(Type.String({ description: 'Why there is none, or only one of the slower kind.' })),
  },
  { title: 'IndexStatus', description: 'Questions never wait for the index, and get the same costs without it.' },
);

export const MapDescriptionSchema = Type.Object(
  {
    id: Type.String(),
    revision: RevisionSchema,
    width: Type.Integer({ description: 'In cells.' }),
    height: Type.Integer({ description: 'In cells.' }),
    grid: Choice(GRID_KINDS, { title: 'Grid' }),
    moves: MovesSchema,
    corners: CornersSchema,
    units: MapUnitsSchema,
    frame: FrameSchema,
    geo: Type.Optional(GeoSchema),
    walkableCells: Type.Integer({ description: 'By terrain alone: zones do not count.' }),
    regions: Type.Integer({ description: "Areas that the map's moves do not join. Zones and links do not count." }),
    terrains: Type.Array(TerrainSchema, { description: '`open` and `wall` always exist.' }),
    zones: Type.Integer({ description: 'How many zones the map has.' }),
    links: Type.Integer({ description: 'How many links the map has.' }),
    places: Type.Integer({ description: 'How many places the map has.' }),
    profiles: Type.Integer({ description: 'How many profiles the map has.' }),
    edited: Type.Boolean({ description: 'Whether cells or terrains were changed since the upload.' }),
    source: SourceSchema,
    warnings: Type.Array(WarningSchema, {
      description: 'About the upload; in the answer to a change, also about that.',
    }),
    index: IndexStatusSchema,
    updatedAt: Type.String({ format: 'date-time' }),
  },
  {
    title: 'MapDescription',
    examples: [
      {
        id: 'yard',
        revision: 1,
        width: 7,
        height: 5,
        grid: 'square',
        moves: 4,
        corners: 'avoid',
        units: 'cells',
        frame: { cellSize: 1, origin: { x: 0, y: 0 }, yaw: 0, yAxis: 'down' },
        walkableCells: 32,
        regions: 1,
        terrains: [
          { name: 'open', cost: 1, cells: 32, color: '#f4f1ea' },
          { name: 'wall', cost: null, cells: 3, color: '#2b303b' },
        ],
        zones: 0,
        links: 0,
        places: 0,
        profiles: 0,
        edited: false,
        source: { format: 'drawing', rule: 'symbols', files: ['yard.txt'], options: '' },
        warnings: [],
        index: { state: 'ready', bytes: 1024 },
        updatedAt: '2026-12-25T10:00:00.000Z',
      },
    ],
  },
);

const WaitSchema = Choice(['index'], { description: 'Answer only when the index is no longer `building`.' });

export const DescribeQuerySchema = Strict({ wait: Type.Optional(WaitSchema) });

/** The options of an upload that are about storing it, not about reading it. */
export const StoreOptionsSchema = Strict({
  wait: Type.Optional(WaitSchema),
  copyOf: Type.Optional(
    Described(NameSchema, { description: 'With no body: makes the map what this other one is now.' }),
  ),
  force: Type.Optional(Type.Boolean({ description: 'Go ahead although edits or features are lost or moved.' })),
  reframe: Type.Optional(
    Type.Boolean({
      description:
        'Go ahead although the size or frame changes, if no edit is lost and no zone, link or place is in cell units.',
    }),
  ),
});

export const STANDARD_PAGE = 100;

const PartOfIdSchema = Type.String({ pattern: '^[A-Za-z0-9._-]{0,128}$', examples: ['3.'] });

export const ListQuerySchema = Strict({
  prefix: Type.Optional(Described(PartOfIdSchema, { description: 'Only ids that start with this.' })),
  after: Type.Optional(Described(PartOfIdSchema, { description: 'The `next` of the page before.' })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 1000, default: STANDARD_PAGE })),
});

export const MapListSchema = Type.Object(
  {
    maps: Type.Array(MapDescriptionSchema),
    next: Nullable(Type.String({ description: 'Pass it as `after` for the next page; null on the last.' })),
  },
  { title: 'MapList' },
);

export const SourceQuerySchema = Strict({
  name: Type.Optional(Type.String({ description: 'Picks one of several files. The default is the first.' })),
});

export type MapDescription = Static<typeof MapDescriptionSchema>;
export type IndexStatus = Static<typeof IndexStatusSchema>;
export type MapList = Static<typeof MapListSchema>;
export type ListQuery = Static<typeof ListQuerySchema>;
