import { invalid, type Refusal, unreadable } from '../../base/refusal.js';
import type { Suggestion } from '../../base/suggestion.js';
import { decimal } from '../../contract/decimal.js';
import { quote } from '../../contract/quote.js';
import { ensureSizeWithin, type Warning } from '../../grid/grid-map.js';
import { GREATEST_COST, isCost, LEAST_COST, OPEN, VOID, WALL } from '../../grid/terrain.js';
import { FILL_CODES, raggedCures } from '../ragged.js';
import type { Reading, Upload } from '../reader.js';
import { TerrainTable } from '../terrain-table.js';
import { quoteAll } from '../wording.js';
import { CostCodes } from './cost-codes.js';
import { type Census, curesFor, doubtsAbout } from './meanings.js';
import { type Value, valueIn } from './spelling.js';
import { Strays } from './strays.js';

const MOST_TALLIED = 1024;

/** A value as options name it: `true` is 1. */
type Key = number | string;

interface Entry {
  /** Undefined for a value that has no meaning. */
  readonly code: number | undefined;
  cells: number;
}

interface Range {
  readonly least: number;
  readonly most: number;
}

interface Row {
  readonly line?: number;
  readonly codes: Uint8Array;
}

/** Collects the rows of a grid of numbers, whatever file they come from, and gives each number its meaning. */
export class NumberGrid {
  private readonly table: TerrainTable;
  private readonly declared: Map<Key, number>;
  private readonly floor: Set<Key> | 'cost';
  private readonly floorRanges: readonly Range[];
  private readonly costs: CostCodes;
  private readonly rows: Row[] = [];
  private readonly tally = new Map<Value, Entry>();
  private readonly strays = new Strays();
  /** The markers that the options name and no cell has had yet. */
  private readonly awaited: Set<Key>;
  private width = 0;
  private couldBeCosts = true;
  /** The grid is read to its end all the same, so that one suggestion can cure every fault. */
  private firstFault?: string;

  constructor(private readonly upload: Upload) {
    const { options, limits } = upload;
    const { walkable = '0' } = options;
    this.table = new TerrainTable(limits);
    this.declared = this.table.declare(options, keysIn);
    const floorKeys = keysIn(walkable);
    this.floor = walkable.toLowerCase() === 'cost' ? 'cost' : new Set(floorKeys.filter((key) => !rangeIn(key)));
    this.floorRanges = floorKeys.flatMap((key) => rangeIn(key) ?? []);
    this.costs = new CostCodes(this.table);
    const named = [...this.declared.keys(), ...(this.floor === 'cost' ? [] : this.floor)];
    this.awaited = new Set(named.filter((key) => typeof key === 'string'));
  }

  get height(): number {
    return this.rows.length;
  }

  /** Whether the options give a cell's text a meaning. */
  names(marker: string): boolean {
    return this.declared.has(marker) || (this.floor !== 'cost' && this.floor.has(marker));
  }

  /** `line` is the row's line, where a file has a row a line, and `margin` the number of columns before it. */
  add(values: ArrayLike<Value>, line?: number, margin = 0): void {
    const place = line === undefined ? `row ${this.height + 1}` : `line ${line}`;
    this.width = Math.max(this.width, values.length);
    ensureSizeWithin(this.upload.limits, this.width, this.height + 1);
    const codes = new Uint8Array(values.length);
    for (let x = 0; x < codes.length; x++) {
      const value = values[x];
      const entry = this.tally.get(value) ?? this.enter(value);
      entry.cells++;
      if (entry.code === undefined) {
        this.firstFault ??= faultOf(value, `${place}, column ${margin + x + 1}`);
        this.strays.add(value as Key);
      } else if (entry.code === VOID) this.costs.keep(Number(value));
      else codes[x] = entry.code;
    }
    const expected = this.rows[0]?.codes.length ?? codes.length;
    if (codes.length !== expected && this.upload.options.fill === undefined) {
      this.firstFault ??=
        `The grid is ragged at ${place}, column ${Math.min(codes.length, expected) + 1}: that row has ` +
        `${codes.length} numbers, and the first has ${expected}. Give every cell a number, and remove any heading.`;
    }
    this.rows.push({ line, codes });
  }

