import { type Static, type TObject, Type } from '@sinclair/typebox';
import type { Block } from '../../grid/features.js';
import { MOVES, type Moves } from '../../grid/grid-map.js';
import { ByName, Described, Strict } from '../building-blocks.js';
import { CornersSchema, CostSchema, NameSchema, ShapeSchema, UnitsSchema } from '../geometry.js';

export const TerrainOverrideSchema = Strict(
  {
    cost: Type.Optional(CostSchema),
    blocked: Type.Optional(
      Type.Boolean({ description: '`false` alone opens a blocked terrain at cost 1, and leaves any other as it is.' }),
    ),
  },
  { title: 'TerrainOverride', description: 'A `cost`, or `blocked`.' },
);

const TravellerMovesSchema = Type.Unsafe<Moves | 'any'>({
  type: ['integer', 'string'],
  enum: [...MOVES, 'any'],
  title: 'TravellerMoves',
  description:
    'The neighbours of a cell: 4 or 8 on square grids, 6 on hex grids. With `any`, on square grids, a route is a line at any angle between the very points given. Cell (x, y) then covers x ± 0.5 and y ± 0.5, and a point on a border is usable when a cell that it touches is.',
});

const SIDE = { minimum: 1, maximum: 32_767 };

const SizeSchema = Type.Unsafe<number | Block>({
  ...Strict({ width: Type.Integer(SIDE), height: Type.Integer(SIDE) }),
  ...SIDE,
  type: ['integer', 'object'],
  title: 'Size',
  description:
    "The block of cells that the traveller covers, as one side or as both. Its position is the block's cell of least x and y, and costs as its dearest cell. It does not go with `radius`, `keepAway` or `any`.",
});

const KeepAwaySchema = Strict(
  {
    distance: Type.Number({ exclusiveMinimum: 0, description: 'How far beyond the `radius` walls are felt.' }),
    cost: Type.Number({
      minimum: 1,
      maximum: 1000,
      description: 'What costs are multiplied by where it touches a wall.',
    }),
  },
  {
    title: 'KeepAway',
    description:
      'Makes cells near walls dearer, so that routes keep to the middle. It closes nothing. A cost is multiplied by `1 + (cost − 1) · max(0, 1 − (clearance − radius) / distance)`, with the `clearance` of `locate`.',
  },
);

/** What a profile keeps. */
export const PROFILE_FIELDS = {
  units: Type.Optional(UnitsSchema),
  moves: Type.Optional(TravellerMovesSchema),
  corners: Type.Optional(CornersSchema),
  radius: Type.Optional(
    Type.Number({
      minimum: 0,
      description:
        "A cell is usable when its centre is at least this far from every blocked cell's square and the map's edge. With `any`, the whole line keeps it. Square grids only.",
    }),
  ),
  size: Type.Optional(SizeSchema),
  keepAway: Type.Optional(KeepAwaySchema),
  terrain: Type.Optional(ByName(TerrainOverrideSchema, 'Other costs for terrains, by name.')),
  zones: Type.Optional(
    ByName(
      Type.Boolean(),
      'Zones that are active or not for this traveller. `door` also switches `door.north`; the longer name wins. A name that matches nothing is refused.',
    ),
  ),
  links: Type.Optional(
    ByName(Type.Boolean(), 'Links that are active or not for this traveller, named as `zones` are.'),
  ),
  snap: Type.Optional(
    Type.Number({
      minimum: 0,
      description:
        'A given point that is outside or not usable moves to the nearest usable centre within this distance, and `snapped` reports it.',
    }),
  ),
};

/** How the traveller moves. Every question takes these. */
export const TRAVELLER_FIELDS = {
  profile: Type.Optional(
    Described(NameSchema, {
      description: "One of the map's profiles, which gives the fields that the request leaves out.",
    }),
  ),
  ...PROFILE_FIELDS,
  avoid: Type.Optional(Type.Array(ShapeSchema, { description: 'Shapes that are blocked for this request.' })),
  revision: Type.Optional(
    Type.Integer({ minimum: 0, description: 'Answer only from this revision of the map; otherwise 409.' }),
  ),
  timeoutMs: Type.Optional(Type.Integer({ minimum: 1, description: "May only lower the service's deadline." })),
};

export type TravellerRequest = Static<TObject<typeof TRAVELLER_FIELDS>>;
export type TerrainOverride = Static<typeof TerrainOverrideSchema>;

export const SeeThroughSchema = Type.Array(Type.String(), {
  description: 'Blocked terrains and zones that do not stop sight, by name.',
});
