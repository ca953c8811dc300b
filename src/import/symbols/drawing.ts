import { Refusal, unreadable } from '../../base/refusal.js';
import type { Suggestion } from '../../base/suggestion.js';
import type { Warning } from '../../grid/grid-map.js';
import { BASIC_TERRAINS } from '../../grid/terrain.js';
import { withoutCaptions } from '../captions.js';
import { formatOf } from '../formats.js';
import type { UploadOptions } from '../options.js';
import type { Reader, Reading, Upload } from '../reader.js';
import { suggest } from '../suggestions.js';
import { chosenLines, type Line, singleRowWarnings, trimLines } from '../text.js';
import { READABLE } from '../wording.js';
import { separatorCure, separatorIn, withoutSeparators } from './separators.js';
import { type Alphabet, readSymbols, symbolCount, walkableWith } from './symbols.js';

const [OPEN_GROUND, WALLS] = BASIC_TERRAINS;

const ALPHABET: Alphabet = [
  ['. ', OPEN_GROUND],
  ['#', WALLS],
];

const SPACED_OUT: Warning = {
  code: 'AMBIGUOUS_SPACES',
  message: 'Every other column is spaces, which were read as open cells. With separator=space they are dropped.',
  suggestions: [separatorCure('space')],
};

export const reader: Reader = {
  subject: 'a drawing',
  options: ['walkable', 'terrain', 'lines', 'separator', 'fill'],
  read(upload) {
    const { options } = upload;
    const symbols = namedSymbols(options);
    const { lines, warnings: skipped } = withoutCaptions(chosenLines(upload), symbols);
    const { rows, hadPadding } = options.separator
      ? rowsOf(withoutSeparators(lines, options.separator), true)
      : rowsOf(lines, symbols.includes(' '));
    const separator = options.separator ? undefined : separatorIn(rows);
    return {
      ...cellsOf(rows, upload, separator ? [separatorCure(separator)] : []),
      source: { format: 'drawing', rule: 'symbols' },
      warnings: [
        ...singleRowWarnings(lines),
        ...skipped,
        ...(hadPadding ? [paddingWarning(options)] : []),
        ...(separator === 'space' ? [SPACED_OUT] : []),
      ],
      suggestFor: (symptom) => (symptom === 'UNUSED_FILES' || symbols.includes(' ') ? [] : voidCures(rows)),
    };
  },
};

function namedSymbols({ walkable = '', terrain = [] }: UploadOptions): string {
  return walkable + terrain.map(({ match }) => match).join('');
}

/** With a separator among the symbols, nothing but `firstCures` would give the map that was meant. */
function cellsOf(
  rows: readonly Line[],
  upload: Upload,
  firstCures: readonly Suggestion[],
): Omit<Reading, 'source' | 'warnings'> {
  const widths = rows.map(({ text }) => symbolCount(text));
  try {
    return readSymbols(rows, upload.options.fill ? Math.max(...widths) : usual(widths), ALPHABET, upload);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'UNREADABLE_MAP') throw error;
    if (formatOf(upload.file.bytes) === 'prose') throw unreadable(`The file is text, but not a map. ${READABLE}`);
    throw firstCures.length > 0 ? error.suggesting(...firstCures) : error;
  }
}

function paddingWarning(options: UploadOptions): Warning {
  return {
    code: 'AMBIGUOUS_SPACES',
    message: 'The spaces around the drawing were taken for padding. As a `walkable` symbol, a space is a cell.',
    suggestions: [suggest('The spaces around the drawing are floor', { walkable: walkableWith(' ', options) })],
  };
}

/** Where dots are the floor, as in a roguelike, spaces may be the rock between the rooms. */
function voidCures(rows: readonly Line[]): Suggestion[] {
  const has = (symbol: string): boolean => rows.some(({ text }) => text.includes(symbol));
  return has('.') && has(' ') ? [suggest('Spaces are walls', { terrain: 'wall: :blocked' })] : [];
}

/** A space is a cell, but white space around a drawing is padding if it spoils the rectangle or dots are the floor. */
function rowsOf(lines: readonly Line[], isSpaceNamed: boolean): { rows: Line[]; hadPadding: boolean } {
  const inked = trimLines(lines);
  if (inked.length === 0) throw unreadable('The drawing has no symbols.');
  const trimmed = inked.map(({ number, text }) => ({ number, text: text.trimEnd() }));
  const whole = isRectangle(inked) && !inked[0].text.endsWith('\t') ? withBlankRows(inked, lines) : undefined;
  const dotted = isSpaceNamed ? undefined : dottedRectangleIn(trimmed);
  if (dotted === undefined) return { rows: whole ?? (isRectangle(trimmed) ? trimmed : inked), hadPadding: false };
  const hadPadding = whole !== undefined && (whole.length > dotted.length || whole[0].text !== dotted[0].text);
  return { rows: dotted, hadPadding };
}

/** The rows less their indent, if that leaves a rectangle with dots in it and no space. */
function dottedRectangleIn(rows: readonly Line[]): Line[] | undefined {
  const indent = rows[0].text.search(/\S/);
  const bare = rows.map(({ number, text }) => ({ number, text: text.slice(indent) }));
  const isFlush = rows.every(({ text }) => text.search(/\S/) === indent && !text.includes(' ', indent));
  return isFlush && isRectangle(bare) && bare.some(({ text }) => text.includes('.')) ? bare : undefined;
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
function usual(widths: readonly number[]): number {
  const times = new Map<number, number>();
  for (const width of widths) times.set(width, (times.get(width) ?? 0) + 1);
  return [...times].reduce((most, other) => (other[0] > 0 && other[1] > most[1] ? other : most))[0];
}
