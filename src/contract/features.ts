import { type Static, type TObject, type TSchema, Type } from '@sinclair/typebox';
import { type FeatureList, LONGEST_LABEL, MOST_DATA_BYTES } from '../grid/features.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { Described, Strict } from './building-blocks.js';
import { CostSchema, NameSchema, PointSchema, ShapePointSchema, ShapeSchema, UnitsSchema } from './geometry.js';
import { IndexStatusSchema, MapPathSchema, RevisionSchema, WarningSchema } from './maps.js';
import { PROFILE_FIELDS } from './questions/traveller.js';

export const FeaturePathSchema = Strict({
  ...MapPathSchema.properties,
  name: Described(NameSchema, {
    description: 'Dots group names: `door` also switches `door.north`.',
    examples: ['north'],
  }),
});

export const THIRTY_DAYS_MS = 30 * 24 * 3600_000;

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

const placeFields = {
  at: Type.Optional(ShapePointSchema),
  shape: Type.Optional(ShapeSchema),
  yaw: Type.Optional(
    Type.Number({
      description: 'Which way one faces there, in radians from the x axis. A path with `headings` ends with it.',
    }),
  ),
  label: Type.Optional(Type.String({ maxLength: LONGEST_LABEL, description: 'What directions call it.' })),
  data: Type.Optional(Type.Unknown({ description: `Any JSON of up to ${MOST_DATA_BYTES} bytes. It is only kept.` })),
};

const Ignored = (schema: TSchema) => Type.Optional(Described(schema, { description: 'Ignored.' }));

/** What a feature has when it is read. A write takes them, so that one can be sent back as it came. */
const readBack = {
  name: Ignored(Type.String()),
  revision: Ignored(Type.Integer()),
  warnings: Ignored(Type.Array(Type.Unknown())),
};
const placeReadBack = { ...readBack, imported: Ignored(Type.Boolean()) };
const profileReadBack = { ...readBack, index: Ignored(Type.Object({})) };

export const IGNORED_FIELDS = Object.keys({ ...placeReadBack, ...profileReadBack });

export const ZoneRequestSchema = Strict(
  {
    ...zoneEffects,
    active: Type.Optional(ActiveSchema),
    units: Type.Optional(UnitsSchema),
    expiresInMs: Type.Optional(
      Type.Number({
        minimum: 0,
        maximum: THIRTY_DAYS_MS,
        description: 'It is deleted within a second after that, under a new revision, unless it is written again.',
      }),
    ),
    expiresAt: Type.Optional(
      Type.String({
        pattern: '^\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(Z|[+-]\\d\\d:\\d\\d)$',
        description: 'The same as a time. `expiresInMs` overrules it.',
        examples: ['2027-01-31T09:30:00Z'],
      }),
    ),
    ...readBack,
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
    ...readBack,
  },
  {
    title: 'LinkRequest',
    description: 'Both ends must be on the map. It is active and leads both ways unless it says otherwise.',
    examples: [{ from: { x: 2, y: 2 }, to: { x: 4, y: 2 }, cost: 3 }],
  },
);

export const PlaceRequestSchema = Strict(
  { ...placeFields, units: Type.Optional(UnitsSchema), ...placeReadBack },
  {
    title: 'PlaceRequest',
    description:
      'Needs `at` or `shape`. Without `at`, it stands at the usable cell of its shape that is nearest to the middle ' +
      "of the shape's bounding box.",
    examples: [{ at: { x: 6, y: 4 }, label: 'North gate' }],
  },
);

export const ProfileRequestSchema = Strict(
  { ...PROFILE_FIELDS, ...profileReadBack },
  {
    title: 'ProfileRequest',
    description: 'A name in it that has ceased to match anything is passed over.',
    examples: [{ moves: 8, snap: 2 }],
  },
);

export const SwitchSchema = Strict({ active: ActiveSchema }, { title: 'Switch', examples: [{ active: false }] });

export const WriteWarningsSchema = Type.Array(WarningSchema, { description: 'Only in the answer to a write.' });

export const RemovalSchema = Type.Object({ revision: RevisionSchema }, { title: 'Removal' });

const stored = { name: Type.String(), active: ActiveSchema, units: UnitsSchema };
const ZoneSchema = Type.Object(
  { ...stored, ...zoneEffects, expiresAt: Type.Optional(Type.String({ format: 'date-time' })) },
  { title: 'Zone' },
);
const LinkSchema = Type.Object({ ...stored, ...linkEnds, oneWay: OneWaySchema }, { title: 'Link' });

const PlaceSchema = Type.Object(
  {
    name: Type.String(),
    ...placeFields,
    units: UnitsSchema,
    imported: Type.Optional(Type.Boolean({ description: "It came with the map's file; a new upload replaces it." })),
  },
  { title: 'Place' },
);

const ProfileSchema = Type.Object(
  { name: Type.String(), ...PROFILE_FIELDS, units: UnitsSchema, index: IndexStatusSchema },
  { title: 'Profile' },
);

export interface FeatureContract {
  /** The field of a map, and of a change to one, that holds them. */
  readonly list: FeatureList;
  /** The part of the OpenAPI page that has their calls. */
  readonly tag: string;
  readonly description: string;
  readonly request: TObject;
  readonly item: TObject;
}

export const FEATURES = {
  zone: {
    list: 'zones',
    tag: 'Zones and links',
    description: 'A zone is a door, a slow area or a one-way aisle.',
    request: ZoneRequestSchema,
    item: ZoneSchema,
  },
  link: {
    list: 'links',
    tag: 'Zones and links',
    description: 'A link joins two cells: stairs, a lift or a portal.',
    request: LinkRequestSchema,
    item: LinkSchema,
  },
  place: {
    list: 'places',
    tag: 'Places',
    description: 'A place is a point or an area that questions can name.',
    request: PlaceRequestSchema,
    item: PlaceSchema,
  },
  profile: {
    list: 'profiles',
    tag: 'Profiles',
    description: 'A profile is a kind of traveller that questions can name, with an index of its own.',
    request: ProfileRequestSchema,
    item: ProfileSchema,
  },
} as const satisfies Record<string, FeatureContract>;

export type FeatureKind = keyof typeof FEATURES;
export const FEATURE_KINDS = Object.keys(FEATURES) as FeatureKind[];
export type FeatureRequests = { [Kind in FeatureKind]: Static<(typeof FEATURES)[Kind]['request']> };
