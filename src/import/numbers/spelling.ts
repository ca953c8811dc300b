import { decimal } from '../../contract/decimal.js';

/** What a cell of a grid holds. `true` counts as 1 and `false` as 0. */
export type Value = number | boolean;

/** A number that is one and a half in some countries and fifteen hundred in others. */
export const TWO_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** `1,234,567.5` or `1 234,5`: the whole part, the mark between its groups, and the fraction. */
const GROUPED = /^([+-]?[1-9]\d{0,2}(?:([ '’.,])\d{3})+)((?!\2)[.,]\d+)?$/;

export type Mark = '.' | ',';

/** A cell as a spreadsheet shows it in any country, or NaN. `mark` is the decimal mark, where it is known. */
export function valueIn(cell: string, mark?: Mark): Value {
  // Most cells are one digit, which needs no pattern.
  if (cell.length === 1 && cell >= '0' && cell <= '9') return Number(cell);
  const plain = mark === ',' ? Number.NaN : decimal(cell);
  if (!Number.isNaN(plain)) return plain;
  const text = cell.normalize('NFKC').replace('−', '-').trim().toLowerCase();
  if (text === 'true' || text === 'false') return text === 'true';
  if (/^\+?inf(inity)?$/.test(text)) return Infinity;
  return decimal(ungrouped(text, mark).replace(/,(?=\d)/, '.'));
}

export function isValue(cell: string): boolean {
  return !Number.isNaN(valueIn(cell));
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
