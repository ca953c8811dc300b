import type { Point } from '../../grid/point.js';
import { plain } from '../names.js';
import type { Part } from '../part.js';
import { type Marks, marksOf, propertiesOf } from './properties.js';

const DEEPEST_GROUP = 32;

/** A layer that is not a group, with what it gets from the groups around it. */
export interface Layer {
  readonly part: Part;
  /** The names of its groups, outermost first, and then its own. */
  readonly path: readonly string[];
  /** Its groups' and its own. */
  readonly marks: readonly Marks[];
  /** In pixels on the screen. */
  readonly offset: Point;
}

/** A map's layers from the bottom up. Hidden ones count: a collision layer is usually hidden. */
export function layersOf(parent: Part, group?: Layer): Layer[] {
  if (group && group.path.length > DEEPEST_GROUP) throw parent.fault(`lies in more than ${DEEPEST_GROUP} groups`);
  return parent.list('layers', 'layer').flatMap((part) => {
    const layer = {
      part,
      path: [...(group?.path ?? []), part.text('name')],
      marks: [...(group?.marks ?? []), marksOf(propertiesOf(part), part.text('class'))],
      offset: {
        x: (group?.offset.x ?? 0) + part.number('offsetx', 0),
        y: (group?.offset.y ?? 0) + part.number('offsety', 0),
      },
    };
    return part.has('layers') || part.text('type') === 'group' ? layersOf(part, layer) : [layer];
  });
}

/** Whether the layer's own name is this, in any letter case. */
export function isNamed({ path }: Layer, wanted: string): boolean {
  return plain(path[path.length - 1]) === plain(wanted);
}

/** The layers of a name or, failing that, those in a group of that name or at a path such as `indoors/walls`. */
export function findLayers(layers: readonly Layer[], wanted: string): Layer[] {
  const named = layers.filter((layer) => isNamed(layer, wanted));
  if (named.length > 0) return named;
  return layers.filter(({ path }) => `/${path.map(plain).join('/')}/`.includes(`/${plain(wanted)}/`));
}
