import type { Warning } from '../grid/grid-map.js';
import { BASIC_TERRAINS } from '../grid/terrain.js';
import type { Reader } from './reader.js';
import { type Alphabet, readSymbols, symbolCount } from './symbols.js';
import { type Line, linesOf, singleRowWarnings, textOf, trimLines } from './text.js';

const [OPEN_GROUND, WALLS] = BASIC_TERRAINS;

const ALPHABET: Alphabet = [
  ['. ', OPEN_GROUND],
  ['#', WALLS],
];

export const reader: Reader = {
  subject: 'a drawing',
  options: ['walkable', 'terrain'],
  read(upload) {
    const lines = linesOf(textOf(upload.file.bytes), upload.limits);
    const rows = rowsOf(lines);
    return {
      ...readSymbols(rows, usualWidth(rows), ALPHABET, upload),
      source: { format: 'drawing', rule: 'symbols' },
      warnings: [...singleRowWarnings(lines), ...marginWarnings(rows)],
    };
  },
};

/** A space is a cell, so white space around the drawing is dropped only where it does not fit the rectangle. */
function rowsOf(lines: readonly Line[]): Line[] {
  const inked = trimLines(lines);
  const trimmed = inked.map(({ number, text }) => ({ number, text: text.trimEnd() }));
  const isRectangle = (rows: readonly Line[]): boolean => new Set(rows.map(({ text }) => symbolCount(text))).size === 1;
  const fitsAsItIs = isRectangle(inked) && !inked.some(({ text }) => text.endsWith('\t'));
  if (!fitsAsItIs) return isRectangle(trimmed) ? trimmed : inked;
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

/** Where dots are the floor, a margin of spaces is more likely an editor's doing than a way round the walls. */
function marginWarnings(rows: readonly Line[]): Warning[] {
  const texts = rows.map(({ text }) => text);
  const hasMargin =
    texts.every((text) => text.startsWith(' ')) ||
    texts.every((text) => text.endsWith(' ')) ||
    trimLines(rows).length < rows.length;
  if (!hasMargin || !texts.some((text) => text.includes('.'))) return [];
  const message =
    'A whole edge of the drawing is spaces, which were read as open cells. If they are padding, remove them, ' +
    'or block them with terrain=wall:%20:blocked.';
  return [{ code: 'AMBIGUOUS_SPACES', message }];
}
