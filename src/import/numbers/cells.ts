import { CsvError, parse } from 'csv-parse/sync';
import { unreadable } from '../../base/refusal.js';
import type { Line } from '../text.js';
import { causeOf } from '../wording.js';
import { isValue } from './spelling.js';

/** The earlier wins a tie: a file with semicolons may have commas inside its numbers. */
const SEPARATORS = [';', '\t', '|', ',', ' '];

const SAMPLE_LINES = 32;
const SAMPLE_LENGTH = 256;

/** The one that cuts numbers from most of a sample of the lines. */
export function separatorOf(lines: readonly Line[]): string {
  const sample = lines.slice(-SAMPLE_LINES).map(({ text }) => withoutQuotes(text.slice(0, SAMPLE_LENGTH)));
  const score = (separator: string): number => sample.filter((text) => cutsValues(text, separator)).length;
  const seen = SEPARATORS.find((separator) => sample.some((text) => text.trim().includes(separator))) ?? ',';
  return SEPARATORS.reduce((best, separator) => (score(separator) > score(best) ? separator : best), seen);
}

/** A run of spaces is one separator. */
export function cellsOf({ number, text }: Line, separator: string): string[] {
  const record = separator === ' ' ? text.trim().replace(/\s{2,}|[^\S ]/g, ' ') : text;
  // The parser is several times slower than a split, and only quotes need it.
  return /["']/.test(record)
    ? quotedCellsOf({ number, text: record }, separator)
    : record.split(separator).map((cell) => cell.trim());
}

/** A comma or a space between quotes separates nothing, and goes with them. */
function withoutQuotes(text: string): string {
  return text.replace(/"([^"]*)"|'/g, (_, cell = '') => cell.replace(/[, ]/g, ''));
}

function cutsValues(text: string, separator: string): boolean {
  const cells = text.split(separator).filter((cell) => cell.trim() !== '');
  // The last may have been cut short.
  return cells.length > 1 && cells.slice(0, Math.max(cells.length - 1, 2)).every(isValue);
}

function quotedCellsOf({ number, text }: Line, separator: string): string[] {
  try {
    const [cells] = parse(text, { delimiter: separator, record_delimiter: '\n', relax_quotes: true });
    return cells.map((cell) => cell.trim().replace(/^["'](.*)["']$/, '$1'));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw unreadable(`The CSV is broken at line ${number}: ${causeOf(error).split(':')[0]}. Check its quotes.`);
  }
}
