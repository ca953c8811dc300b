import { type Static, type TSchema, Type } from '@sinclair/typebox';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { Described, Strict } from './building-blocks.js';
import { CostSchema, NameSchema, PointSchema, ShapePointSchema, ShapeSchema, UnitsSchema } from './geometry.js';
import { MapPathSchema, RevisionSchema } from './maps.js';

export const FeaturePathSchema = Strict({
  ...MapPathSchema.properties,
  name: Described(NameSchema, {
    description: 'Dots group names: `door` also switches `door.north`.',
    examples: ['north'],
  }),
});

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
  { ...zoneEffects, active: Type.Optional(ActiveSchema), units: Type.Optional(UnitsSchema) },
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

export const SwitchSchema = Strict({ active: ActiveSchema }, { title: 'Switch', examples: [{ active: false }] });

export const RemovalSchema = Type.Object({ revision: RevisionSchema }, { title: 'Removal' });

const stored = { name: Type.String(), active: ActiveSchema, units: UnitsSchema };
const ZoneSchema = Type.Object({ ...stored, ...zoneEffects }, { title: 'Zone' });
const LinkSchema = Type.Object({ ...stored, ...linkEnds, oneWay: OneWaySchema }, { title: 'Link' });

export interface FeatureContract {
  readonly description: string;
  readonly request: typeof ZoneRequestSchema | typeof LinkRequestSchema;
  readonly answer: TSchema;
  readonly list: TSchema;
}

export const FEATURES = {
  zone: {
    description: 'A zone is a door, a slow area or a one-way aisle.',
    request: ZoneRequestSchema,
    answer: Type.Object({ revision: RevisionSchema, ...ZoneSchema.properties }, { title: 'ZoneAnswer' }),
    list: Type.Object({ revision: RevisionSchema, zones: Type.Array(ZoneSchema) }, { title: 'ZoneList' }),
  },
  link: {
    description: 'A link joins two cells: stairs, a lift or a portal.',
    request: LinkRequestSchema,
    answer: Type.Object({ revision: RevisionSchema, ...LinkSchema.properties }, { title: 'LinkAnswer' }),
    list: Type.Object({ revision: RevisionSchema, links: Type.Array(LinkSchema) }, { title: 'LinkList' }),
  },
} satisfies Record<string, FeatureContract>;

export type FeatureKind = keyof typeof FEATURES;
export type ZoneRequest = Static<typeof ZoneRequestSchema>;
export type LinkRequest = Static<typeof LinkRequestSchema>;
