import { decimal } from '../../contract/decimal.js';

/** What a cell of a grid holds. `true` counts as 1 and `false` as 0. Text is a marker such as `S`, a slip, or empty. */
export type Value = number | boolean | string;

/** NaN and its kin, as C, Python, R, Julia, JSON and spreadsheets write them. */
export const NO_DATA = /[-+]?(?:nan(?:\((?:ind|snan)\))?|1\.#(?:qnan|snan|ind)0*)|null|none|missing|<na>|#?n\/?a/;

const WHOLE_NO_DATA = new RegExp(`^(?:${NO_DATA.source})$`);

/** A number that is one and a half in some countries and fifteen hundred in others. */
export const TWO_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** `1,234,567.5` or `1 234,5`: the whole part, the mark between its groups, and the fraction. */
const GROUPED = /^([+-]?[1-9]\d{0,2}(?:([ '’.,])\d{3})+)((?!\2)[.,]\d+)?$/;

export type Mark = '.' | ',';

/** A cell as a spreadsheet shows it in any country, or else its text. `mark` is the decimal mark, where it is known. */
export function valueIn(cell: string, mark?: Mark): Value {
  // Most cells are one digit, which needs no pattern.
  if (cell.length === 1 && cell >= '0' && cell <= '9') return Number(cell);
  const plain = mark === ',' ? Number.NaN : decimal(cell);
  if (!Number.isNaN(plain)) return plain;
  const text = cell.normalize('NFKC').replace('−', '-').trim().toLowerCase();
  if (text === 'true' || text === 'false') return text === 'true';
  if (/^[-+]?inf(inity)?$/.test(text)) return text[0] === '-' ? -Infinity : Infinity;
  if (WHOLE_NO_DATA.test(text)) return Number.NaN;
  const number = decimal(ungrouped(text, mark).replace(/,(?=\d)/, '.'));
  return Number.isNaN(number) ? cell.trim() : number;
}

export function isValue(cell: string): boolean {
  return typeof valueIn(cell) !== 'string';
}

/** Unlike `isValue`, it is false for the words for NaN, which may also be a heading's. */
export function isNumber(cell: string): boolean {
  return isValue(cell) && !Number.isNaN(valueIn(cell));
}

/** The decimal mark that a number shows beyond doubt. */
export function markIn(cell: string): Mark | undefined {
  return TWO_WAY.test(cell) ? undefined : (/^[+-]?\d*([.,])\d+$/.exec(cell)?.[1] as Mark | undefined);
}

/** Without its thousands marks. 1,500 is a fraction unless the decimal mark is known to be the other. */
function ungrouped(text: string, mark: Mark | undefined): string {
  const [, whole, group, fraction = ''] = GROUPED.exec(text) ?? [];
  if (whole === undefined || (TWO_WAY.test(text) && (mark ?? group) === group)) return text;
  return whole.replaceAll(group, '') + fraction;
}
