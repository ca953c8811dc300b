import type { UploadOptions } from '../options.js';
import type { Line } from '../text.js';
import { cellsOf, separatorOf } from './cells.js';
import { noNumbers } from './number-grid.js';
import { isNumber, isValue, NO_DATA, valueIn } from './spelling.js';

/** What an empty row lacks, also as a spreadsheet saves one. */
const FILLED = /[^\s,;|"]/;

/** Numbers alone, or a label and then several. These are the lines that show the grid's separator and width. */
const NUMERIC_ROW = /^[\s\d.,;|"'e+-]*$|^[^,;|\t]*(?:[,;|\t][ \d."'e+-]+){2,}$/i;

/** What programs write for a number that they do not have. */
const FAILED_NUMBER = /^(nan|null|#?n\/?a|#\S+[!?])$/i;

const WORDED_VALUE = new RegExp(`true|false|${NO_DATA.source}`, 'gi');

/** Finds the grid in a CSV file, among titles, headings, notes, and empty rows and columns. */
export class Sheet {
  readonly rows: readonly Line[];
  /** The text above and below the grid. */
  readonly captions: readonly Line[];
  /** The number of columns on the left of the grid: empty ones, and then the rows' labels if there are any. */
  readonly margin: number;
  readonly hasLabels: boolean;
  /** Whether a column of empty cells was skipped at either side. */
  readonly hasEmptySide: boolean;
  private readonly separator: string;
  /** 1 where bars at the sides are only a table's frame, and else 0. */
  private readonly frame: number;
  private readonly keepsEmptyCells: boolean;

  /** `isNamed` tells the markers that count as cells. */
  constructor(allLines: readonly Line[], { fill, skipColumns }: UploadOptions, isNamed: (cell: string) => boolean) {
    const lines = allLines.filter(({ text }) => FILLED.test(text));
    if (lines.length === 0) throw noNumbers();
    const numeric = lines.filter(({ text }) => NUMERIC_ROW.test(text.replace(WORDED_VALUE, '0')));
    const typical = numeric.length > 0 ? numeric : lines;
    this.separator = separatorOf(typical);
    const { top, end, hasHeading } = this.findRows(lines, typical[typical.length >> 1], isNamed);
    const filled = lines.slice(top, end);
    const indent = this.indentOf(filled);
    this.frame = Number(this.separator === '|' && indent > 0);
    this.keepsEmptyCells = fill !== undefined;
    this.captions = [...lines.slice(0, top), ...lines.slice(end)];
    this.rows = this.keepsEmptyCells ? this.withEmptyRows(filled, allLines) : filled;
    this.hasLabels = hasHeading && skipColumns === undefined;
    this.margin = skipColumns ?? (hasHeading ? indent + 1 : this.keepsEmptyCells ? this.frame : indent);
    const hasEmptyLeft = skipColumns === undefined && indent > this.frame;
    this.hasEmptySide = !this.keepsEmptyCells && (hasEmptyLeft || this.hasEmptyRight());
  }

  /** Without the empty cells that trail. */
  cellsOf(line: Line): string[] {
    const cells = cellsOf(line, this.separator);
    return cells.slice(0, cells.findLastIndex((cell) => cell !== '') + 1);
  }

  gridCellsOf(line: Line): string[] {
    if (!this.keepsEmptyCells) return this.cellsOf(line).slice(this.margin);
    const cells = cellsOf(line, this.separator);
    return cells.slice(this.margin, this.frame && cells.at(-1) === '' ? -1 : undefined);
  }

  private findRows(
    lines: readonly Line[],
    typical: Line,
    isNamed: (cell: string) => boolean,
  ): { top: number; end: number; hasHeading: boolean } {
    const width = this.filledCellsOf(typical).length;
    const isRow = (line: Line): boolean => {
      const cells = this.filledCellsOf(line).map((cell) => (isNamed(cell) ? '0' : cell));
      return !isProse(cells, width);
    };
    const first = Math.max(lines.findIndex(isRow), 0);
    const end = lines.findLastIndex(isRow) + 1 || lines.length;
    // So far, headings have passed for the first row if they are numbers, and for a caption if they are words.
    const heading = [first, first - 1].find((at) => at >= 0 && this.isHeading(lines[at], lines.slice(at + 1, end)));
    if (heading !== undefined) return { top: heading + 1, end, hasHeading: true };
    const hasSize = first + 1 < end && this.isSize(lines[first], lines[first + 1], end - first - 1);
    return { top: first + Number(hasSize), end, hasHeading: false };
  }

  /** Whether a line gives the width and height of the rows below it, in either order, and is too short to be one. */
  private isSize(line: Line, firstRow: Line, height: number): boolean {
    const width = this.cellsOf(firstRow).length;
    const figures = line.text.trim().replace(/[\s,;x×]+/g, ' ');
    const sizes = [`${width} ${height}`, `${height} ${width}`, ...(width === height ? [`${width}`] : [])];
    return sizes.includes(figures) && cellsOf(line, this.separator).length < width;
  }

  /** Adds the lines of separators alone. Those between the grid and a caption only set the two apart. */
  private withEmptyRows(filled: readonly Line[], allLines: readonly Line[]): Line[] {
    const span = this.captions.length > 0 ? allLines.slice(filled[0].number - 1, filled.at(-1)?.number) : allLines;
    return span.filter(({ text }) => FILLED.test(text) || (this.separator !== ' ' && text.includes(this.separator)));
  }

  /** Rows that were pasted from a program's list all end in a comma but the last. */
  private hasEmptyRight(): boolean {
    if (this.separator === ' ') return false;
    const endsEmpty = ({ text }: Line): boolean => {
      let at = text.length;
      for (let skipped = 0; skipped <= this.frame && at >= 0; skipped++) at = text.lastIndexOf(this.separator, at - 1);
      return at >= 0 && !FILLED.test(text.slice(at));
    };
    const ends = this.rows.map(endsEmpty);
    return ends.includes(true) && (this.separator === '\t' || ends.indexOf(false) !== ends.length - 1);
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
    if (headings.length !== firstRow.length || !areLabels(headings) || isNumber(corner)) return false;
    const areWords = !isNumber(headings[0]);
    if (areWords && cells[0] === '') return true;
    // Under `a,b,c`, a first column of numbers is as likely to be cells.
    if (areWords && corner !== '' && isNumber(firstLabel)) return false;
    return areLabels(rows.map((row) => this.cellsOf(row)[indent]));
  }
}

/** A title, column names or a note. A row of the grid with a slip or a `#DIV/0!` in it must not pass for one. */
function isProse(cells: readonly string[], width: number): boolean {
  if (cells.every((cell) => FAILED_NUMBER.test(cell)) || isNumber(cells[0])) return false;
  return cells.length !== width || cells.filter(isValue).length < width / 2 || /^#(\s|$)/.test(cells[0]);
}

/** Several words that all differ, or numbers in even steps. */
function areLabels(cells: readonly string[]): boolean {
  if (cells.length < 2 || cells.includes('') || new Set(cells).size < cells.length) return false;
  if (!cells.some(isNumber)) return !cells.some((cell) => FAILED_NUMBER.test(cell));
  const numbers = cells.map((cell) => Number(valueIn(cell)));
  const step = numbers[1] - numbers[0];
  return numbers.slice(1).every((number, at) => Math.abs(number - numbers[at] - step) < Math.abs(step) / 10);
}
