import { unreadable } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { ensureSizeWithin } from '../../grid/grid-map.js';
import { captionWarnings } from '../captions.js';
import { parseJson } from '../json.js';
import type { Reader } from '../reader.js';
import { textOf } from '../text.js';
import { arrayIn } from './array-literal.js';
import { NumberGrid } from './number-grid.js';
import { type Value, valueIn } from './spelling.js';

const SHAPE = 'A JSON grid is an array of rows, such as [[0,1],[0,0]]';

export const reader: Reader = {
  subject: 'a JSON grid',
  options: ['walkable', 'terrain', 'fill'],
  read(upload) {
    const grid = new NumberGrid(upload);
    const { json, captions } = arrayIn(textOf(upload.file.bytes), upload.limits);
    const rows = parseJson(json, 'The grid', upload.limits);
    if (!Array.isArray(rows)) throw unreadable(`${SHAPE}.`);
    for (const [y, row] of rows.entries()) {
      if (!Array.isArray(row)) throw unreadable(`${SHAPE}, but row ${y + 1} is ${quote(row)}.`);
      ensureSizeWithin(upload.limits, row.length, rows.length);
      grid.add(row.map((cell, x) => valueAt(cell, x, y)));
    }
    return grid.finish('json', captionWarnings(captions));
  },
};

function valueAt(cell: unknown, x: number, y: number): Value {
  if (typeof cell === 'number' || typeof cell === 'boolean') return cell;
  if (typeof cell === 'string') return valueIn(cell);
  // JSON has no NaN, and programs write null for it.
  if (cell === null) return Number.NaN;
  throw unreadable(`${SHAPE}, but it has ${quote(cell)} at row ${y + 1}, column ${x + 1}. Give every cell a number.`);
}
