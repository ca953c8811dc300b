import { type Static, Type } from '@sinclair/typebox';
import { invalid } from '../base/refusal.js';
import type { Point } from '../grid/point.js';
import { Choice, Strict } from './building-blocks.js';
import { CornersSchema, MovesSchema, UnitsSchema } from './geometry.js';
import { parsePoint } from './point-option.js';
import { PathStyleSchema } from './questions/routes.js';

const ImageViewSchema = Choice(['map', 'terrain', 'regions'], {
  title: 'ImageView',
  description:
    'What the cells show: terrain with zones and links over it (`map`, the default), terrain alone, ' +
    'or a colour for each region.',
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
  from: Type.Optional(Type.String({ description: 'The start of a route to draw, as `x,y`. It is marked by a ring.' })),
  to: Type.Optional(Type.String({ description: 'The goal of that route, as `x,y`. It is marked by a dot.' })),
  pathStyle: Type.Optional(PathStyleSchema),
  snap: Type.Optional(
    Type.Number({
      minimum: 0,
      description: 'An end that is outside or not usable moves to the nearest usable centre within this distance.',
    }),
  ),
  explored: Type.Optional(Type.Boolean({ description: 'Tints the cells that A* expanded to find the route.' })),
  units: Type.Optional(UnitsSchema),
  moves: Type.Optional(MovesSchema),
  corners: Type.Optional(CornersSchema),
  radius: Type.Optional(
    Type.Number({ minimum: 0, description: "The traveller's radius. Ground where it does not fit is greyed." }),
  ),
});

export type ImageView = Static<typeof ImageViewSchema>;
export type ImageQuery = Static<typeof ImageQuerySchema>;

/** An image's query with its points read. It has both of them or neither. */
export type ImageRequest = Omit<ImageQuery, 'from' | 'to'> & { readonly from?: Point; readonly to?: Point };

export function readImageQuery({ from, to, ...rest }: ImageQuery): ImageRequest {
  if (from !== undefined && to !== undefined)
    return { ...rest, from: parsePoint('from', from), to: parsePoint('to', to) };
  if (from === undefined && to === undefined && !rest.explored) return rest;
  throw invalid('Drawing a route, or the cells explored for it, needs both `from` and `to`: add from=x,y&to=x,y.');
}
