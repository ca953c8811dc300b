import type { Limits } from '../../base/limits.js';
import { type Line, lineNumberAt, linesOf } from '../text.js';

// Grids get pasted from JavaScript, Python, C, Java, MATLAB and notes, with what those allow and JSON does not.

/** A `#` opens one only before a space or a word, since it is also a drawing's wall. */
const LINE_COMMENT = /(?:\/\/|```|#(?=[ \w])|%(?=[ %])).*(?!.)/.source;
const BLOCK_COMMENT = /\/\*(?:(?!\*\/|\/\*)[\s\S]){0,4096}\*\//.source;
const COMMENT = `(?:${LINE_COMMENT}|${BLOCK_COMMENT})`;

/** `export const grid: number[][] =`, `grid = np.array(` or `array(`. */
const OPENING = /(?:[A-Za-z_$][\w$ .:<>[\]]{0,99}=\s*)?(?:[\w.]{0,9}array\(\s*)?/.source;

/** Fits the start of a text that is an array of rows, or was meant as one. */
export const ARRAY_START = new RegExp(
  String.raw`^\s*(?:${COMMENT}\s*)*(?:${OPENING}\[\s*(?:\[|${COMMENT})|\[\s*(?:[\]"{]|-?\d))`,
);

/** A list in any brackets that starts as a value does and has several. */
const ROW = /[[{(]\s*(?:[-+.\d]|["'].["']|true|false|nan)[^[\]{}(),\s]{0,32}[,\s][^[\]{}()]*[\]})]/.source;

/** `{{0, 1}, {`: rows in a list. */
const NESTED = new RegExp(String.raw`[[{(]\s*${ROW}\s*(?:,\s*)?[[{(]`, 'i');

/** `[0, 1]` on each line, as a loop prints them. */
const STACKED = new RegExp(String.raw`(?=\[)${ROW}[ \t,]*[\r\n]\s*\[`, 'i');

/** `[0 1; 0 0]`, as MATLAB has it. A line end parts rows too, where the first is on the line of the bracket. */
const MATRIX = /\[(?:\s*[-+.\d][-+.\w \t,]*;|[ \t]*[-+.\d][-+.\w]*(?:[ \t,]+[-+.\w]+)+[ \t]*[\r\n])\s*[-+.\d]/;

/** A comma that ends a list, the point of `1.` or `1.e+03`, and the `f` of `1.5f`. */
const SURPLUS = /,(?=\s*\])|(?<=\d)\.(?!\d)|(?<=[\d.])f\b/g;

const INFINITY = /(?:np\.|math\.)?inf(?:inity)?\b|float\(.inf.\)/gi;
const NOT_A_NUMBER = /(?:np\.|math\.)?nan\b|float\(.nan.\)|\bnone\b/gi;

/** The end of a value or a row that another follows with no comma, as numpy prints them. */
const UNSEPARATED = /[\del\]](?=\s+[-\dtfn[])/g;

/** Whether a text holds a grid as a program would, whatever stands around it. */
export function holdsArray(text: string): boolean {
  const code = withoutComments(text);
  return [NESTED, STACKED, MATRIX].some((pattern) => pattern.test(code));
}

/** The first array of rows in a text as JSON, whose lines keep their numbers, and the lines of text around it. */
export function arrayIn(text: string, limits: Limits): { json: string; captions: Line[] } {
  const code = withoutComments(text).replace(INFINITY, '1e999').replace(NOT_A_NUMBER, 'null');
  const { start, end, rows } = findRows(code);
  const before = code.slice(0, start);
  const json = rows
    .replace(/'/g, '"')
    .replace(SURPLUS, '')
    .replace(/true|false/gi, (word) => word.toLowerCase());
  return {
    json: lineEndsOf(before) + (json.includes(',') ? json : json.replace(UNSEPARATED, '$&,')),
    captions: captionsAround(code, start, end, limits),
  };
}

function findRows(code: string): { start: number; end: number; rows: string } {
  const first = code.search(/\[\s*(?:[[\]"{]|-?\d)/);
  const nested = /^\[\s*\[/.test(code.slice(first, first + 256)) ? first : code.search(NESTED);
  const stacked = nested < 0 ? code.search(STACKED) : -1;
  if (stacked >= 0) {
    const end = code.lastIndexOf(']') + 1;
    return { start: stacked, end, rows: `[${code.slice(stacked, end).replace(/\](?=\s*\[)/g, '],')}]` };
  }
  const matrix = nested < 0 ? code.search(MATRIX) : -1;
  const start = Math.max([nested, matrix, first].find((at) => at >= 0) ?? code.indexOf('['), 0);
  const end = endOfArray(code, start);
  const literal = code.slice(start, end);
  if (matrix < 0) return { start, end, rows: literal.replace(/[{(]/g, '[').replace(/[})]/g, ']') };
  const asRow = (row: string): string => `[${row.trim().replace(/[ \t,]+/g, ',')}],`;
  const rows = literal.replace(/[^\s[\];][^\r\n[\];]*/g, asRow).replaceAll(';', '');
  return { start, end, rows };
}

/** Past the bracket that closes the one at `start`. A row after that means a stray bracket, for the parser to name. */
function endOfArray(code: string, start: number): number {
  const brackets = /([[{(])|[\]})]/g;
  brackets.lastIndex = start;
  let depth = 0;
  for (let found = brackets.exec(code); found; found = brackets.exec(code)) {
    depth += found[1] ? 1 : -1;
    if (depth === 0) return /^[\s,]*[[\]{]/.test(code.slice(brackets.lastIndex)) ? code.length : brackets.lastIndex;
  }
  return code.length;
}

/** The lines that the array starts and ends on, and one that ends in `=`, only declare it. */
function captionsAround(code: string, start: number, end: number, limits: Limits): Line[] {
  const above = linesOf(code.slice(0, start).replace(/([=(])\s+$/, '$1'), limits).slice(0, -1);
  const [, ...below] = linesOf(code.slice(end), limits);
  const hasText = ({ text }: Line): boolean => /[\p{L}\d]/u.test(text);
  const last = below.some(hasText) ? lineNumberAt(code, end) : 0;
  return [...above, ...below.map(({ number, text }) => ({ number: last + number - 1, text }))].filter(hasText);
}

function withoutComments(text: string): string {
  return text.replace(new RegExp(COMMENT, 'g'), lineEndsOf);
}

function lineEndsOf(text: string): string {
  return text.replace(/./g, '');
}
