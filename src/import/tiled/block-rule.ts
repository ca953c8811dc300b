import { invalid } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { OPEN } from '../../grid/terrain.js';
import { COLLISION_LAYERS, OBSTACLE_LAYER } from '../collision-names.js';
import { CodesById, type IdRange, parseRange } from '../id-ranges.js';
import { plain } from '../names.js';
import type { UploadOptions } from '../options.js';
import { quoteAll } from '../wording.js';
import { ID_MASK } from './chunks.js';
import { findLayers, isNamed, type Layer } from './layers.js';
import { missingFile, sendAlso } from './missing-files.js';
import { type Marks, wordFor } from './properties.js';
import { marksWith, type TiledMap } from './tiled-map.js';
import type { Tile } from './tilesets.js';

export const COLLISION_PROPERTIES = ['collides', 'collision', 'solid'];

export const RULE_OPTIONS = ['layer', 'property', 'walkable'] as const;

/** Each is looked up on every object. */
const MOST_TERMS = 64;

/** The texts of a collision property that say that nothing blocks. */
export const NOTHING =
  /^(false|none|null|off|empty|air|open|free|floor|walk(able)?|pass(able)?|(no[nt]?).?(solid|colli\w+))$/;

/** Those that say that only a side does. */
export const ONE_SIDE =
  /\b(top|bottom|left|right|up|down|north|south|east|west|one.?way|platform|ladder|trigger|sensor)\b/;

/** A property and the value at which it blocks. */
export type Term = readonly [name: string, value: string];

/** One way in which a map can keep its collisions. A cell is a wall if any of these parts finds it one. */
export interface BlockRule {
  /** As `source.rule` gives it. */
  readonly name: string;
  /** Everything on these blocks. */
  readonly layers?: readonly Layer[];
  /** The tiles, objects and layers that have one of these block. */
  readonly terms?: readonly Term[];
  /** Tiles' collision shapes block. */
  readonly heedsShapes?: boolean;
  /** The only tile ids that do not block. 0 stands for a cell with no tile. */
  readonly floorIds?: CodesById;
  /** A cell blocks unless it has a tile on which this property is true. */
  readonly floorProperty?: string;
}

/** The rules that a map's own contents offer, and those that options ask of it. */
export class Rulebook {
  /** The conventions that the map follows, in the order in which they count. */
  readonly conventions: readonly BlockRule[];
  /** The one that counts last, and only without `terrain`. */
  private readonly lastResort?: BlockRule;
  /** The values that each property has anywhere in the map or its tilesets. */
  private readonly values = new Map<string, Set<string>>();

  constructor(private readonly map: TiledMap) {
    const { tiles } = map.library;
    for (const marks of marksWith(map, tiles)) {
      for (const [name, value] of marks) this.values.set(name, (this.values.get(name) ?? new Set()).add(value));
    }
    this.lastResort = this.byLooserNames(tiles);
    this.conventions = [this.byLayerName(), this.byCollisionProperty(tiles), this.lastResort].filter(
      (rule) => rule !== undefined,
    );
  }

  /** The rules that count under some options. Undefined where nothing says what blocks. */
  choose(options: UploadOptions): readonly BlockRule[] | undefined {
    const asked = [
      ...(options.layer ? [this.byAskedLayers(options.layer)] : []),
      ...(options.property ? [{ name: 'property', terms: this.askedTerms(options.property) }] : []),
      ...(options.walkable ? [byFloorIds(options.walkable)] : []),
    ];
    if (asked.length > 1 && !options.collisions) {
      const given = RULE_OPTIONS.filter((name) => options[name] !== undefined).join(' and ');
      throw invalid(`Options ${given} each say what blocks. Give one of them, or add collisions=all.`);
    }
    const usual = this.conventions.filter((rule) => rule !== this.lastResort || !options.terrain);
    const rules = options.collisions ? [...asked, ...this.conventions] : [...asked, ...usual].slice(0, 1);
    if (rules.length > 0) return rules;
    return options.terrain && [{ name: 'terrain' }];
  }

  describe(): string {
    const layers = quoteAll(this.map.layers.map(({ path }) => path.join('/')));
    const missing = [...this.map.library.missing];
    const lack = missing.length > 0 ? ` ${sendAlso(missing)}` : '';
    return `Its layers are ${layers}, and its properties ${quoteAll(this.values.keys())}.${lack}`;
  }

