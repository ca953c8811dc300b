import { trial } from '../other-readings.js';
import type { Fields, Part } from '../part.js';
import type { Landmark } from '../reader.js';
import { DrawnTile } from './drawn-tile.js';
import type { MapObject } from './objects.js';
import { type Outline, outlineOf, placementOf, shift, transformed } from './outlines.js';
import { classOf, dataOf } from './properties.js';
import type { TiledMap } from './tiled-map.js';

/** The named objects, with what their tiles and templates give them. A damaged one that blocks nothing is passed by. */
export function* landmarksOf(map: TiledMap): Generator<Landmark> {
  const known = new Map<Part, Fields>();
  const propertiesOf = (part: Part): Fields => known.set(part, known.get(part) ?? dataOf(part)).get(part) as Fields;
  for (const object of map.objects) {
    const landmark = trial((): Landmark | undefined => {
      const { part, template, placed } = object;
      const name = part.text('name') || (template?.text('name') ?? '');
      if (name.trim() === '') return undefined;
      const givers = [placed?.tile?.part, template, part].filter((giver) => giver !== undefined);
      const { points, isClosed } = transformed(groundOf(object, map), map.projection.toPlane);
      return {
        name,
        className: givers.map(classOf).findLast((className) => className !== ''),
        ...(!isClosed && { at: points[0] }),
        ...(isClosed && { outline: points }),
        properties: givers.map(propertiesOf),
      };
    });
    if (landmark?.at ?? landmark?.outline) yield landmark;
  }
}

/** On the screen. Of a tile whose size is in a tileset that is missing, only the position is known. */
function groundOf({ part, layer, placed }: MapObject, { projection, limits }: TiledMap): Outline {
  const moved = (outline: Outline): Outline => transformed(outline, shift(layer.offset));
  if (placed === undefined) return moved(outlineOf(part, projection.toScreen, limits));
  return (
    trial(() => DrawnTile.asObject(placed, part, layer.offset, projection).ground) ??
    moved({ points: [placementOf(part, projection.toScreen)({ x: 0, y: 0 })], isClosed: false })
  );
}
