import { overLimit } from '../../base/limits.js';
import type { Warning } from '../../grid/grid-map.js';
import { captionWarnings } from '../captions.js';
import type { Reader } from '../reader.js';
import { type Line, linesOf, singleRowWarnings, textOf } from '../text.js';
import { NumberGrid, notANumber } from './number-grid.js';
import { Sheet } from './sheet.js';
import { type Mark, markIn, TWO_WAY, type Value, valueIn } from './spelling.js';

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
    const firstColumn: Value[] = [];
    for (const line of sheet.rows) {
      const values = valuesOf(line, sheet, mark);
      if (grid.height === 0) warnings.push(...headingWarnings(values, `Line ${line.number}`));
      grid.add(values, `line ${line.number}`);
      firstColumn.push(values[0]);
    }
    warnings.push(...headingWarnings(firstColumn, `Column ${sheet.margin + 1}`));
    return grid.finish('csv', [
      ...singleRowWarnings(lines),
      ...captionWarnings(sheet.captions),
      ...sideWarnings(sheet),
      ...warnings,
    ]);
  },
};

function valuesOf(line: Line, sheet: Sheet, mark: Mark | undefined): Value[] {
  return sheet
    .cellsOf(line)
    .slice(sheet.margin)
    .map((cell, x) => {
      const value = valueIn(cell, mark);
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

function headingWarnings(values: readonly Value[], place: string): Warning[] {
  const countsUp = values.length > 2 && [0, 1].some((start) => values.every((value, x) => value === start + x));
  const message = `${place} counts up like headings, but was read as cells. If it is headings, remove it.`;
  return countsUp ? [{ code: 'AMBIGUOUS_HEADING', message }] : [];
}

function sideWarnings({ hasLabels, hasEmptySide, margin }: Sheet): Warning[] {
  const labels = `Column ${margin} was taken for the rows' labels, and skipped. If it is cells, remove the headings.`;
  const empty = 'Empty columns at the sides of the grid were skipped. If they are cells, give each a number.';
  const messages = [...(hasLabels ? [labels] : []), ...(hasEmptySide ? [empty] : [])];
  return messages.map((message) => ({ code: 'SKIPPED_COLUMNS', message }));
}
