import { unreadable } from '../../base/refusal.js';
import { decimal } from '../../contract/decimal.js';
import { quote } from '../../contract/quote.js';
import { ensureSizeWithin } from '../../grid/grid-map.js';
import { parseJson } from '../json.js';
import type { Reader } from '../reader.js';
import { textOf } from '../text.js';
import { asJson } from './array-literal.js';
import { NumberGrid, notANumber } from './number-grid.js';
import type { Value } from './spelling.js';

export const reader: Reader = {
  subject: 'a JSON grid',
  options: ['walkable', 'terrain'],
  read(upload) {
    const grid = new NumberGrid(upload);
    const rows = parseJson(asJson(textOf(upload.file.bytes)), 'The grid', upload.limits);
    if (!Array.isArray(rows)) throw unreadable('A JSON grid is an array of rows, such as [[0,1],[0,0]].');
    for (const [y, row] of rows.entries()) {
      const place = `row ${y + 1}`;
      if (!Array.isArray(row)) {
        throw unreadable(`A JSON grid is an array of rows, such as [[0,1],[0,0]], but ${place} is ${quote(row)}.`);
      }
      ensureSizeWithin(upload.limits, row.length, rows.length);
      grid.add(valuesOf(row, place), place);
    }
    return grid.finish('json', []);
  },
};

function valuesOf(row: readonly unknown[], place: string): Value[] {
  return row.map((cell, x) => {
    const value = typeof cell === 'string' ? decimal(cell) : cell;
    if (typeof value === 'boolean' || (typeof value === 'number' && !Number.isNaN(value))) return value;
    throw notANumber(cell, place, x + 1);
  });
}
