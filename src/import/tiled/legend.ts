import { unreadable } from '../../base/refusal.js';
import { decimal } from '../../contract/decimal.js';
import { quote } from '../../contract/quote.js';
import { GREATEST_COST, LEAST_COST, OPEN, WALL } from '../../grid/terrain.js';
import type { Upload } from '../reader.js';
import { TerrainTable } from '../terrain-table.js';
import { type BlockRule, idsIn } from './block-rule.js';
import { PLAIN } from './canvas.js';
import { missingFile } from './missing-files.js';
import type { Library } from './tilesets.js';

const MOST_REMEMBERED = 2 ** 16;

/** What each tile id means for its cell. */
export class Legend {
  readonly table: TerrainTable;
  private readonly declared: Map<number, number>;
  private readonly known = new Map<number, number>();

  constructor(
    private readonly rule: BlockRule,
    private readonly library: Library,
    { options, limits }: Upload,
  ) {
    this.table = new TerrainTable(limits);
    this.declared = this.table.declare(options, idsIn);
  }

  /** The code of a cell with no tile. */
  get bare(): number {
    return this.declared.get(0) ?? (this.rule.floor?.has(0) === false ? WALL : OPEN);
  }

  /** The ids met so far, in the order in which they came. */
  get seen(): number[] {
    return [...this.known.keys()];
  }

  codeOnBlockingLayer(id: number): number {
    return this.declared.get(id) ?? WALL;
  }

  /** A terrain code, or `PLAIN`. */
  codeOf(id: number): number {
    const code = this.known.get(id) ?? this.declared.get(id) ?? (this.blocks(id) ? WALL : this.codeByCost(id));
    if (this.known.size < MOST_REMEMBERED) this.known.set(id, code);
    return code;
  }

  blocks(id: number): boolean {
    const { floor, marks, heedsShapes = false } = this.rule;
    if (floor) return !floor.has(id);
    if (marks === undefined) return false;
    const tileset = this.library.tilesetOf(id);
    if (tileset && tileset.part === undefined) throw missingFile(tileset.source);
    const tile = this.library.tileOf(id);
    return tile !== undefined && (marks(tile.properties) || (heedsShapes && tile.hasShape));
  }

  private codeByCost(id: number): number {
    const cost = this.library.tileOf(id)?.properties.get('cost');
    const number = typeof cost === 'string' ? decimal(cost.replace(',', '.')) : cost;
    if (typeof number !== 'number' || Number.isNaN(number)) return PLAIN;
    const code = this.table.codeOfCost(number);
    if (code !== undefined) return code;
    throw unreadable(
      `Tile ${id} has cost ${quote(cost)}. It must be from ${LEAST_COST} to ${GREATEST_COST}, or 0 for a wall.`,
    );
  }
}
