import type { XmlElement } from '@rgrove/parse-xml';
import type { Limits } from '../../base/limits.js';
import { decimal } from '../../contract/decimal.js';
import { quote } from '../../contract/quote.js';
import { parseJson } from '../json.js';
import { type Fields, Part } from '../part.js';
import type { UploadFile } from '../reader.js';
import { textOf } from '../text.js';
import { childrenOf, readXml } from '../xml.js';

/** Opens a map, tileset or template. XML is put into the shape of Tiled's JSON, so that one reader serves both. */
export function openDocument({ name, bytes }: UploadFile, noun: string, limits: Limits): Part {
  const text = textOf(bytes);
  const label = noun === 'map' ? noun : `${noun} ${quote(name)}`;
  const subject = `The Tiled ${label}`;
  return new Part(
    /^\s*</.test(text) ? readXml(text, subject, limits, fieldsOf) : parseJson(text, subject, limits),
    'Tiled',
    label,
  );
}

const LAYER_TYPES = new Map(
  Object.entries({ layer: 'tilelayer', objectgroup: 'objectgroup', imagelayer: 'imagelayer', group: 'group' }),
);

const LISTS = new Map(Object.entries({ tileset: 'tilesets', tile: 'tiles', object: 'objects', chunk: 'chunks' }));

function fieldsOf(element: XmlElement): Fields {
  const fields: Record<string, unknown> = { ...element.attributes };
  const lists: Record<string, Fields[]> = {};
  const append = (list: string, item: Fields): void => {
    lists[list] ??= [];
    lists[list].push(item);
  };
  for (const child of childrenOf(element)) {
    const type = LAYER_TYPES.get(child.name);
    const list = LISTS.get(child.name);
    if (element.name === 'template' || (element.name === 'tile' && type)) fields[child.name] = fieldsOf(child);
    else if (type) append('layers', { ...fieldsOf(child), type });
    else if (list) append(list, fieldsOf(child));
    else Object.assign(fields, detailOf(child));
  }
  return { ...fields, ...lists };
}

/** What a child that is no list's item adds to its parent. */
function detailOf(element: XmlElement): Fields {
  const { name, attributes } = element;
  if (name === 'data') return { ...attributes, ...tilesOf(element) };
  if (name === 'image')
    return { image: attributes.source, imagewidth: attributes.width, imageheight: attributes.height };
  if (name === 'tileoffset' || name === 'grid') return { [name]: attributes };
  if (name === 'ellipse' || name === 'capsule' || name === 'point') return { [name]: true };
  if (name === 'polygon' || name === 'polyline') return { [name]: attributes.points ?? '' };
  if (name !== 'properties') return {};
  const typed = propertiesIn(element, typedValue);
  return {
    properties: propertiesIn(element, String).map(([name, value], at) => ({ name, value, typed: typed[at][1] })),
  };
}

/** A class property has properties of its own, which JSON keeps as an object. */
function propertiesIn(
  list: XmlElement,
  read: (text: string, type?: string) => unknown,
): [name: string, value: unknown][] {
  return childrenOf(list).map((property) => {
    const members = childrenOf(property).find(({ name }) => name === 'properties');
    const { name = '', value, type } = property.attributes;
    return [name, members ? Object.fromEntries(propertiesIn(members, read)) : read(value ?? property.text, type)];
  });
}

/** What JSON would have. The rules for collisions go by the text, in which 1.0 is not 1. */
function typedValue(text: string, type = 'string'): unknown {
  if (type === 'bool') return text === 'true';
  return ['int', 'float', 'object'].includes(type) ? decimal(text) : text;
}

function tilesOf(data: XmlElement): Fields {
  const children = childrenOf(data);
  if (children.length === 0) return { data: data.text };
  if (children[0].name !== 'chunk') return { data: children.map(({ attributes }) => decimal(attributes.gid ?? '0')) };
  return { chunks: children.map((chunk) => ({ ...chunk.attributes, ...tilesOf(chunk) })) };
}
