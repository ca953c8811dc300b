import { type Static, type TObject, Type } from '@sinclair/typebox';
import type { FeatureList } from '../grid/features.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { Described, Strict } from './building-blocks.js';
import { CostSchema, NameSchema, PointSchema, ShapePointSchema, ShapeSchema, UnitsSchema } from './geometry.js';
import { IndexStatusSchema, MapPathSchema, RevisionSchema } from './maps.js';
import { PROFILE_FIELDS } from './questions/traveller.js';

export const FeaturePathSchema = Strict({
  ...MapPathSchema.properties,
  name: Described(NameSchema, {
    description: 'Dots group names: `door` also switches `door.north`.',
    examples: ['north'],
  }),
});

const THIRTY_DAYS_MS = 30 * 24 * 3600_000;

const ActiveSchema = Type.Boolean({ description: 'Whether it applies to a question that does not say.' });
const OneWaySchema = Type.Boolean({ description: 'Whether it only leads from `from` to `to`.' });

const zoneEffects = {
  shape: ShapeSchema,
  blocked: Type.Optional(Type.Boolean({ description: 'Closes its cells, as a door does.' })),
  cost: Type.Optional(
    Described(CostSchema, { description: "Replaces its cells' cost; the worst of overlapping zones wins." }),
  ),
  direction: Type.Optional(ShapePointSchema),
};

const linkEnds = {
  from: PointSchema,
  to: PointSchema,
  cost: Type.Number({ minimum: 0, maximum: FARTHEST_COORDINATE, description: 'The whole price of taking it.' }),
};

export const ZoneRequestSchema = Strict(
  {
    ...zoneEffects,
    active: Type.Optional(ActiveSchema),
    units: Type.Optional(UnitsSchema),
    expiresInMs: Type.Optional(
      Type.Number({
        minimum: 0,
        maximum: THIRTY_DAYS_MS,
        description: 'It is then deleted, unless it is written again.',
      }),
    ),
  },
  {
    title: 'ZoneRequest',
    description:
      'Needs at least one of `blocked`, `cost` and `direction`, and is active unless it says otherwise. No move ' +
      'that starts or ends in it may have a negative dot product with `direction`. It never opens a blocked cell.',
    examples: [{ shape: { type: 'rect', from: { x: 3, y: 0 }, to: { x: 3, y: 0 } }, blocked: true }],
  },
);

export const LinkRequestSchema = Strict(
  {
    ...linkEnds,
    oneWay: Type.Optional(OneWaySchema),
    active: Type.Optional(ActiveSchema),
    units: Type.Optional(UnitsSchema),
  },
  {
    title: 'LinkRequest',
    description: 'Both ends must be on the map. It is active and leads both ways unless it says otherwise.',
    examples: [{ from: { x: 2, y: 2 }, to: { x: 4, y: 2 }, cost: 3 }],
  },
);

export const ProfileRequestSchema = Strict(PROFILE_FIELDS, {
  title: 'ProfileRequest',
  description: 'A name in it that has ceased to match anything is passed over.',
  examples: [{ moves: 8, snap: 2 }],
});

export const SwitchSchema = Strict({ active: ActiveSchema }, { title: 'Switch', examples: [{ active: false }] });

export const RemovalSchema = Type.Object({ revision: RevisionSchema }, { title: 'Removal' });

const stored = { name: Type.String(), active: ActiveSchema, units: UnitsSchema };
const ZoneSchema = Type.Object(
  { ...stored, ...zoneEffects, expiresAt: Type.Optional(Type.String({ format: 'date-time' })) },
  { title: 'Zone' },
);
const LinkSchema = Type.Object({ ...stored, ...linkEnds, oneWay: OneWaySchema }, { title: 'Link' });

const ProfileSchema = Type.Object(
  { name: Type.String(), ...PROFILE_FIELDS, units: UnitsSchema, index: IndexStatusSchema },
  { title: 'Profile' },
);

export interface FeatureContract {
  /** The field of a map, and of a change to one, that holds them. */
  readonly list: FeatureList;
  readonly description: string;
  readonly request: typeof ZoneRequestSchema | typeof LinkRequestSchema | typeof ProfileRequestSchema;
  readonly item: TObject;
}

export const FEATURES = {
  zone: {
    list: 'zones',
    description: 'A zone is a door, a slow area or a one-way aisle.',
    request: ZoneRequestSchema,
    item: ZoneSchema,
  },
  link: {
    list: 'links',
    description: 'A link joins two cells: stairs, a lift or a portal.',
    request: LinkRequestSchema,
    item: LinkSchema,
  },
  profile: {
    list: 'profiles',
    description: 'A profile is a kind of traveller that questions can name, with an index of its own.',
    request: ProfileRequestSchema,
    item: ProfileSchema,
  },
} as const satisfies Record<string, FeatureContract>;

export type FeatureKind = keyof typeof FEATURES;
export const FEATURE_KINDS = Object.keys(FEATURES) as FeatureKind[];
export type FeatureRequests = { [Kind in FeatureKind]: Static<(typeof FEATURES)[Kind]['request']> };
