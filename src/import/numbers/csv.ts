import { overLimit } from '../../base/limits.js';
import type { Warning } from '../../grid/grid-map.js';
import { captionWarnings } from '../captions.js';
import type { UploadOptions } from '../options.js';
import { fillCures } from '../ragged.js';
import type { Reader } from '../reader.js';
import { suggest } from '../suggestions.js';
import { chosenLines, singleRowWarnings } from '../text.js';
import { NumberGrid } from './number-grid.js';
import { Sheet } from './sheet.js';
import { isValue, type Mark, markIn, TWO_WAY, type Value, valueIn } from './spelling.js';

/** Room for a number as numpy writes it, with quotes and padding. */
const LONGEST_CELL = 32;

export const reader: Reader = {
  subject: 'a CSV grid',
  options: ['walkable', 'terrain', 'lines', 'skipColumns', 'fill', 'decimalMark'],
  read(upload) {
    const { options, limits } = upload;
    const grid = new NumberGrid(upload);
    const lines = chosenLines(upload);
    const long = lines.find(({ text }) => text.length > LONGEST_CELL * limits.side);
    if (long) throw overLimit(limits, 'side', `The file has ${long.text.length} characters in line ${long.number}`);
    const sheet = new Sheet(lines, options, (cell) => grid.names(cell));
    const { mark, warnings } = decimalMarkOf(sheet, options);
    const firstColumn: Value[] = [];
    let firstRow: Value[] = [];
    for (const line of sheet.rows) {
      const values = sheet.gridCellsOf(line).map((cell) => valueIn(cell, mark));
      if (grid.height === 0) firstRow = values;
      grid.add(values, line.number, sheet.margin);
      firstColumn.push(values[0]);
    }
    return grid.finish('csv', [
      ...singleRowWarnings(lines),
      ...captionWarnings(sheet.captions),
      ...sideWarnings(sheet),
      ...warnings,
      ...headingWarnings(sheet, firstRow, firstColumn),
    ]);
  },
};

/** Only a number such as 1,500 needs it. The file's other fractions tell what it is. */
function decimalMarkOf(sheet: Sheet, { decimalMark }: UploadOptions): { mark?: Mark; warnings: Warning[] } {
  if (decimalMark) return { mark: decimalMark === 'point' ? '.' : ',', warnings: [] };
  const isTwoWay = (cell: string): boolean => TWO_WAY.test(cell);
  const doubtful = sheet.rows.find((row) => /[.,]\d{3}/.test(row.text) && sheet.cellsOf(row).some(isTwoWay));
  if (doubtful === undefined) return { warnings: [] };
  for (const row of sheet.rows) {
    const mark = sheet.cellsOf(row).map(markIn).find(Boolean);
    if (mark) return { mark, warnings: [] };
  }
  const cell = sheet.cellsOf(doubtful).find(isTwoWay) as string;
  const thousands = suggest(`${cell} is ${cell.replace(/[.,]/, '')}`, {
    decimalMark: cell.includes(',') ? 'point' : 'comma',
  });
  const message = `${cell} in line ${doubtful.number} was read as a fraction. If it is in the thousands, set ${thousands.options}.`;
  return { warnings: [{ code: 'AMBIGUOUS_NUMBERS', message, suggestions: [thousands] }] };
}

/** A table may have both, around a corner that is a number too. */
function headingWarnings({ rows, margin }: Sheet, firstRow: Value[], firstColumn: Value[]): Warning[] {
  const countsUp = (values: readonly Value[]): boolean =>
    values.length > 2 && [0, 1].some((start) => values.every((value, at) => value === start + at));
  const hasBoth = countsUp(firstRow.slice(1)) && countsUp(firstColumn.slice(1));
  const hasRow = hasBoth || (countsUp(firstRow) && firstColumn.length > 1);
  const hasColumn = hasBoth || (countsUp(firstColumn) && firstRow.length > 1);
  if (!hasRow && !hasColumn) return [];
  const places = [hasRow && `line ${rows[0].number}`, hasColumn && `column ${margin + 1}`]
    .filter(Boolean)
    .join(' and ');
  const cure = suggest(`The numbers in ${places} are headings`, {
    ...(hasRow && { lines: `${rows[1].number}-${rows[rows.length - 1].number}` }),
    ...(hasColumn && { skipColumns: margin + 1 }),
  });
  const message = `The numbers in ${places} count up like headings, but were read as cells. If they are headings, set ${cure.options}.`;
  return [{ code: 'AMBIGUOUS_HEADING', message, suggestions: [cure] }];
}

function* sideWarnings(sheet: Sheet): Generator<Warning> {
  const { rows, margin } = sheet;
  const code = 'SKIPPED_COLUMNS';
  if (sheet.hasLabels) {
    const cure = suggest(`Column ${margin} is cells`, { skipColumns: margin - 1 });
    const couldBeCells = rows.every((row) => isValue(sheet.cellsOf(row)[margin - 1] ?? ''));
    const message = `Column ${margin} was taken for the rows' labels, and skipped. Option \`skipColumns\` overrules that.`;
    yield { code, message, suggestions: couldBeCells ? [cure] : [] };
  }
  if (sheet.hasEmptySide) {
    const message = 'Empty columns at the sides of the grid were skipped. If they are cells, say which with `fill`.';
    yield { code, message, suggestions: fillCures('The empty columns', 'wall') };
  }
}
