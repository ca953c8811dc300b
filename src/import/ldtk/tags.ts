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

/** By the uid of their tileset. */
type Tags = ReadonlyMap<string, readonly Tag[]>;

/** The tags that some tile has, in the tilesets of these layers. */
export function tagNamesOf(layers: readonly Layer[], definitions: Part): string[] {
  return namesIn(tagsOf(layers, definitions));
}

/** Those layers whose tilesets have one of the tags in `property`, each as a layer of the tagged tiles alone. */
export function taggedLayers(layers: readonly Layer[], definitions: Part, property: string): Layer[] {
  const tags = tagsOf(layers, definitions);
  const known = namesIn(tags);
  const knownNames = new Set(known.map(plain));
  const asked = new Set(property.split(',').map(plain));
  const unknown = [...asked].find((name) => !knownNames.has(name));
  if (unknown !== undefined)
    throw invalid(`Option property names ${quote(unknown)}, which is no tile's tag. The tags are ${quoteAll(known)}.`);
  const askedIds = ({ name, tileIds }: Tag): Tag['tileIds'] => (asked.has(plain(name)) ? tileIds : []);
  const tagged = new Map([...tags].map(([uid, own]) => [uid, new Set(own.flatMap(askedIds))]));
  return layers
    .map((layer) => ({ ...layer, isIntGrid: false, onlyTiles: tagged.get(tilesetOf(layer)) }))
    .filter(({ onlyTiles }) => onlyTiles?.size);
}

function tagsOf(layers: readonly Layer[], definitions: Part): Tags {
  const tagsIn = (tileset: Part): Tag[] =>
    tileset
      .list('enumTags', 'tag')
      .map((tag) => ({ name: tag.text('enumValueId'), tileIds: tag.items('tileIds') }))
      .filter(({ tileIds }) => tileIds.length > 0);
  const all = new Map(definitions.list('tilesets', 'tileset').map((one) => [one.text('uid'), tagsIn(one)]));
  return new Map(layers.map(tilesetOf).map((uid) => [uid, all.get(uid) ?? []]));
}

function namesIn(tags: Tags): string[] {
  return [...new Set([...tags.values()].flat().map(({ name }) => name))];
}

function tilesetOf({ part }: Layer): string {
  return part.text('__tilesetDefUid');
}
