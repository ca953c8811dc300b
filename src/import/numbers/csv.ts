import { overLimit } from '../../base/limits.js';
import { quote } from '../../contract/quote.js';
import type { Warning } from '../../grid/grid-map.js';
import type { Reader } from '../reader.js';
import { type Line, linesOf, singleRowWarnings, textOf } from '../text.js';
import { NumberGrid, notANumber } from './number-grid.js';
import { Sheet } from './sheet.js';
import { type Mark, markIn, numberIn, TWO_WAY } from './spelling.js';

/** Room for a number as numpy writes it, with quotes and padding. */
const LONGEST_CELL = 32;

export const reader: Reader = {
  subject: 'a CSV grid',
  options: ['walkable', 'terrain'],
  read(upload) {
    const grid = new NumberGrid(upload);
    const lines = linesOf(textOf(upload.file.bytes), upload.limits);
    const long = lines.find(({ text }) => text.length > LONGEST_CELL * upload.limits.side);
    if (long)
      throw overLimit(upload.limits, 'side', `The file has ${long.text.length} characters in line ${long.number}`);
    const sheet = new Sheet(lines);
    const { mark, warnings } = decimalMarkOf(sheet);
    const firstColumn: number[] = [];
    for (const line of sheet.rows) {
      const values = numbersOf(line, sheet, mark);
      if (grid.height === 0) warnings.push(...headingWarnings(values, `Line ${line.number}`));
      grid.add(values, `line ${line.number}`);
      firstColumn.push(values[0]);
    }
    warnings.push(...headingWarnings(firstColumn, `Column ${sheet.margin + 1}`));
    return grid.finish('csv', [...singleRowWarnings(lines), ...proseWarnings(sheet), ...warnings]);
  },
};

function numbersOf(line: Line, sheet: Sheet, mark: Mark | undefined): number[] {
  return sheet
    .cellsOf(line)
    .slice(sheet.margin)
    .map((cell, x) => {
      const value = numberIn(cell, mark);
      if (Number.isNaN(value)) throw notANumber(cell, `line ${line.number}`, sheet.margin + x + 1);
      return value;
    });
}

/** Only a number such as 1,500 needs it. The file's other fractions tell what it is. */
function decimalMarkOf(sheet: Sheet): { mark?: Mark; warnings: Warning[] } {
  const isTwoWay = (cell: string): boolean => TWO_WAY.test(cell);
  const doubtful = sheet.rows.find((row) => /[.,]\d{3}/.test(row.text) && sheet.cellsOf(row).some(isTwoWay));
  if (doubtful === undefined) return { warnings: [] };
  for (const row of sheet.rows) {
    const mark = sheet.cellsOf(row).map(markIn).find(Boolean);
    if (mark) return { mark, warnings: [] };
  }
  const message =
    `${sheet.cellsOf(doubtful).find(isTwoWay)} in line ${doubtful.number} was read as a fraction. ` +
    'If it is in the thousands, save the numbers without that mark.';
  return { warnings: [{ code: 'AMBIGUOUS_NUMBERS', message }] };
}

function headingWarnings(values: readonly number[], place: string): Warning[] {
  const countsUp = values.length > 2 && [0, 1].some((start) => values.every((value, x) => value === start + x));
  const message = `${place} counts up like headings, but was read as cells. If it is headings, remove it.`;
  return countsUp ? [{ code: 'AMBIGUOUS_HEADING', message }] : [];
}

function proseWarnings({ prose }: Sheet): Warning[] {
  if (prose.length === 0) return [];
  const [{ number, text }] = prose;
  const message = `Lines of text around the grid were skipped: ${prose.length} in all. The first is line ${number}, ${quote(text)}.`;
  return [{ code: 'SKIPPED_LINES', message }];
}
