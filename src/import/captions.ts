import { quote } from '../contract/quote.js';
import type { Warning } from '../grid/grid-map.js';
import { type Line, trimLines } from './text.js';

const FENCE = /^\s*```\w*\s*$/;
const WORD = /\p{L}{3}/u;
/** A maze's size, or where its start is. */
const FIGURES = /^\s*\d+([\s,x×]+\d+){1,5}\s*$/;
const SAMPLE_LENGTH = 256;

/** Two of a drawing's own symbols in a row, which prose does not have. */
const DRAWN = /[.#]{2}/;

/**
 * Blanks the titles and notes above and below a grid of a symbol a cell. Words as wide as the grid may be a row whose
 * symbols lack a name, so they stay. `symbols` are those that the options name.
 */
export function withoutCaptions(all: readonly Line[], symbols = ''): { lines: Line[]; warnings: Warning[] } {
  const hasWords = (text: string): boolean => {
    const sample = text.slice(0, SAMPLE_LENGTH);
    const unnamed = [...sample].filter((symbol) => !symbols.includes(symbol)).join('');
    return (WORD.test(unnamed) && !DRAWN.test(text)) || (FIGURES.test(sample) && /\d/.test(unnamed));
  };
  const inked = all.filter(({ text }) => /\S/.test(text));
  const width = inked.find(({ text }) => !FENCE.test(text) && !hasWords(text))?.text.trim().length;
  if (width === undefined) return { lines: [...all], warnings: [] };
  const isRow = (text: string): boolean => !FENCE.test(text) && (!hasWords(text) || text.trim().length === width);
  const rows = new Set(trimLines(inked, isRow));
  const captions = new Set(inked.filter((line) => !rows.has(line)));
  return {
    lines: all.map((line) => (captions.has(line) ? { ...line, text: '' } : line)),
    warnings: captionWarnings([...captions]),
  };
}

export function captionWarnings(captions: readonly Line[]): Warning[] {
  if (captions.length === 0) return [];
  const [{ number, text }] = captions;
  const message =
    `Lines of text around the grid were skipped: ${captions.length} in all. ` +
    `The first is line ${number}, ${quote(text)}.`;
  return [{ code: 'SKIPPED_LINES', message }];
}
