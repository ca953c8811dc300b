import { type Static, Type } from '@sinclair/typebox';
import { invalid } from '../base/refusal.js';
import { Choice, Strict } from './building-blocks.js';
import { decimal } from './decimal.js';
import { CornersSchema, UnitsSchema, type Where } from './geometry.js';
import { parseWhere } from './point-option.js';
import { PathStyleSchema, ROUTE_OPTIONS } from './questions/routes.js';
import { TRAVELLER_FIELDS, type TravellerRequest } from './questions/traveller.js';
import { quote } from './quote.js';
import { readUrlValues } from './validate.js';

const BodySchema = Strict({ size: TRAVELLER_FIELDS.size, keepAway: TRAVELLER_FIELDS.keepAway });
const TerrainsSchema = Strict({ terrain: TRAVELLER_FIELDS.terrain });

const ImageViewSchema = Choice(['map', 'terrain', 'regions'], {
  title: 'ImageView',
  description:
    'What the cells show: terrain with zones and links over it (`map`, the default), terrain alone, ' +
    "or a colour for each region. Walkable cells are light and blocked ones dark, in their terrain's `color`. " +
    'A closed door is orange, a zone with a cost amber, and a one-way zone teal. ' +
    'A link is a violet line with a dot at each end that it leads to, and the route is magenta.',
});

export const ImageQuerySchema = Strict({
  scale: Type.Optional(
    Type.Integer({
      minimum: 1,
      description:
        'Pixels between neighbouring centres. The default makes a picture that fits a screen and the limit on pixels. ' +
        'At 1 each cell is one pixel, on hex grids too.',
    }),
  ),
  view: Type.Optional(ImageViewSchema),
  from: Type.Optional(
    Type.String({ description: 'The start of a route to draw, as `x,y` or a place. It is marked by a ring.' }),
  ),
  to: Type.Optional(Type.String({ description: 'The goal of that route, likewise. It is marked by a dot.' })),
  pathStyle: Type.Optional(PathStyleSchema),
  snap: Type.Optional(
    Type.Number({
      minimum: 0,
      description: 'An end that is outside or not usable moves to the nearest usable centre within this distance.',
    }),
  ),
  within: ROUTE_OPTIONS.within,
  inSight: ROUTE_OPTIONS.inSight,
  partial: ROUTE_OPTIONS.partial,
  explored: Type.Optional(Type.Boolean({ description: 'Tints blue the cells that A* expanded to find the route.' })),
  units: Type.Optional(UnitsSchema),
  profile: TRAVELLER_FIELDS.profile,
  moves: TRAVELLER_FIELDS.moves,
  corners: Type.Optional(CornersSchema),
  radius: Type.Optional(
    Type.Number({
      minimum: 0,
      description:
        "The traveller's radius. Ground where it or `size` does not fit is greyed, except with `moves=any` over one cost.",
    }),
  ),
  size: Type.Optional(Type.String({ description: "The traveller's block of cells, as `2` or as `width,height`." })),
  keepAway: Type.Optional(Type.String({ description: 'Keeps the route to the middle, as `distance,cost`.' })),
  terrain: Type.Optional(
    Type.Array(Type.String(), { description: "The traveller's cost of a terrain, as `name:3` or `name:blocked`." }),
  ),
  spacing: Type.Optional(
    Type.Number({ exclusiveMinimum: 0, description: 'Marks the points of a path with this spacing.' }),
  ),
});

export type ImageView = Static<typeof ImageViewSchema>;
export type ImageQuery = Static<typeof ImageQuerySchema>;

type Body = Pick<TravellerRequest, 'size' | 'keepAway'>;

/** An image's query with its lists of numbers read. It has both points or neither. */
export type ImageRequest = Omit<ImageQuery, 'from' | 'to' | 'terrain' | keyof Body> &
  Body &
  Pick<TravellerRequest, 'terrain'> & { readonly from?: Where; readonly to?: Where };

export function readImageQuery({ from, to, size, keepAway, terrain, ...others }: ImageQuery): ImageRequest {
  const rest = { ...others, ...readBodyOptions({ size, keepAway }), ...(terrain && readTerrains(terrain)) };
  if (from !== undefined && to !== undefined)
    return { ...rest, from: parseWhere('from', from), to: parseWhere('to', to) };
  if (from === undefined && to === undefined && !rest.explored) return rest;
  throw invalid('Drawing a route, or the cells explored for it, needs both `from` and `to`: add from=x,y&to=x,y.');
}

function readTerrains(texts: readonly string[]): Pick<TravellerRequest, 'terrain'> {
  const overrides = texts.map((text) => {
    const [, name, price = ''] = /^([^:]+):(.+)$/.exec(text) ?? [];
    if (price === 'blocked') return [name, { blocked: true }];
    if (Number.isFinite(decimal(price))) return [name, { cost: decimal(price) }];
    throw invalid(`Option terrain must be name:cost or name:blocked, not ${quote(text)}.`);
  });
  return readUrlValues(TerrainsSchema, { terrain: Object.fromEntries(overrides) }, 'query');
}

/** `size` and `keepAway` as a URL or a flag gives them. */
export function readBodyOptions({ size, keepAway }: Pick<ImageQuery, keyof Body>): Body {
  const pairOf = (option: string, text: string, names: readonly string[]): object => {
    const numbers = text.split(',').map(decimal);
    if (numbers.length === 2 && numbers.every(Number.isFinite))
      return Object.fromEntries(names.map((name, at) => [name, numbers[at]]));
    throw invalid(`Option ${option} must be two numbers as ${names.join()}, not ${quote(text)}.`);
  };
  const body = {
    size: size?.includes(',') ? pairOf('size', size, ['width', 'height']) : size,
    keepAway: keepAway && pairOf('keepAway', keepAway, ['distance', 'cost']),
  };
  return readUrlValues(BodySchema, body, 'query');
}
