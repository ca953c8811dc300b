import { type Static, Type } from '@sinclair/typebox';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { ByName, Described, Nullable, Strict } from './building-blocks.js';
import { NameSchema } from './geometry.js';

export const SitePathSchema = Strict({
  id: Described(NameSchema, { description: 'A site and a map may have the same id.', examples: ['campus'] }),
});

export const POINT_ON_MAP_FIELDS = {
  map: Described(NameSchema, { description: "One of the site's maps." }),
  x: Type.Optional(Type.Number()),
  y: Type.Optional(Type.Number()),
  place: Type.Optional(Described(NameSchema, { description: 'A place of that map, instead of `x` and `y`.' })),
};

const Price = (description: string) => Type.Number({ minimum: 0, maximum: FARTHEST_COORDINATE, description });

const Label = (description: string) => Type.Optional(Type.String({ maxLength: 256, description }));

const StopSchema = Strict(
  { ...POINT_ON_MAP_FIELDS, label: Label('What directions call it, such as "floor 2". By default, its map\'s id.') },
  { title: 'Stop' },
);

const CONNECTOR_FIELDS = {
  label: Label('What directions call it, such as "the main lift". By default, its name.'),
  stops: Type.Array(StopSchema, {
    minItems: 2,
    description: "In the order of travel, and in the maps' default units. One that cannot be stood on is passed by.",
  }),
  cost: Price('What any ride costs.'),
  perStop: Price('Added for each stop that a ride goes on by.'),
  oneWay: Type.Boolean({ description: 'Whether it only leads to later stops.' }),
  active: Type.Boolean({ description: 'Whether it serves a question that does not say.' }),
};

const ConnectorRequestSchema = Strict(
  { ...Type.Partial(Type.Object(CONNECTOR_FIELDS)).properties, stops: CONNECTOR_FIELDS.stops },
  {
    title: 'ConnectorRequest',
    description: 'A lift, stairs or a portal. By default it is active, leads both ways and costs nothing.',
  },
);

const ConnectorSchema = Type.Object(CONNECTOR_FIELDS, { title: 'Connector' });

const MapsSchema = Type.Array(NameSchema, { minItems: 1, description: 'Their default units must agree.' });
const CONNECTORS = 'By name. Dots group names: `stairs` also switches `stairs.east`.';

const stops = ['yard', 'roof'].map((map) => ({ map, x: 6, y: 0 }));

export const SiteRequestSchema = Strict(
  { maps: MapsSchema, connectors: Type.Optional(ByName(ConnectorRequestSchema, CONNECTORS)) },
  { title: 'SiteRequest', examples: [{ maps: ['yard', 'roof'], connectors: { ladder: { stops, cost: 5 } } }] },
);

export const SiteRevisionSchema = Type.Integer({
  description: "Rises with each write of the site, and never repeats. It does not rise with its maps'.",
});

export const SiteDescriptionSchema = Type.Object(
  {
    id: Type.String(),
    revision: SiteRevisionSchema,
    maps: MapsSchema,
    connectors: ByName(ConnectorSchema, CONNECTORS),
    updatedAt: Type.String({ format: 'date-time' }),
  },
  { title: 'SiteDescription' },
);

export const SiteListSchema = Type.Object(
  {
    sites: Type.Array(SiteDescriptionSchema, { description: 'Fewer than `limit` where they are very large.' }),
    next: Nullable(Type.String({ description: 'Pass it as `after` for the next page; null on the last.' })),
  },
  { title: 'SiteList' },
);

export type Connector = Static<typeof ConnectorSchema>;
export type Stop = Connector['stops'][number];
export type SiteRequest = Static<typeof SiteRequestSchema>;
export type SiteDescription = Static<typeof SiteDescriptionSchema>;
export type SiteList = Static<typeof SiteListSchema>;
