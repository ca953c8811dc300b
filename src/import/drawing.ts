import type { Warning } from '../grid/grid-map.js';
import { BASIC_TERRAINS } from '../grid/terrain.js';
import { withoutCaptions } from './captions.js';
import type { UploadOptions } from './options.js';
import type { Reader } from './reader.js';
import { type Alphabet, readSymbols, symbolCount } from './symbols.js';
import { type Line, linesOf, singleRowWarnings, textOf, trimLines } from './text.js';

const [OPEN_GROUND, WALLS] = BASIC_TERRAINS;

const ALPHABET: Alphabet = [
  ['. ', OPEN_GROUND],
  ['#', WALLS],
];

const PADDING_DROPPED: Warning = {
  code: 'AMBIGUOUS_SPACES',
  message: 'The spaces around the drawing were taken for padding. To read them as open cells, use walkable=%20.',
};

const SPACED_OUT: Warning = {
  code: 'AMBIGUOUS_SPACES',
  message: 'Every other column is spaces, which were read as open cells. If they only part the symbols, remove them.',
};

export const reader: Reader = {
  subject: 'a drawing',
  options: ['walkable', 'terrain'],
  read(upload) {
    const symbols = namedSymbols(upload.options);
    const { lines, warnings: skipped } = withoutCaptions(linesOf(textOf(upload.file.bytes), upload.limits), symbols);
    const { rows, warnings } = rowsOf(lines, symbols.includes(' '));
    return {
      ...readSymbols(rows, usualWidth(rows), ALPHABET, upload),
      source: { format: 'drawing', rule: 'symbols' },
      warnings: [...singleRowWarnings(lines), ...skipped, ...warnings, ...(isSpacedOut(rows) ? [SPACED_OUT] : [])],
    };
  },
};

function namedSymbols({ walkable = '', terrain = [] }: UploadOptions): string {
  return walkable + terrain.map(({ match }) => match).join('');
}

/** A space is a cell, but white space around a drawing is padding if it spoils the rectangle or dots are the floor. */
function rowsOf(lines: readonly Line[], isSpaceNamed: boolean): { rows: Line[]; warnings: Warning[] } {
  const inked = trimLines(lines);
  const trimmed = inked.map(({ number, text }) => ({ number, text: text.trimEnd() }));
  const whole = isRectangle(inked) && !inked[0].text.endsWith('\t') ? withBlankRows(inked, lines) : undefined;
  const dotted = isSpaceNamed ? undefined : dottedRectangleIn(trimmed);
  if (dotted === undefined) return { rows: whole ?? (isRectangle(trimmed) ? trimmed : inked), warnings: [] };
  const couldBeCells = whole !== undefined && (whole.length > dotted.length || whole[0].text !== dotted[0].text);
  return { rows: dotted, warnings: couldBeCells ? [PADDING_DROPPED] : [] };
}

/** The rows less their indent, if that leaves a rectangle with dots in it and no space. */
function dottedRectangleIn(rows: readonly Line[]): Line[] | undefined {
  const indent = rows[0].text.search(/\S/);
  const bare = rows.map(({ number, text }) => ({ number, text: text.slice(indent) }));
  const isFlush = rows.every(({ text }) => text.search(/\S/) === indent && !text.includes(' ', indent));
  return isFlush && isRectangle(bare) && bare.some(({ text }) => text.includes('.')) ? bare : undefined;
}

function isSpacedOut(rows: readonly Line[]): boolean {
  return rows.every(({ text }) => /^\S \S/.test(text) && !/\S\S| {2}/.test(text));
}

function isRectangle(rows: readonly Line[]): boolean {
  const width = symbolCount(rows[0].text);
  return rows.every(({ text }) => symbolCount(text) === width);
}

/** Adds the lines above and below that are spaces for exactly the drawing's width. */
function withBlankRows(inked: readonly Line[], lines: readonly Line[]): Line[] {
  const blankRow = ' '.repeat(symbolCount(inked[0].text));
  let first = inked[0].number - 1;
  let end = first + inked.length;
  while (lines[first - 1]?.text === blankRow) first--;
  while (lines[end]?.text === blankRow) end++;
  return lines.slice(first, end);
}

/** The width of most rows, so that the line that gets the blame is the odd one. */
function usualWidth(rows: readonly Line[]): number {
  const times = new Map<number, number>();
  for (const width of rows.map(({ text }) => symbolCount(text))) times.set(width, (times.get(width) ?? 0) + 1);
  return [...times].reduce((usual, other) => (other[0] > 0 && other[1] > usual[1] ? other : usual))[0];
}
