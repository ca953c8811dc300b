// A tileset's enum tags are what LDtk has for the properties of tiles.
import { invalid } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { plain } from '../names.js';
import type { Part } from '../part.js';
import { quoteAll } from '../wording.js';
import type { Layer } from './layers.js';

interface Tag {
  readonly name: string;
  readonly tileIds: readonly unknown[];
}

/** The tags that some tile has, in the tilesets of these layers. */
export function tagNamesOf(layers: readonly Layer[], definitions: Part): string[] {
  const tagsOf = tagsByLayer(definitions);
  return [...new Set([...new Set(layers.map(tagsOf))].flat().map(({ name }) => name))];
}

/** Those layers whose tilesets have one of the tags in `property`, each as a layer of the tagged tiles alone. */
export function taggedLayers(layers: readonly Layer[], definitions: Part, property: string): Layer[] {
  const known = tagNamesOf(layers, definitions);
  const knownNames = new Set(known.map(plain));
  const asked = new Set(property.split(',').map(plain));
  const unknown = [...asked].find((name) => !knownNames.has(name));
  if (unknown !== undefined)
    throw invalid(`Option property names ${quote(unknown)}, which is no tile's tag. The tags are ${quoteAll(known)}.`);
  const tagsOf = tagsByLayer(definitions);
  const idsIn = (tags: readonly Tag[]): Set<unknown> =>
    new Set(tags.flatMap(({ name, tileIds }) => (asked.has(plain(name)) ? tileIds : [])));
  const tagged = new Map([...new Set(layers.map(tagsOf))].map((tags) => [tags, idsIn(tags)]));
  return layers
    .map((layer) => ({ ...layer, isIntGrid: false, onlyTiles: tagged.get(tagsOf(layer)) }))
    .filter(({ onlyTiles }) => onlyTiles?.size);
}

/** Layers of one tileset get the same list. */
function tagsByLayer(definitions: Part): (layer: Layer) => readonly Tag[] {
  const tagsIn = (tileset: Part): Tag[] =>
    tileset
      .list('enumTags', 'tag')
      .map((tag) => ({ name: tag.text('enumValueId'), tileIds: tag.items('tileIds') }))
      .filter(({ tileIds }) => tileIds.length > 0);
  const tags = new Map(definitions.list('tilesets', 'tileset').map((one) => [one.text('uid'), tagsIn(one)]));
  return ({ part }) => tags.get(part.text('__tilesetDefUid')) ?? [];
}
