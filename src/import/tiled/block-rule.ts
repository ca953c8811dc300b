import { invalid, unreadable } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import type { UploadOptions } from '../options.js';
import { quoteAll } from '../wording.js';
import { ID_MASK } from './chunks.js';
import { findLayers, isNamed, type Layer } from './layers.js';
import { missingFile, sendAlso } from './missing-files.js';
import { isTrue, type Properties } from './part.js';
import type { Templates } from './templates.js';
import type { Library } from './tilesets.js';

const COLLISION_LAYERS = ['collision', 'collisions', 'walls'];
const COLLISION_PROPERTIES = ['collides', 'collision', 'solid'];

/** Where a map keeps its collisions. */
export interface BlockRule {
  readonly name: string;
  /** Everything on these blocks. */
  readonly layers: ReadonlySet<Layer>;
  /** Whether properties mark a tile or an object as blocking. Only a rule that has this needs the tilesets. */
  readonly marks?: (properties: Pick<Properties, 'get'>) => boolean;
  /** A tile's collision shape blocks its cell. */
  readonly heedsShapes?: boolean;
  /** The only tile ids that do not block. 0 stands for a cell with no tile. */
  readonly floor?: ReadonlySet<number>;
}

export function chooseRule(
  layers: readonly Layer[],
  library: Library,
  templates: Templates,
  options: UploadOptions,
): BlockRule {
  const given = (['layer', 'property', 'walkable'] as const).filter((name) => options[name] !== undefined);
  if (given.length > 1) throw invalid(`Options ${given.join(' and ')} each say what blocks. Give one of them.`);
  const contents = new Contents(layers, library, templates);
  if (options.layer) return contents.byAskedLayers(options.layer);
  if (options.property) return contents.byAskedProperty(options.property.trim().toLowerCase());
  if (options.walkable)
    return { name: 'tiles', layers: new Set(), floor: new Set(idsIn(options.walkable, 'walkable')) };
  const rule = contents.byConvention();
  if (rule) return rule;
  if (options.terrain) return { name: 'terrain', layers: new Set() };
  throw unreadable(
    `Nothing in the Tiled map says what blocks. ${contents.describe()} Say where the collisions are with ` +
      'layer=NAME, property=NAME, or walkable= and the tile ids of the floor.',
  );
}

export function idsIn(list: string, option: string): number[] {
  if (/^\s*\d{1,10}\s*(,\s*\d{1,10}\s*)*$/.test(list)) return list.split(',').map((id) => Number(id) & ID_MASK);
  throw invalid(`For a Tiled map, option ${option} takes tile ids such as 1,2,30, not ${quote(list)}.`);
}

/** What a map has that could say what blocks. */
class Contents {
  private readonly layers: readonly Layer[];

  constructor(
    layers: readonly Layer[],
    private readonly library: Library,
    private readonly templates: Templates,
  ) {
    this.layers = layers.filter(({ part }) => part.text('type') !== 'imagelayer');
  }

  byAskedLayers(names: readonly string[]): BlockRule {
    const found = names.map((name) => findLayers(this.layers, name));
    const unknown = names.find((_, index) => found[index].length === 0);
    if (unknown === undefined) return { name: 'layer', layers: new Set(found.flat()) };
    throw invalid(
      `Option layer names ${quote(unknown)}, and the map has no such tile or object layer. ${this.describe()}`,
    );
  }

  byAskedProperty(name: string): BlockRule {
    if (this.properties().some((properties) => properties.has(name))) return this.byProperties([name]);
    if (this.missing.length > 0) throw missingFile(this.missing[0]);
    throw invalid(`Option property names ${quote(name)}, which no tile, object or layer has. ${this.describe()}`);
  }

  byConvention(): BlockRule | undefined {
    const named = this.layers.filter((layer) => COLLISION_LAYERS.some((name) => isNamed(layer, name)));
    if (named.length > 0) return { name: 'layer', layers: new Set(named) };
    const rule = { ...this.byProperties(COLLISION_PROPERTIES), heedsShapes: true };
    if (this.properties().some(rule.marks)) return rule;
    return this.library.tiles.some(({ hasShape }) => hasShape) ? { ...rule, name: 'shapes' } : undefined;
  }

  describe(): string {
    const layers = quoteAll(this.layers.map(({ path }) => path.join('/')));
    const properties = quoteAll(this.properties().flatMap((properties) => [...properties.keys()]));
    const { missing } = this;
    return `Its layers are ${layers}, and its properties ${properties}.${missing.length > 0 ? ` ${sendAlso(missing)}` : ''}`;
  }

  private get missing(): string[] {
    return [...this.library.missing, ...this.templates.missing];
  }

  private byProperties(names: readonly string[]): BlockRule & Required<Pick<BlockRule, 'marks'>> {
    const marks = (properties: Pick<Properties, 'get'>): boolean => names.some((name) => isTrue(properties.get(name)));
    return { name: 'property', marks, layers: new Set(this.layers.filter(({ properties }) => properties.some(marks))) };
  }

  private properties(): Properties[] {
    const objects = this.layers.flatMap(({ part }) => part.list('objects', 'object'));
    return [
      ...this.library.tiles.map(({ properties }) => properties),
      ...new Set(this.layers.flatMap(({ properties }) => properties)),
      ...objects.map((object) => object.properties()),
      ...new Set(objects.flatMap((object) => this.templates.of(object)?.properties ?? [])),
    ];
  }
}
