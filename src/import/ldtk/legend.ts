import type { Limits } from '../../base/limits.js';
import { invalid } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { NAME_PATTERN } from '../../grid/name.js';
import { OPEN, WALL } from '../../grid/terrain.js';
import { CodesById, type IdRange, parseRange } from '../id-ranges.js';
import { plain } from '../names.js';
import type { UploadOptions } from '../options.js';
import type { Part } from '../part.js';
import { TerrainTable } from '../terrain-table.js';
import { quoteAll } from '../wording.js';
import { identifiersOf, type Layer } from './layers.js';

/** An IntGrid value that blocks because no option says otherwise. */
export interface BlockingValue {
  readonly value: number;
  /** Its identifier, which may be empty. */
  readonly identifier: string;
  readonly layer: Layer;
}

/** What each value means for its cell. Options name a value by its number or by its identifier. */
export class Legend {
  readonly table: TerrainTable;
  readonly blocking: BlockingValue[] = [];
  /** The code of a cell with nothing, which is value 0 of an IntGrid layer. */
  readonly bare: number;
  private readonly identifiers: ReadonlyMap<Layer, ReadonlyMap<number, string>>;
  private readonly declared: ReadonlyMap<IdRange | string, number>;
  private readonly walkable: ReadonlyMap<IdRange | string, number>;

  constructor(layers: readonly Layer[], definitions: Part, options: UploadOptions, limits: Limits) {
    this.table = new TerrainTable(limits);
    this.identifiers = new Map(layers.map((layer) => [layer, identifiersOf(layer, definitions)]));
    this.declared = this.table.declare(options, (match, option) => this.valuesIn(match, option));
    const walkable = options.walkable === undefined ? [] : this.valuesIn(options.walkable, 'walkable');
    this.walkable = new Map(walkable.map((value) => [value, OPEN]));
    this.bare = (layers.some(({ isIntGrid }) => isIntGrid) && lookUpIn(this.declared)(0, '')) || OPEN;
  }

  codesOn(layer: Layer): (value: number) => number {
    const identifiers = this.identifiers.get(layer) ?? new Map<number, string>();
    const [declared, walkable] = [this.declared, this.walkable].map(lookUpIn);
    const codeOf = (value: number, isMet: boolean): number => {
      const identifier = identifiers.get(value) ?? '';
      const code = declared(value, identifier);
      if (code !== undefined) return code;
      const isFloor = walkable(value, identifier) !== undefined;
      if (!layer.isIntGrid) return isFloor ? OPEN : WALL;
      if (isMet && !isFloor) this.blocking.push({ value, identifier, layer });
      return this.terrainOf(value, identifier, isFloor ? 1 : null);
    };
    // Every level of a project has the same terrains, so that one request suits them all.
    for (const value of identifiers.keys()) codeOf(value, false);
    const known = new Map<number, number>();
    return (value) => known.get(value) ?? (known.set(value, codeOf(value, true)).get(value) as number);
  }

  /** A value with no identifier, or one that a terrain of another cost has taken, is named by its number. */
  private terrainOf(value: number, identifier: string, cost: number | null): number {
    const own = identifier.replace(/^_+/, '');
    const isTaken = this.table.terrains.some((terrain) => terrain.name === own && terrain.cost !== cost);
    return this.table.codeOf({ name: NAME_PATTERN.test(own) && !isTaken ? own : `value-${value}`, cost });
  }

  private valuesIn(list: string, option: string): (IdRange | string)[] {
    const known = [...this.identifiers.values()].flatMap((identifiers) => [...identifiers.values()]).filter(Boolean);
    const names = new Set(known.map(plain));
    return list.split(',').map((item) => {
      const value = names.has(plain(item)) ? plain(item) : parseRange(item);
      if (value !== undefined) return value;
      throw invalid(
        `For an LDtk level, option ${option} takes values or tile ids such as 1-4,7, or the values' identifiers, ` +
          `not ${quote(item)}. The identifiers are ${quoteAll(known)}.`,
      );
    });
  }
}

function lookUpIn(
  codes: ReadonlyMap<IdRange | string, number>,
): (value: number, identifier: string) => number | undefined {
  const byNumber = new CodesById(
    [...codes].filter((entry): entry is [IdRange, number] => typeof entry[0] !== 'string'),
  );
  return (value, identifier) => codes.get(plain(identifier)) ?? byNumber.get(value);
}
