import { type Static, Type } from '@sinclair/typebox';
import { Choice } from '../building-blocks.js';

const ActionSchema = Choice(
  ['start', 'left', 'right', 'slight_left', 'slight_right', 'turn_around', 'ride', 'arrive'],
  {
    title: 'Action',
    description:
      "Left and right are as on the map's picture. A turn under 45° is slight, and one over 135° a `turn_around`.",
  },
);

export const DirectionSchema = Type.Object(
  {
    action: ActionSchema,
    distance: Type.Number({ description: 'What is walked from here to the next action.' }),
    pathIndex: Type.Integer({
      description: "The index in `path` of where it is done; for a link's ride, of its entry.",
    }),
    part: Type.Optional(Type.Integer({ description: 'On a site: the index in `parts` of where it is done.' })),
    link: Type.Optional(Type.String({ description: 'The link that a `ride` takes.' })),
    connector: Type.Optional(Type.String({ description: 'The connector that a `ride` takes.' })),
    near: Type.Optional(Type.String({ description: 'The name of a place that is close and in sight.' })),
    text: Type.String({ description: "Plain text in English, with places' labels as they were written." }),
  },
  { title: 'Direction' },
);

export const GeometrySchema = Type.Object(
  {
    type: Choice(['LineString']),
    coordinates: Type.Array(Type.Array(Type.Number(), { minItems: 2, maxItems: 2 }), { minItems: 2 }),
  },
  { title: 'Geometry', description: "A GeoJSON LineString in the request's units." },
);

export type Action = Static<typeof ActionSchema>;
export type Direction = Static<typeof DirectionSchema>;
export type Geometry = Static<typeof GeometrySchema>;
