import { invalid, unreadable } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { ensureSizeWithin, type Warning } from '../../grid/grid-map.js';
import { GREATEST_COST, LEAST_COST, OPEN, WALL } from '../../grid/terrain.js';
import type { Reading, Upload } from '../reader.js';
import { TerrainTable } from '../terrain-table.js';
import { quoteAll } from '../wording.js';
import { type Value, valueIn } from './spelling.js';

const MOST_TALLIED = 1024;

const FALSE_IS_FLOOR: Warning = {
  code: 'AMBIGUOUS_NUMBERS',
  message:
    'false was read as floor, and true as wall. If true is the floor, use walkable=true. ' +
    'To keep this reading and drop this warning, use walkable=false.',
};

/** Collects the rows of a grid of numbers, whatever file they come from, and gives each number its meaning. */
export class NumberGrid {
  private readonly table: TerrainTable;
  private readonly declared: Map<number, number>;
  private readonly floor: Set<number> | 'cost';
  private readonly rows: Uint8Array[] = [];
  private readonly tally = new Map<Value, { readonly code: number; cells: number }>();

  constructor(private readonly upload: Upload) {
    const { options, limits } = upload;
    this.table = new TerrainTable(limits);
    this.declared = this.table.declare(options, numbersIn);
    const { walkable = '0' } = options;
    this.floor = walkable.toLowerCase() === 'cost' ? 'cost' : new Set(numbersIn(walkable, 'walkable'));
  }

  get height(): number {
    return this.rows.length;
  }

  /** `place` is "line 3" or "row 3". */
  add(values: ArrayLike<Value>, place: string): void {
    const width = this.rows[0]?.length ?? values.length;
    if (values.length !== width) {
      throw unreadable(
        `The grid is ragged at ${place}, column ${Math.min(values.length, width) + 1}: that row has ` +
          `${values.length} numbers, and the first has ${width}. Give every cell a number, and remove any heading.`,
      );
    }
    ensureSizeWithin(this.upload.limits, width, this.rows.length + 1);
    const row = new Uint8Array(width);
    for (let x = 0; x < width; x++) {
      const entry = this.tally.get(values[x]) ?? this.enter(values[x], `${place}, column ${x + 1}`);
      entry.cells++;
      row[x] = entry.code;
    }
    this.rows.push(row);
  }

  finish(format: string, warnings: readonly Warning[]): Reading {
    const width = this.rows[0]?.length ?? 0;
    if (width === 0) throw unreadable('The grid has no numbers. Send rows such as 0,0,1.');
    const rule = this.floor === 'cost' ? 'cost' : this.upload.options.walkable === undefined ? 'zero' : 'numbers';
    const byFrequency = [...this.tally].sort(([, one], [, other]) => other.cells - one.cells).map(([value]) => value);
    return {
      width,
      height: this.height,
      rows: Buffer.concat(this.rows),
      terrains: this.table.terrains,
      source: { format, rule },
      warnings: rule === 'zero' ? [...warnings, ...this.doubts(byFrequency)] : warnings,
      describeContent: () =>
        `The commonest numbers are ${quoteAll(byFrequency.slice(0, 5))}. Name the floor's, as in ` +
        `walkable=${byFrequency[0]}, or read them as costs with walkable=cost.`,
    };
  }

  private enter(value: Value, place: string): { code: number; cells: number } {
    const code = this.declared.get(Number(value)) ?? this.meaningOf(Number(value));
    if (code === undefined) {
      throw unreadable(
        `The cost ${value} at ${place} must be from ${LEAST_COST} to ${GREATEST_COST}, or 0 for a wall.`,
      );
    }
    const entry = { code, cells: 0 };
    if (this.tally.size < MOST_TALLIED) this.tally.set(value, entry);
    return entry;
  }

  private meaningOf(value: number): number | undefined {
    if (this.floor !== 'cost') return this.floor.has(value) ? OPEN : WALL;
    return value === Infinity ? WALL : this.table.codeOfCost(value);
  }

  /** Programs disagree on whether 0 is floor or wall. Several kinds of wall, or more wall than floor, suggest the other. */
  private doubts(byFrequency: readonly Value[]): Warning[] {
    if (byFrequency.includes(true)) return [FALSE_IS_FLOOR];
    const walls = byFrequency.filter((value) => Number(value) !== 0 && !this.declared.has(Number(value)));
    if (walls.length < 2 && !walls.includes(byFrequency[0])) return [];
    const message =
      `0 was read as floor, and ${quoteAll(walls.slice(0, 5))} as wall. If the numbers are costs and 0 is a wall, use ` +
      `walkable=cost. To keep this reading and drop this warning, use walkable=0.`;
    return [{ code: 'AMBIGUOUS_NUMBERS', message }];
  }
}

function numbersIn(list: string, option: string): number[] {
  const numbers = list.split(',').map((item) => Number(valueIn(item)));
  if (!numbers.some(Number.isNaN)) return numbers;
  const word = option === 'walkable' ? ', or the word cost' : '';
  throw invalid(`For a grid of numbers, option ${option} takes numbers such as 0,2${word}, not ${quote(list)}.`);
}

export function notANumber(value: unknown, place: string, column: number): Error {
  const what = value === '' ? 'an empty cell' : `${quote(value)}, which is not a number,`;
  return unreadable(
    `The grid has ${what} at ${place}, column ${column}. Give every cell a number, and remove any labels.`,
  );
}
