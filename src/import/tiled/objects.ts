import type { Part } from '../part.js';
import { ID_MASK } from './chunks.js';
import type { Layer } from './layers.js';
import { classOf, type Marks, marksOf, propertiesOf } from './properties.js';
import { type Library, type PlacedTile, placedTile } from './tilesets.js';

const SHAPES = ['point', 'ellipse', 'capsule', 'polygon', 'polyline'];

/** An object of a layer, with what its template gives it. */
export interface MapObject {
  readonly part: Part;
  readonly layer: Layer;
  /** Its own, and then its template's. The first that has a name decides, and its tile's come after both. */
  readonly marks: readonly Marks[];
  readonly placed?: PlacedTile;
  /** The object in its template. */
  readonly template?: Part;
  /** The path of its template, where that did not come with the map. */
  readonly lacks?: string;
}

interface Template {
  readonly part: Part;
  readonly marks: Marks;
  readonly placed?: PlacedTile;
}

/** Each template is read once, and an object costs the same however large its template is. */
export function objectsOf(layers: readonly Layer[], library: Library): MapObject[] {
  const templates = new Map<Part, Template>();
  const objectOf = (part: Part, layer: Layer): MapObject => {
    const marks = marksOfObject(part);
    const gid = gidOf(part);
    const own = { part, layer, marks: [marks], placed: gid === undefined ? undefined : library.tileOf(gid) };
    const path = part.text('template');
    if (path === '') return own;
    const file = library.open(path, 'template');
    if (file === undefined) return { ...own, lacks: path };
    const template = templates.get(file) ?? templateIn(file, library);
    templates.set(file, template);
    return {
      part: withTemplate(part, template.part),
      layer,
      marks: [marks, template.marks],
      placed: own.placed ?? template.placed,
      template: template.part,
    };
  };
  return layers.flatMap((layer) => layer.part.list('objects', 'object').map((part) => objectOf(part, layer)));
}

function templateIn(file: Part, library: Library): Template {
  const part = file.other(file.fields.object);
  const gid = gidOf(part);
  return {
    part,
    marks: marksOfObject(part),
    placed: gid === undefined ? undefined : placedTile(gid, library.tilesetOfTemplate(file)),
  };
}

/** Games pick out objects by their names too, so that counts as a property `name`. */
function marksOfObject(object: Part): Marks {
  const name = object.text('name');
  return marksOf(
    new Map([...(name === '' ? [] : [['name', name] as const]), ...propertiesOf(object)]),
    classOf(object),
  );
}

/** Some exporters write a flipped id as a signed integer. */
function gidOf(object: Part): number | undefined {
  const gid = object.whole('gid', -Infinity, 0);
  return (gid & ID_MASK) === 0 ? undefined : gid;
}

/** An object's own shape replaces its template's whole, and so does its own size. */
function withTemplate(object: Part, template: Part): Part {
  const take = (names: readonly string[], isOwn: boolean): (readonly [string, unknown])[] =>
    names.map((name) => [name, (isOwn ? object : template).fields[name]]);
  const hasShape = SHAPES.some((name) => object.has(name));
  const taken = [
    ...take(SHAPES, hasShape),
    ...take(['width', 'height'], object.number('width', 0) > 0 && object.number('height', 0) > 0),
    ...take(['rotation'], object.has('rotation')),
  ];
  return object.other({ ...object.fields, ...Object.fromEntries(taken) });
}
