import { invalid } from '../base/refusal.js';
import { NAME_PATTERN } from '../grid/name.js';
import type { Point } from '../grid/point.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { decimal } from './decimal.js';
import type { Where } from './geometry.js';
import { quote } from './quote.js';

/** A point as `x,y`, or the name of a place, which has no comma. */
export function parseWhere(option: string, text: string): Where {
  return NAME_PATTERN.test(text) ? text : parsePoint(option, text);
}

/** A point as a URL or a flag gives one: `x,y`. */
export function parsePoint(option: string, text: string): Point {
  const coordinates = text.split(',').map(decimal);
  const [x, y] = coordinates;
  if (coordinates.length === 2 && coordinates.every((value) => Math.abs(value) <= FARTHEST_COORDINATE)) return { x, y };
  throw invalid(`Option ${option} must be two numbers as x,y, such as 12,-3.5, not ${quote(text)}.`);
}
