import type { RouteAnswer } from '../contract/questions/routes.js';
import type { QuestionAnswers, QuestionKind } from '../contract/questions.js';
import type { Point } from '../grid/point.js';

/** Those of `blankAnswer`. */
const USUAL_FIELDS = 7;

/** A longer path, or one with a larger coordinate, is rare enough to be left to the general way. */
const MOST_POINTS = 4096;
const MOST_DIGITS = 5;
const LARGEST_COORDINATE = 10 ** MOST_DIGITS - 1;

const bytes = Buffer.alloc(MOST_POINTS * ('{"x":,"y":},'.length + 2 * MOST_DIGITS));
const words = new DataView(bytes.buffer, bytes.byteOffset);
const [BEFORE_X, BEFORE_Y] = ['{"x"', ',"y"'].map((text) => Buffer.from(text).readInt32BE());
const [COLON, CLOSE, COMMA, ZERO] = Buffer.from(':},0');

/** The text that `JSON.stringify` gives. For a route, that takes as long as finding it, and this a quarter of that. */
export function answerJson(kind: QuestionKind, answer: QuestionAnswers[QuestionKind]): string {
  if (kind === 'route') return routeJson(answer as RouteAnswer);
  if (kind !== 'routes') return JSON.stringify(answer);
  const { routes, ...rest } = answer as QuestionAnswers['routes'];
  return `{"routes":[${routes.map(routeJson).join()}],${JSON.stringify(rest).slice(1)}`;
}

function routeJson(route: RouteAnswer): string {
  const { status, cost, length, units, revision, algorithm, path } = route;
  let fields = 0;
  for (const _ in route) fields++;
  if (fields !== USUAL_FIELDS || !Number.isFinite(cost) || !Number.isFinite(length)) return JSON.stringify(route);
  // The words come from the contract's lists, so none needs escaping.
  const costText = `${cost}`;
  const figures = `"status":"${status}","cost":${costText},"length":${length === cost ? costText : length},"units":"${units}"`;
  return `{${figures},"revision":${revision},"algorithm":"${algorithm}","path":${pathJson(path)}}`;
}

export function pathJson(path: readonly Point[]): string {
  if (path.length === 0) return '[]';
  if (path.length > MOST_POINTS || 'yaw' in path[0]) return JSON.stringify(path);
  let end = 0;
  for (const { x, y } of path) {
    if (!isCoordinate(x) || !isCoordinate(y)) return JSON.stringify(path);
    end = writeField(writeField(end, BEFORE_X, x), BEFORE_Y, y);
    bytes[end++] = CLOSE;
    bytes[end++] = COMMA;
  }
  return `[${bytes.toString('latin1', 0, end - 1)}]`;
}

function isCoordinate(value: number): boolean {
  return value >>> 0 === value && value <= LARGEST_COORDINATE;
}

/** Writes four characters, a colon and a whole number, and returns where they end. */
function writeField(start: number, before: number, value: number): number {
  words.setInt32(start, before);
  bytes[start + 4] = COLON;
  const end = start + 6 + +(value > 9) + +(value > 99) + +(value > 999) + +(value > 9999);
  for (let at = end - 1, left = value | 0; at > start + 4; at--, left = (left / 10) | 0) bytes[at] = ZERO + (left % 10);
  return end;
}
