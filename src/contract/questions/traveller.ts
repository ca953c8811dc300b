import { type Static, type TObject, type TSchema, type TUnsafe, Type } from '@sinclair/typebox';
import { Described, Strict } from '../building-blocks.js';
import { CornersSchema, CostSchema, MovesSchema, NameSchema, ShapeSchema, UnitsSchema } from '../geometry.js';

export function ByName<Value extends TSchema>(
  value: Value,
  description: string,
): TUnsafe<Record<string, Static<Value>>> {
  return Type.Unsafe({ type: 'object', additionalProperties: value, description });
}

export const TerrainOverrideSchema = Strict(
  {
    cost: Type.Optional(CostSchema),
    blocked: Type.Optional(
      Type.Boolean({ description: '`false` alone opens a blocked terrain at cost 1, and leaves any other as it is.' }),
    ),
  },
  { title: 'TerrainOverride', description: 'A `cost`, or `blocked`.' },
);

/** What a profile keeps. */
export const PROFILE_FIELDS = {
  units: Type.Optional(UnitsSchema),
  moves: Type.Optional(MovesSchema),
  corners: Type.Optional(CornersSchema),
  radius: Type.Optional(
    Type.Number({
      minimum: 0,
      description:
        "A cell is usable when its centre is at least this far from every blocked cell's square and the map's edge. Square grids only.",
    }),
  ),
  terrain: Type.Optional(ByName(TerrainOverrideSchema, 'Other costs for terrains, by name.')),
  zones: Type.Optional(
    ByName(
      Type.Boolean(),
      'Zones that are active or not for this traveller. `door` also switches `door.north`; the longer name wins.',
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
