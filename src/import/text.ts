import { isUtf8 } from 'node:buffer';
import { decode, labelToName } from 'whatwg-encoding';
import { type Limits, overLimit } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import type { Warning } from '../grid/grid-map.js';
import type { Upload } from './reader.js';
import { CURL_HINT } from './wording.js';

/** `\r\r\n` is what a program gets on Windows when it writes `\r\n` to a file in text mode. */
export const LINE_END = /\r{0,2}\n|\r/;

const DECLARATION_BYTES = 2 ** 12;

export interface Line {
  /** From 1, as an editor shows it. */
  readonly number: number;
  readonly text: string;
}

export function textOf(bytes: Uint8Array): string {
  return decode(bytes, 'UTF-8');
}

/** For a file that, unless it is UTF-8, names its encoding near its start. `labelIn` finds that name. */
export function declaredTextOf(bytes: Uint8Array, labelIn: (start: string) => string): string {
  if (isUtf8(bytes)) return textOf(bytes);
  return decode(bytes, labelToName(labelIn(textOf(bytes.subarray(0, DECLARATION_BYTES)))) ?? 'windows-1252');
}

/** `split` with a limit would do, but V8 then tries the pattern anew at each character. */
export function firstLines(text: string, most: number): string[] {
  const lines: string[] = [];
  let start = 0;
  for (const end of text.matchAll(new RegExp(LINE_END, 'g'))) {
    if (lines.push(text.slice(start, end.index)) === most) return lines;
    start = end.index + end[0].length;
  }
  return [...lines, text.slice(start)];
}

/** The lines of a file that has a row of cells a line. */
export function linesOf(text: string, limits: Limits): Line[] {
  // Room for a blank line after every row, and for a heading.
  const most = 2 * limits.side + 1024;
  const lines = firstLines(text, most);
  if (lines.length === most) throw overLimit(limits, 'side', `The file has ${most} lines or more`);
  return lines.map((line, index) => ({ number: index + 1, text: line }));
}

/** An upload's lines, of which those outside its option `lines` are blank. */
export function chosenLines({ file, options, limits }: Upload): Line[] {
  const all = linesOf(textOf(file.bytes), limits);
  if (options.lines === undefined) return all;
  const { first, last } = options.lines;
  const chosen = all.map((line) => (line.number >= first && line.number <= last ? line : { ...line, text: '' }));
  if (chosen.some(({ text }) => /\S/.test(text))) return chosen;
  throw invalid(`Option lines leaves nothing of the file, which has ${all.length} lines.`);
}

/** The lines from the first that `counts` to the last. */
export function trimLines(lines: readonly Line[], counts = (text: string): boolean => /\S/.test(text)): Line[] {
  const isCounted = ({ text }: Line): boolean => counts(text);
  return lines.slice(Math.max(lines.findIndex(isCounted), 0), lines.findLastIndex(isCounted) + 1);
}

export function lineNumberAt(text: string, offset: number): number {
  const ends = new RegExp(LINE_END, 'g');
  let number = 1;
  while (ends.test(text) && ends.lastIndex <= offset) number++;
  return number;
}

/** A grid that lost its line ends on the way is still a grid, of one long row. */
export function singleRowWarnings(lines: readonly Line[]): Warning[] {
  if (lines.length > 1) return [];
  return [{ code: 'SINGLE_ROW', message: `The file has no line end, so the map is one row. ${CURL_HINT}` }];
}
