import { invalid } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { findCompanion } from '../companions.js';
import type { Upload } from '../reader.js';
import { openDocument } from './document.js';
import { missingFile } from './missing-files.js';
import { Part, type Properties } from './part.js';

/** What a tileset says about one tile. */
export interface Tile {
  readonly part: Part;
  readonly properties: Properties;
  readonly hasShape: boolean;
}

export interface Tileset {
  readonly firstId: number;
  /** The path of its file, if it has its own. */
  readonly source: string;
  /** Undefined where that file did not come with the map. */
  readonly part?: Part;
  /** The tiles that it says something about, by their ids within it. */
  readonly tiles: ReadonlyMap<number, Tile>;
}

/** The tilesets and templates of a map, inside it or in the files that came with it. Each file is opened once. */
export class Library {
  readonly tilesets: readonly Tileset[];
  private readonly opened = new Map<object, Part>();
  private readonly described = new Map<Part, Map<number, Tile>>();

  constructor(
    map: Part,
    private readonly upload: Upload,
  ) {
    this.tilesets = map
      .list('tilesets', 'tileset')
      .map((entry) => {
        const source = entry.text('source');
        const part = source === '' ? entry : this.open(source, 'tileset');
        if (part && !this.described.has(part)) this.described.set(part, tilesOf(part));
        return {
          firstId: entry.whole('firstgid', 1),
          source,
          part,
          tiles: (part && this.described.get(part)) ?? new Map(),
        };
      })
      .sort((one, other) => one.firstId - other.firstId);
    ensureDistinct(this.tilesets);
  }

  get missing(): string[] {
    return this.tilesets.filter(({ part }) => part === undefined).map(({ source }) => source);
  }

  get tiles(): Tile[] {
    return [...this.described.values()].flatMap((tiles) => [...tiles.values()]);
  }

  open(path: string, noun: string): Part | undefined {
    const file = findCompanion(this.upload.companions, path);
    if (file && !this.opened.has(file)) this.opened.set(file, openDocument(file, noun, this.upload.limits));
    return file && this.opened.get(file);
  }

  tilesetOf(id: number): Tileset | undefined {
    let low = -1;
    for (let high = this.tilesets.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (this.tilesets[middle].firstId <= id) low = middle;
      else high = middle - 1;
    }
    return this.tilesets[low];
  }

  tileOf(id: number): Tile | undefined {
    const tileset = this.tilesetOf(id);
    return tileset?.tiles.get(id - tileset.firstId);
  }

  /** In pixels. In a collection of pictures, each tile has its own size. */
  sizeOf(id: number, side: 'width' | 'height'): number {
    const tileset = this.tilesetOf(id);
    if (tileset && tileset.part === undefined) throw missingFile(tileset.source);
    return this.tileOf(id)?.part.number(`image${side}`, 0) || (tileset?.part?.number(`tile${side}`, 0) ?? 0);
  }
}

/** Files are matched by base name, so `forest/tiles.tsx` would pass for `cave/tiles.tsx` too. */
function ensureDistinct(tilesets: readonly Tileset[]): void {
  const sources = new Map<Part | undefined, string>();
  for (const { part, source } of tilesets) {
    const other = sources.get(part) ?? source;
    if (part && other !== source) {
      throw invalid(
        `The Tiled map uses tilesets ${quote(other)} and ${quote(source)}, which an upload cannot tell apart. ` +
          'Rename one or embed it in the map, or bake the map from disk with pathbake bake.',
      );
    }
    sources.set(part, source);
  }
}

function tilesOf(tileset: Part): Map<number, Tile> {
  return new Map(
    tileParts(tileset).map((tile) => {
      const shapes = new Part(tile.fields.objectgroup ?? {}, tile.label).list('objects', 'object');
      return [tile.whole('id', 0), { part: tile, properties: tile.properties(), hasShape: shapes.length > 0 }];
    }),
  );
}

/** Before Tiled 1.2, JSON kept tiles and their properties in two objects, by id. */
export function tileParts(tileset: Part): Part[] {
  if (Array.isArray(tileset.fields.tiles)) return tileset.list('tiles', 'tile');
  const [tiles, properties] = ['tiles', 'tileproperties'].map(
    (name) => new Part(tileset.fields[name] ?? {}, `${tileset.label}, ${name}`).fields,
  );
  return Object.keys({ ...tiles, ...properties }).map((id) => {
    const { fields, label } = new Part(tiles[id] ?? {}, `${tileset.label}, tile`);
    return new Part({ ...fields, id, properties: properties[id] }, label);
  });
}
