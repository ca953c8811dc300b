import { type Static, Type } from '@sinclair/typebox';
import { ByName, Described, Nullable, REFUSES_NULL, Strict } from './building-blocks.js';
import { LinkRequestSchema, PlaceRequestSchema, ProfileRequestSchema, ZoneRequestSchema } from './features.js';
import { NameSchema, ShapeSchema, UnitsSchema } from './geometry.js';
import { TerrainOverrideSchema } from './questions/traveller.js';

const WRITTEN = 'By name: each as its own PUT would write it, or null to remove it if it is there.';

const EditSchema = Strict(
  { shape: ShapeSchema, terrain: Described(NameSchema, { description: "One of the map's terrains." }) },
  { title: 'Edit' },
);

export const PatchSchema = Strict(
  {
    terrains: Type.Optional(
      ByName(
        TerrainOverrideSchema,
        'Terrains to add, or to give another cost, before `edits`. None can be removed, and `open` and `wall` cannot be changed.',
        { [REFUSES_NULL]: true },
      ),
    ),
    edits: Type.Optional(
      Type.Array(EditSchema, {
        description:
          "Painted in order. One that changes a cell drops the upload's `NO_WALLS` and `FRAGMENTED` warnings, whose counts no longer hold.",
      }),
    ),
    units: Type.Optional(UnitsSchema),
    zones: Type.Optional(ByName(Nullable(ZoneRequestSchema), WRITTEN)),
    links: Type.Optional(ByName(Nullable(LinkRequestSchema), WRITTEN)),
    places: Type.Optional(ByName(Nullable(PlaceRequestSchema), WRITTEN)),
    profiles: Type.Optional(ByName(Nullable(ProfileRequestSchema), WRITTEN)),
  },
  {
    title: 'Edits',
    description: 'At least one part. `units` is for `edits` alone.',
    examples: [{ edits: [{ shape: { type: 'rect', from: { x: 3, y: 2 }, to: { x: 3, y: 2 } }, terrain: 'open' }] }],
  },
);

export type PatchRequest = Static<typeof PatchSchema>;
