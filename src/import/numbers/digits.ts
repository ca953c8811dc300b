import { ensureSizeWithin } from '../../grid/grid-map.js';
import { withoutCaptions } from '../captions.js';
import type { Reader } from '../reader.js';
import { chosenLines, singleRowWarnings } from '../text.js';
import { NumberGrid } from './number-grid.js';
import { valueIn } from './spelling.js';

const ZERO = 48;

export const reader: Reader = {
  subject: 'a drawing of digits',
  options: ['walkable', 'terrain', 'lines', 'fill'],
  read(upload) {
    const grid = new NumberGrid(upload);
    const { lines, warnings } = withoutCaptions(chosenLines(upload));
    for (const { number, text } of lines) {
      const digits = text.trim();
      if (digits === '') continue;
      ensureSizeWithin(upload.limits, digits.length, 1);
      const values = /\D/.test(digits)
        ? Array.from(digits, (symbol) => valueIn(symbol))
        : Buffer.from(digits).map((digit) => digit - ZERO);
      grid.add(values, number, text.search(/\S/));
    }
    return grid.finish('drawing', [...singleRowWarnings(lines), ...warnings]);
  },
};
