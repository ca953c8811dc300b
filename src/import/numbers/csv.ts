import { CsvError, parse } from 'csv-parse/sync';
import { overLimit } from '../../base/limits.js';
import { unreadable } from '../../base/refusal.js';
import type { Warning } from '../../grid/grid-map.js';
import { decimal } from '../decimal.js';
import type { Reader, Reading, Upload } from '../reader.js';
import { type Line, linesOf, singleRowWarnings, textOf } from '../text.js';
import { causeOf, quote } from '../wording.js';
import { NumberGrid, notANumber } from './number-grid.js';

/** The earlier wins a tie: a file with semicolons may have commas inside its numbers. */
const SEPARATORS = [';', '\t', '|', ',', ' '];

/** What an empty row lacks, also as a spreadsheet saves one. */
const FILLED = /[^\s,;|"]/;

/** Room for a number as numpy writes it, with quotes and padding. */
const LONGEST_CELL = 32;

export const reader: Reader = {
  subject: 'a CSV grid',
  options: ['walkable', 'terrain'],
  read(upload) {
    const lines = linesOf(textOf(upload.file.bytes), upload.limits);
    const filled = lines.filter(({ text }) => FILLED.test(text));
    const long = filled.find(({ text }) => text.length > LONGEST_CELL * upload.limits.side);
    if (long)
      throw overLimit(upload.limits, 'side', `The file has ${long.text.length} characters in line ${long.number}`);
    return readSheet(filled, upload, singleRowWarnings(lines));
  },
};

function readSheet(lines: readonly Line[], upload: Upload, warnings: Warning[]): Reading {
  const grid = new NumberGrid(upload);
  const separator = separatorOf(lines);
  const cellsOf = (line: Line): string[] => splitLine(line, separator);
  // The row in the middle is the one least likely to be a title or a note.
  const width = cellsOf(lines[lines.length >> 1]).filter((cell) => cell !== '').length;
  const isRow = (line: Line): boolean => !isProse(cellsOf(line), width);
  const first = Math.max(lines.findIndex(isRow), 0);
  const end = lines.findLastIndex(isRow) + 1 || lines.length;
  const rows = lines.slice(first, end);
  const margin = marginOf(rows, separator);
  for (const line of rows) {
    const values = numbersOf(cellsOf(line), margin, line);
    if (grid.height === 0 && countsColumns(values)) warnings.push(headingWarning(line));
    grid.add(values, `line ${line.number}`);
  }
  const skipped = [...lines.slice(0, first), ...lines.slice(end)];
  if (skipped.length > 0) warnings.push(skippedWarning(skipped));
  if (upload.options.walkable === 'cost') warnings.push(...thousandsWarnings(rows, separator));
  return grid.finish('csv', warnings);
}

/** The one that cuts the most numbers from a sample of the lines. */
function separatorOf(lines: readonly Line[]): string {
  const middle = Math.max((lines.length >> 1) - 16, 0);
  const sample = lines.slice(middle, middle + 32).map(({ text }) => text.slice(0, 256).replace(/["']/g, ''));
  const score = (separator: string): number =>
    sample.filter((text) => {
      const cells = text.split(separator).filter((cell) => cell.trim() !== '');
      return cells.length > 1 && cells.slice(0, Math.max(cells.length - 1, 2)).every(isNumber);
    }).length;
  return SEPARATORS.reduce((best, separator) => (score(separator) > score(best) ? separator : best));
}

/** A line's cells, without the empty ones that trail. A run of spaces is one separator. */
function splitLine({ number, text }: Line, separator: string): string[] {
  try {
    const record = separator === ' ' ? text.trim().replace(/\s+/g, ' ') : text;
    const [cells] = parse(record, { delimiter: separator, relax_quotes: true });
    const trimmed = cells.map((cell) => cell.trim().replace(/^["'](.*)["']$/, '$1'));
    return trimmed.slice(0, trimmed.findLastIndex((cell) => cell !== '') + 1);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw unreadable(`The CSV is broken at line ${number}: ${causeOf(error).split(':')[0]}. Check its quotes.`);
  }
}

function numberIn(cell: string): number {
  const value = decimal(cell);
  if (!Number.isNaN(value)) return value;
  return /^\+?inf(inity)?$/i.test(cell) ? Infinity : decimal(cell.replace(/,(?=\d)/, '.').replace('−', '-'));
}

function isNumber(cell: string): boolean {
  return !Number.isNaN(numberIn(cell));
}

/** A title, column names or a note. A row of the grid with a slip of the keyboard in it must not pass for one. */
function isProse(cells: readonly string[], width: number): boolean {
  const filled = cells.filter((cell) => cell !== '');
  if (filled.length === 0 || isNumber(filled[0])) return false;
  return filled.length !== width || filled.filter(isNumber).length < width / 2 || filled[0].startsWith('#');
}

/** The number of empty columns on the left, as when the grid starts at B2. */
function marginOf(rows: readonly Line[], separator: string): number {
  if (separator === ' ') return 0;
  const indent = ({ text }: Line): number => text.slice(0, text.search(FILLED)).split(separator).length - 1;
  return Math.min(...rows.map(indent));
}

function numbersOf(cells: readonly string[], margin: number, { number }: Line): number[] {
  return cells.slice(margin).map((cell, x) => {
    const value = numberIn(cell);
    if (Number.isNaN(value)) throw notANumber(cell, `line ${number}`, margin + x + 1);
    return value;
  });
}

function countsColumns(values: readonly number[]): boolean {
  return values.length > 2 && [0, 1].some((start) => values.every((value, x) => value === start + x));
}

function headingWarning({ number }: Line): Warning {
  const message = `The numbers in line ${number} count up like column headings, but were read as cells. If they are headings, remove them.`;
  return { code: 'AMBIGUOUS_HEADING', message };
}

function skippedWarning(skipped: readonly Line[]): Warning {
  const [{ number, text }] = skipped;
  const message = `Lines of text around the grid were skipped: ${skipped.length} in all. The first is line ${number}, ${quote(text)}.`;
  return { code: 'SKIPPED_LINES', message };
}

/** Where semicolons separate, the comma is the usual decimal mark, and 1.500 may be fifteen hundred. Elsewhere it is 1,500. */
function thousandsWarnings(rows: readonly Line[], separator: string): Warning[] {
  const grouped =
    separator === ';'
      ? /(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?!\d)/
      : separator === ','
        ? /"[1-9]\d{0,2},\d{3}"/
        : /(?<![\d.,])[1-9]\d{0,2},\d{3}(?!\d)/;
  const line = rows.find(({ text }) => grouped.test(text));
  if (line === undefined) return [];
  const message = `${grouped.exec(line.text)?.[0]} in line ${line.number} was read as a fraction. If it is in the thousands, save it without the mark.`;
  return [{ code: 'AMBIGUOUS_NUMBERS', message }];
}
