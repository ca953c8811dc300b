import { ensureSizeWithin } from '../../grid/grid-map.js';
import { withoutCaptions } from '../captions.js';
import type { Reader } from '../reader.js';
import { linesOf, singleRowWarnings, textOf } from '../text.js';
import { NumberGrid, notANumber } from './number-grid.js';

const ZERO = 48;

export const reader: Reader = {
  subject: 'a drawing of digits',
  options: ['walkable', 'terrain'],
  read(upload) {
    const grid = new NumberGrid(upload);
    const { lines, warnings } = withoutCaptions(linesOf(textOf(upload.file.bytes), upload.limits));
    for (const { number, text } of lines) {
      const digits = text.trim();
      if (digits === '') continue;
      ensureSizeWithin(upload.limits, digits.length, 1);
      const stray = digits.search(/\D/);
      if (stray >= 0) throw notANumber(digits[stray], `line ${number}`, text.search(/\S/) + stray + 1);
      const values = Buffer.from(digits).map((digit) => digit - ZERO);
      grid.add(values, `line ${number}`);
    }
    return grid.finish('drawing', [...singleRowWarnings(lines), ...warnings]);
  },
};
