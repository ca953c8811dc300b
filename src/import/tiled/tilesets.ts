import { invalid } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { baseNameOf, findCompanion } from '../companions.js';
import { lastFrom } from '../id-ranges.js';
import { plain } from '../names.js';
import type { Part } from '../part.js';
import type { Upload, UploadFile } from '../reader.js';
import { ID_MASK } from './chunks.js';
import { openDocument } from './document.js';
import { classOf, type Marks, marksOf, propertiesOf } from './properties.js';

/** What a tileset says about one tile. */
export interface Tile {
  readonly part: Part;
  readonly marks: Marks;
  /** Its property `cost`, whatever that holds. */
  readonly cost: unknown;
  /** The objects of its collision shape. */
  readonly shapes: readonly Part[];
}

export interface Tileset {
  /** The id of its first tile. */
  readonly first: number;
  /** The path of its file, if it has its own. */
  readonly source: string;
  /** Undefined where that file did not come with the map. */
  readonly part?: Part;
  /** The tiles that it says something about, by their ids within it. */
  readonly tiles: ReadonlyMap<number, Tile>;
}

/** A tile as a layer or an object has it. */
export interface PlacedTile {
  /** With its flips. */
  readonly gid: number;
  readonly tileset?: Tileset;
  readonly tile?: Tile;
}

export function placedTile(gid: number, tileset: Tileset | undefined): PlacedTile {
  return { gid, tileset, tile: tileset?.tiles.get((gid & ID_MASK) - tileset.first) };
}

/** The tilesets and templates of a map, inside it or in the files that came with it. Each file is opened once. */
export class Library {
  /** The paths that were asked for, and did not come with the map. */
  readonly missing = new Set<string>();
  readonly opened = new Map<UploadFile, Part>();
  private readonly tilesets: readonly Tileset[];
  private readonly described = new Map<Part, Map<number, Tile>>();

  constructor(
    map: Part,
    private readonly upload: Upload,
  ) {
    this.tilesets = map
      .list('tilesets', 'tileset')
      .map((entry) => this.read(entry))
      .sort((one, other) => one.first - other.first);
    ensureDistinct(this.tilesets);
  }

  get tiles(): Tile[] {
    return [...this.described.values()].flatMap((tiles) => [...tiles.values()]);
  }

  open(path: string, noun: string): Part | undefined {
    const file = findCompanion(this.upload.companions, path);
    if (file === undefined) this.missing.add(path);
    else if (!this.opened.has(file)) this.opened.set(file, openDocument(file, noun, this.upload.limits));
    return file && this.opened.get(file);
  }

  tileOf(gid: number): PlacedTile {
    return placedTile(gid, lastFrom(this.tilesets, gid & ID_MASK));
  }

  /** A template numbers its tile by a tileset of its own, which the map need not have. */
  tilesetOfTemplate(template: Part): Tileset {
    const entry = template.child('tileset');
    const name = baseNameOf(entry.text('source'));
    const shared = this.tilesets.find(({ source }) => source !== '' && baseNameOf(source) === name);
    return shared ? { ...shared, first: entry.whole('firstgid', 1) } : this.read(entry);
  }

  private read(entry: Part): Tileset {
    const source = entry.text('source');
    const part = source === '' ? entry : this.open(source, 'tileset');
    if (part && !this.described.has(part)) this.described.set(part, tilesOf(part));
    return { first: entry.whole('firstgid', 1), source, part, tiles: (part && this.described.get(part)) ?? new Map() };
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
    tileParts(tileset).map((part) => {
      const properties = propertiesOf(part);
      const [, cost] = [...properties].findLast(([name]) => plain(name) === 'cost') ?? [];
      const shapes = part.child('objectgroup').list('objects', 'object');
      return [part.whole('id', 0), { part, marks: marksOf(properties, classOf(part)), cost, shapes }];
    }),
  );
}

/** Before Tiled 1.2, JSON kept tiles and their properties in two objects, by id. */
export function tileParts(tileset: Part): Part[] {
  if (Array.isArray(tileset.fields.tiles)) return tileset.list('tiles', 'tile');
  const tiles = tileset.child('tiles');
  const properties = tileset.child('tileproperties').fields;
  return Object.keys({ ...tiles.fields, ...properties }).map((id) =>
    tiles.other({ ...tiles.child(id).fields, id, properties: properties[id] }),
  );
}
