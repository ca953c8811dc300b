import type { Line } from '../text.js';
import { cellsOf, separatorOf } from './cells.js';
import { isValue, valueIn } from './spelling.js';

/** What an empty row lacks, also as a spreadsheet saves one. */
const FILLED = /[^\s,;|"]/;

/** Numbers alone, or a label and then several. These are the lines that show the grid's separator and width. */
const NUMERIC_ROW = /^[\s\d.,;|"'e+-]*$|^[^,;|\t]*(?:[,;|\t][ \d."'e+-]+){2,}$/i;

/** What programs write for a number that they do not have. */
const FAILED_NUMBER = /^(nan|null|#?n\/?a|#\S+[!?])$/i;

/** Finds the grid in a CSV file, among titles, headings, notes, and empty rows and columns. */
export class Sheet {
  readonly rows: readonly Line[];
  /** The text above and below the grid. */
  readonly captions: readonly Line[];
  /** The number of columns on the left of the grid: empty ones, and then the rows' labels if there are any. */
  readonly margin: number;
  readonly hasLabels: boolean;
  private readonly separator: string;

  constructor(allLines: readonly Line[]) {
    const lines = allLines.filter(({ text }) => FILLED.test(text));
    const numeric = lines.filter(({ text }) => NUMERIC_ROW.test(text.replace(/true|false/gi, '0')));
    const typical = numeric.length > 0 ? numeric : lines;
    this.separator = separatorOf(typical);
    const width = this.filledCellsOf(typical[typical.length >> 1]).length;
    const isRow = (line: Line): boolean => !isProse(this.filledCellsOf(line), width);
    const first = Math.max(lines.findIndex(isRow), 0);
    const end = lines.findLastIndex(isRow) + 1 || lines.length;

    // So far, headings have passed for the first row if they are numbers, and for a caption if they are words.
    const heading = [first, first - 1].find((at) => at >= 0 && this.isHeading(lines[at], lines.slice(at + 1, end)));
    const top = heading === undefined ? first : heading + 1;
    this.rows = lines.slice(top, end);
    this.captions = [...lines.slice(0, top), ...lines.slice(end)];
    this.hasLabels = heading !== undefined;
    this.margin = this.indentOf(this.rows) + Number(this.hasLabels);
  }

  /** Whether the grid has a column of empty cells at either side. Bars at the sides are only a table's frame. */
  get hasEmptySide(): boolean {
    if (this.separator === ' ' || this.separator === '|') return false;
    const endsEmpty = ({ text }: Line): boolean =>
      text.includes(this.separator) && !FILLED.test(text.slice(text.lastIndexOf(this.separator)));
    return this.indentOf(this.rows) > 0 || this.rows.every(endsEmpty);
  }

  cellsOf(line: Line): string[] {
    return cellsOf(line, this.separator);
  }

  private filledCellsOf(line: Line): string[] {
    return this.cellsOf(line).filter((cell) => cell !== '');
  }

  /** The number of columns on the left that are empty in every row. */
  private indentOf(rows: readonly Line[]): number {
    if (this.separator === ' ') return 0;
    const indent = ({ text }: Line): number => text.slice(0, text.search(FILLED)).split(this.separator).length - 1;
    return rows.reduce((least, row) => Math.min(least, indent(row)), Infinity);
  }

  /** Whether a line heads the columns of rows that each start with a label, as pandas and R write a table. */
  private isHeading(line: Line, rows: readonly Line[]): boolean {
    if (rows.length === 0) return false;
    const indent = this.indentOf(rows);
    const [firstLabel, ...firstRow] = this.cellsOf(rows[0]).slice(indent);
    const cells = this.cellsOf(line).slice(indent);
    // Where spaces separate, an empty corner leaves no cell.
    const [corner, ...headings] = this.separator === ' ' && cells.length === firstRow.length ? ['', ...cells] : cells;
    if (headings.length !== firstRow.length || !areLabels(headings) || isValue(corner)) return false;
    const areWords = !isValue(headings[0]);
    if (areWords && cells[0] === '') return true;
    // Under `a,b,c`, a first column of numbers is as likely to be cells.
    if (areWords && corner !== '' && isValue(firstLabel)) return false;
    return areLabels(rows.map((row) => this.cellsOf(row)[indent]));
  }
}

/** A title, column names or a note. A row of the grid with a slip or a `#DIV/0!` in it must not pass for one. */
function isProse(cells: readonly string[], width: number): boolean {
  if (cells.every((cell) => FAILED_NUMBER.test(cell)) || isValue(cells[0])) return false;
  return cells.length !== width || cells.filter(isValue).length < width / 2 || /^#(\s|$)/.test(cells[0]);
}

/** Several words that all differ, or numbers in even steps. */
function areLabels(cells: readonly string[]): boolean {
  if (cells.length < 2 || cells.includes('') || new Set(cells).size < cells.length) return false;
  if (!cells.some(isValue)) return !cells.some((cell) => FAILED_NUMBER.test(cell));
  const numbers = cells.map((cell) => Number(valueIn(cell)));
  const step = numbers[1] - numbers[0];
  return numbers.slice(1).every((number, at) => Math.abs(number - numbers[at] - step) < Math.abs(step) / 10);
}
