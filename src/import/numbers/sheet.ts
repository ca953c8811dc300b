import { CsvError, parse } from 'csv-parse/sync';
import { unreadable } from '../../base/refusal.js';
import type { Line } from '../text.js';
import { causeOf } from '../wording.js';
import { numberIn } from './spelling.js';

/** The earlier wins a tie: a file with semicolons may have commas inside its numbers. */
const SEPARATORS = [';', '\t', '|', ',', ' '];

/** What an empty row lacks, also as a spreadsheet saves one. */
const FILLED = /[^\s,;|"]/;

/** What programs write for a number that they do not have. */
const FAILED_NUMBER = /^(nan|null|#?n\/?a|#\S+[!?])$/i;

/** Finds the grid in a CSV file: its separator, and its rows among titles, notes and empty rows. */
export class Sheet {
  readonly rows: readonly Line[];
  /** The text above and below the grid. */
  readonly prose: readonly Line[];
  /** The number of empty columns on the left, as when the grid starts at B2. */
  readonly margin: number;
  private readonly separator: string;

  constructor(allLines: readonly Line[]) {
    const lines = allLines.filter(({ text }) => FILLED.test(text));
    const numeric = lines.filter(({ text }) => /^[\s\d.,;|"'e+-]*$/i.test(text));
    const typical = numeric.length > 0 ? numeric : lines;
    this.separator = separatorOf(typical);
    const width = this.cellsOf(typical[typical.length >> 1]).filter((cell) => cell !== '').length;
    const isRow = (line: Line): boolean => !isProse(this.cellsOf(line), width);
    const first = Math.max(lines.findIndex(isRow), 0);
    const end = lines.findLastIndex(isRow) + 1 || lines.length;
    this.rows = lines.slice(first, end);
    this.prose = [...lines.slice(0, first), ...lines.slice(end)];
    const indentOf = ({ text }: Line): number => text.slice(0, text.search(FILLED)).split(this.separator).length - 1;
    this.margin =
      this.separator === ' ' ? 0 : this.rows.reduce((least, row) => Math.min(least, indentOf(row)), Infinity);
  }

  /** Without the empty cells that trail. A run of spaces is one separator. */
  cellsOf({ number, text }: Line): string[] {
    const record = this.separator === ' ' ? text.trim().replace(/\s{2,}|[^\S ]/g, ' ') : text;
    // The parser is several times slower than a split, and only quotes need it.
    const cells = /["']/.test(record)
      ? this.unquote({ number, text: record })
      : record.split(this.separator).map((cell) => cell.trim());
    return cells.slice(0, cells.findLastIndex((cell) => cell !== '') + 1);
  }

  private unquote({ number, text }: Line): string[] {
    try {
      const [cells] = parse(text, { delimiter: this.separator, record_delimiter: '\n', relax_quotes: true });
      return cells.map((cell) => cell.trim().replace(/^["'](.*)["']$/, '$1'));
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      throw unreadable(`The CSV is broken at line ${number}: ${causeOf(error).split(':')[0]}. Check its quotes.`);
    }
  }
}

/** The one that cuts numbers from most of a sample of the lines. */
function separatorOf(lines: readonly Line[]): string {
  const sample = lines
    .slice(-32)
    .map(({ text }) => text.slice(0, 256).replace(/"([^"]*)"|'/g, (_, cell = '') => cell.replace(/[, ]/g, '')));
  const score = (separator: string): number =>
    sample.filter((text) => {
      const cells = text.split(separator).filter((cell) => cell.trim() !== '');
      // The last may have been cut short.
      return cells.length > 1 && cells.slice(0, Math.max(cells.length - 1, 2)).every(isNumber);
    }).length;
  const seen = SEPARATORS.find((separator) => sample.some((text) => text.trim().includes(separator))) ?? ',';
  return SEPARATORS.reduce((best, separator) => (score(separator) > score(best) ? separator : best), seen);
}

function isNumber(cell: string): boolean {
  return !Number.isNaN(numberIn(cell));
}

/** A title, column names or a note. A row of the grid with a slip or a `#DIV/0!` in it must not pass for one. */
function isProse(cells: readonly string[], width: number): boolean {
  const filled = cells.filter((cell) => cell !== '');
  if (filled.every((cell) => FAILED_NUMBER.test(cell)) || isNumber(filled[0])) return false;
  return filled.length !== width || filled.filter(isNumber).length < width / 2 || /^#(\s|$)/.test(filled[0]);
}
