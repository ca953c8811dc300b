import { NO_DATA } from './numbers/spelling.js';
import { firstLines } from './text.js';

export type GridFormat = 'csv' | 'digits' | 'drawing' | 'prose' | 'empty';

const SAMPLE_LINES = 64;
const SAMPLE_LENGTH = 256;

const WORDED_VALUE = new RegExp(String.raw`(?<![^\s,;|])(true|false|-?inf|${NO_DATA.source})(?![^\s,;|])`, 'gi');

const DRAWN_ROW = /^[^,;\ta-z]*[.#]{2}[^,;\ta-z]*$/i;
/** A dot or a hash, in a line that has no word and so is no title. */
const SYMBOL_ROW = /^(?!.*\p{L}{3}).*[.#]/u;
/** Neither numbers, nor words, nor an empty row of a sheet. */
const SKETCHED_ROW = /^(?!.*(\d|(\p{L})(?!\2)(\p{L})(?!\2|\3)\p{L}))(?=.*[^\s,;|]).{3}/u;
const DIGIT_ROW = /^\d+$/;
const SEPARATED_ROW = /\d\s*[,;|\t]\s*[-+]?\.?\d/;
const SPACED_ROW = /^[-+\d.e]*\d\.?( +[-+\d.e]*\d\.?)+( |$)/i;
/** From a sheet in which only the walls were filled in. */
const SPARSE_ROW = /^(?=.*\d)(?=.*[,;])[\d,;]+$/;
const LONE_FRACTION = /^[-+]?\d+\.\d+(e[-+]?\d+)?$/i;

/** Three different letters in a row. A wall of letters repeats them. */
const WORD = /(\p{L})(?!\1)(\p{L})(?!\1|\2)\p{L}/u;

/** What a text with no signature is, by what most of its first lines look like. */
export function gridFormatOf(text: string): GridFormat {
  const start = text.search(/\S/);
  if (start < 0) return 'empty';
  const whole = firstLines(text.slice(start), SAMPLE_LINES);
  const lines = whole.map((line) =>
    line.slice(0, SAMPLE_LENGTH).replace(/["']/g, '').replace(WORDED_VALUE, '0.0').trim(),
  );
  const count = (...patterns: RegExp[]): number =>
    lines.filter((line) => patterns.some((pattern) => pattern.test(line))).length;
  const numeric = count(SEPARATED_ROW, SPACED_ROW, SPARSE_ROW, LONE_FRACTION);
  // A line or two with a maze's size and start do not make it a CSV file.
  const areOnlyFigures = count(SKETCHED_ROW, /^\d{3,}$/) > 2 * numeric && count(LONE_FRACTION) === 0;
  if (numeric > count(DRAWN_ROW) && !areOnlyFigures) return 'csv';
  if (count(DIGIT_ROW) > count(SYMBOL_ROW, SKETCHED_ROW)) return 'digits';
  return isProse(whole.map((line) => line.trim()).filter(Boolean)) ? 'prose' : 'drawing';
}

/** Mostly words, in lines that make no rectangle. */
function isProse(lines: readonly string[]): boolean {
  const isMost = (some: readonly unknown[]): boolean => some.length > lines.length / 2;
  const isUsualWidth = ({ length }: string): boolean => {
    const alike = lines.filter((line) => line.length === length);
    return isMost(alike) && alike.length >= Math.min(lines.length, 3);
  };
  const worded = lines
    .map((line) => line.slice(0, SAMPLE_LENGTH))
    .filter((line) => WORD.test(line) && !/#{4}/.test(line));
  return isMost(worded) && (lines.length === 1 || !lines.some(isUsualWidth));
}