  finish(format: string, warnings: readonly Warning[]): Reading {
    const { width, height, floor } = this;
    const { walkable, fill } = this.upload.options;
    if (width === 0) throw noNumbers();
    if (this.awaited.size > 0) throw absent(this.awaited);
    if (this.firstFault !== undefined) throw unreadable(this.firstFault).suggesting(...this.cures());
    const rows = new Uint8Array(width * height).fill(fill ? FILL_CODES[fill] : VOID);
    for (const [y, { codes }] of this.rows.entries()) rows.set(codes, y * width);
    const rounded = this.costs.settle(rows);
    const census = this.census();
    const cells = { width, height, rows };
    const isFloorNamed = walkable !== undefined || (fill === 'open' && !census.counts.has(0) && isMuchOpen(rows));
    const doubts = isFloorNamed ? [] : doubtsAbout(census, cells);
    const floorNumbers = floor === 'cost' ? floor : [...floor].map(Number);
    return {
      ...cells,
      terrains: this.table.terrains,
      source: { format, rule: floor === 'cost' ? 'cost' : walkable === undefined ? 'zero' : 'numbers' },
      warnings: [...warnings, ...rounded, ...doubts],
      suggestFor: (symptom) => curesFor(symptom, census, floorNumbers, cells),
      describeContent: () =>
        `The commonest numbers are ${quoteAll([...census.counts.keys()].slice(0, 5))}. Name the floor's with \`walkable\`.`,
    };
  }

  private enter(value: Value): Entry {
    const key = keyOf(value);
    this.awaited.delete(key);
    const entry = { code: this.declared.get(key) ?? this.meaningOf(key), cells: 0 };
    if (this.tally.size < MOST_TALLIED) this.tally.set(value, entry);
    return entry;
  }

  private meaningOf(key: Key): number | undefined {
    const { fill } = this.upload.options;
    if (key === '') return fill && FILL_CODES[fill];
    if (typeof key === 'string') return this.names(key) ? OPEN : undefined;
    const isWallsCost = !(key > 0 && key < Infinity);
    this.couldBeCosts &&= isWallsCost || isCost(key);
    if (this.floor !== 'cost') {
      return this.floor.has(key) || this.floorRanges.some(({ least, most }) => key >= least && key <= most)
        ? OPEN
        : WALL;
    }
    if (isWallsCost) return WALL;
    return isCost(key) ? this.costs.codeOf(key) : undefined;
  }

  private census(): Census {
    const numbers = [...this.tally]
      .filter(([value]) => typeof value !== 'string' && !this.declared.has(Number(value)))
      .sort(([, one], [, other]) => other.cells - one.cells);
    return {
      counts: new Map(numbers.map(([value, { cells }]) => [Number(value), cells])),
      hasBooleans: numbers.some(([value]) => typeof value === 'boolean'),
      couldBeCosts: this.couldBeCosts,
    };
  }

  private cures(): Suggestion[] {
    const codes = [...this.tally.values()].map(({ code }) => code);
    const hasFloor = codes.some((code) => code !== undefined && code !== WALL);
    // In a sheet where only the walls were filled in, the rest is floor.
    const likelier = hasFloor || (!this.strays.hasEmpty && this.tally.size > 1) ? 'wall' : 'open';
    const spans = this.rows.map(({ line, codes }) => ({ line, width: codes.length }));
    const isRagged = this.upload.options.fill === undefined && spans.some(({ width }) => width !== this.width);
    return isRagged && !this.strays.hasEmpty
      ? raggedCures(spans, likelier)
      : this.strays.cures(likelier, { hasFloor, hasWalls: codes.includes(WALL) });
  }
}

/** Empty cells are the floor of a sheet where only the walls were filled in, and not of one with a few short rows. */
function isMuchOpen(rows: Uint8Array): boolean {
  return rows.reduce((count, code) => count + Number(code === OPEN), 0) >= rows.length / 10;
}

export function noNumbers(): Refusal {
  return unreadable('The grid has no numbers. Send rows such as 0,0,1.');
}

function keyOf(value: Value): Key {
  return typeof value === 'boolean' ? Number(value) : value;
}

function keysIn(list: string): Key[] {
  return list.split(',').map((item) => keyOf(valueIn(item)));
}

/** `0..0.25`, with both ends included. */
function rangeIn(key: Key): Range | undefined {
  const [least, most, ...more] = String(key).split('..').map(decimal);
  return least <= most && more.length === 0 ? { least, most } : undefined;
}

function absent(words: Iterable<Key>): Refusal {
  return invalid(
    'For a grid of numbers, options walkable and terrain take numbers such as 0,2, or markers that the grid has, ' +
      `not ${quoteAll(words)}. Option walkable may also have ranges such as 0..0.25, or be the word cost.`,
  );
}

function faultOf(value: Value, place: string): string {
  if (typeof value !== 'string') {
    return `The cost ${value} at ${place} must be from ${LEAST_COST} to ${GREATEST_COST}, or 0 for a wall.`;
  }
  const what = value === '' ? 'an empty cell' : `${quote(value)}, which is not a number,`;
  return `The grid has ${what} at ${place}. Give every cell a number, and remove any labels.`;
}