  private byLayerName(): BlockRule | undefined {
    const layers = this.map.layers.filter((layer) => COLLISION_LAYERS.some((name) => isNamed(layer, name)));
    return layers.length > 0 ? { name: 'layer', layers } : undefined;
  }

  private byCollisionProperty(tiles: readonly Tile[]): BlockRule | undefined {
    const terms = COLLISION_PROPERTIES.map((name): Term => [name, 'true']).filter((term) => this.has(term));
    if (terms.length === 0 && tiles.every(({ shapes }) => shapes.length === 0)) return undefined;
    return { name: terms.length > 0 ? 'property' : 'shapes', terms, heedsShapes: true };
  }

  private byLooserNames(tiles: readonly Tile[]): BlockRule | undefined {
    const isCollisionGroup = (name: string): boolean => COLLISION_LAYERS.includes(plain(name));
    const layers = this.map.layers.filter(
      ({ path }) => path.slice(0, -1).some(isCollisionGroup) || path.map(plain).includes(OBSTACLE_LAYER),
    );
    const hasFloor = tiles.some(({ marks }) => marks.get('walkable') === 'true');
    // Where no tile is called walkable, the map names its walls instead.
    const marks: Term[] = [['blocked', 'true'], ...(hasFloor ? [] : [['walkable', 'false'] as const])];
    const terms = [
      ...marks.filter((term) => this.has(term)),
      ...COLLISION_PROPERTIES.flatMap((name) => this.textsOf(name)),
    ];
    if (layers.length === 0 && terms.length === 0 && !hasFloor) return undefined;
    return {
      name: layers.length > 0 ? 'layer' : 'property',
      layers,
      terms,
      floorProperty: hasFloor ? 'walkable' : undefined,
    };
  }

  private byAskedLayers(names: readonly string[]): BlockRule {
    const found = names.map((name) => findLayers(this.map.layers, name));
    const unknown = names.find((_, index) => found[index].length === 0);
    if (unknown === undefined) return { name: 'layer', layers: found.flat() };
    throw invalid(
      `Option layer names ${quote(unknown)}, and the map has no such tile or object layer. ${this.describe()}`,
    );
  }

  /** Reads `solid`, `kind:wall`, or several with commas. A property's own name may hold either sign. */
  private askedTerms(option: string): Term[] {
    const items = this.values.has(plain(option)) ? [option] : option.split(',');
    if (items.length > MOST_TERMS) throw invalid(`Option property has over ${MOST_TERMS} names. Give fewer.`);
    return items.map(plain).flatMap((item): Term[] => {
      if (this.values.has(item)) return this.has([item, 'true']) ? [[item, 'true']] : this.textsOf(item);
      const colon = item.lastIndexOf(':');
      const term: Term = [plain(item.slice(0, colon)), wordFor(item.slice(colon + 1))];
      if (colon > 0 && this.has(term)) return [term];
      const [missing] = this.map.library.missing;
      if (missing !== undefined) throw missingFile(missing);
      throw invalid(`Option property names ${quote(item)}, which no tile, object or layer has. ${this.describe()}`);
    });
  }

  private textsOf(name: string): Term[] {
    const blocks = (value: string): boolean => value !== 'true' && !NOTHING.test(value) && !ONE_SIDE.test(value);
    return [...(this.values.get(name) ?? [])].filter(blocks).map((value) => [name, value]);
  }

  private has([name, value]: Term): boolean {
    return this.values.get(name)?.has(value) ?? false;
  }
}

function byFloorIds(list: string): BlockRule {
  return { name: 'tiles', floorIds: new CodesById(idsIn(list, 'walkable').map((range) => [range, OPEN])) };
}

/** A single id may be copied from the layer's data with its flips. */
export function idsIn(list: string, option: string): IdRange[] {
  return list.split(',').map((item) => {
    const range = parseRange(item);
    if (!range) throw invalid(`For a Tiled map, option ${option} takes tile ids such as 1-4,30, not ${quote(list)}.`);
    return range.first < range.last ? range : { first: range.first & ID_MASK, last: range.last & ID_MASK };
  });
}

/** Tells whether a thing has one of the terms. Of its marks, the first that has a name decides for that name. */
export function matcherOf(terms: readonly Term[]): (marks: readonly (Marks | undefined)[]) => boolean {
  const byName = new Map<string, Set<string>>();
  for (const [name, value] of terms) byName.set(name, (byName.get(name) ?? new Set()).add(value));
  const wanted = [...byName];
  return (marks) => wanted.some(([name, values]) => values.has(marks.find((one) => one?.has(name))?.get(name) ?? ''));
}
