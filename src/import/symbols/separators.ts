import { unreadable } from '../../base/refusal.js';
import type { Suggestion } from '../../base/suggestion.js';
import { quote } from '../../contract/quote.js';
import type { UploadOptions } from '../options.js';
import { suggest } from '../suggestions.js';
import type { Line } from '../text.js';
import { symbolCount } from './symbols.js';

// Some drawings have a space between their symbols to look square, and some were saved from a spreadsheet.

export type Separator = NonNullable<UploadOptions['separator']>;

const DELIMITERS = { comma: ',', semicolon: ';', tab: '\t' } as const;

/** Two symbols with no space, or an even number of them, between. */
const OUT_OF_STEP = /\S(?: {2})*\S/u;

const SAMPLE_LINES = 256;
const SAMPLE_LENGTH = 256;

/** The one that parts all the symbols of these rows, if any does. */
export function separatorIn(rows: readonly Line[]): Separator | undefined {
  const inked = rows.slice(0, SAMPLE_LINES).flatMap(({ text }) => text.slice(0, SAMPLE_LENGTH).trim() || []);
  const parts = (delimiter: string): boolean =>
    inked.filter((text) => text.includes(delimiter)).length > inked.length / 2 &&
    inked.every((text) => cellsOf(text, delimiter).every((cell) => symbolCount(cell) === 1));
  const delimited = (Object.keys(DELIMITERS) as (keyof typeof DELIMITERS)[]).find((name) => parts(DELIMITERS[name]));
  if (delimited) return delimited;
  const isSpaced = inked.filter((text) => /\S \S/.test(text)).length > inked.length / 2;
  return isSpaced && !inked.some((text) => OUT_OF_STEP.test(text)) ? 'space' : undefined;
}

export function separatorCure(separator: Separator): Suggestion {
  return suggest(`The ${separator}s only part the symbols`, { separator });
}

export function withoutSeparators(lines: readonly Line[], separator: Separator): Line[] {
  if (separator === 'space') return withoutSpacing(lines);
  return lines.map(({ number, text }) => {
    const cells = text === '' ? [] : cellsOf(text, DELIMITERS[separator]);
    const long = cells.findIndex((cell) => symbolCount(cell) > 1);
    if (long < 0) return { number, text: cells.join('') };
    throw unreadable(`A cell is one symbol, but line ${number} has ${quote(cells[long])} in cell ${long + 1}.`);
  });
}

/** An empty cell is a space. */
function cellsOf(text: string, delimiter: string): string[] {
  return text.split(delimiter).map((cell) => cell.trim().replace(/^"(.*)"$/, '$1') || ' ');
}

/** A space may be a cell too, so places tell which are. Rows of hexes are half a cell out of step with each other. */
function withoutSpacing(lines: readonly Line[]): Line[] {
  const indentOf = (text: string): number => text.search(/\S/);
  const margin = lines.reduce((least, { text }) => (text.trim() ? Math.min(least, indentOf(text)) : least), Infinity);
  return lines.map(({ number, text }) => {
    const clash = text.search(OUT_OF_STEP);
    if (clash >= 0) throw unreadable(`The symbols are not a space apart at line ${number}, column ${clash + 1}.`);
    const start = margin + (text.trim() ? (indentOf(text) - margin) % 2 : 0);
    return { number, text: text.slice(start).replace(/(.)\s?/gu, '$1') };
  });
}
