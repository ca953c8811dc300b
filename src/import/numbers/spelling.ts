import { decimal } from '../../contract/decimal.js';

/** A number that is one and a half in some countries and fifteen hundred in others. */
export const TWO_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

export type Mark = '.' | ',';

/** A number as a spreadsheet shows it in any country, or NaN. `mark` is the decimal mark, where it is known. */
export function numberIn(cell: string, mark?: Mark): number {
  if (cell.length === 1 && cell >= '0' && cell <= '9') return Number(cell);
  const plain = mark === ',' ? Number.NaN : decimal(cell);
  if (!Number.isNaN(plain)) return plain;
  const text = cell.normalize('NFKC').replace('−', '-').trim();
  if (/^\+?inf(inity)?$/i.test(text)) return Infinity;
  const [, whole, group, fraction] = /^([+-]?[1-9]\d{0,2}(?:([ '’.,])\d{3})+)((?!\2)[.,]\d+)?$/.exec(text) ?? [];
  const isGrouped = whole !== undefined && !(TWO_WAY.test(text) && (mark ?? group) === group);
  return decimal((isGrouped ? whole.replaceAll(group, '') + (fraction ?? '') : text).replace(/,(?=\d)/, '.'));
}

/** The decimal mark that a number shows beyond doubt. */
export function markIn(cell: string): Mark | undefined {
  return TWO_WAY.test(cell) ? undefined : (/^[+-]?\d*([.,])\d+$/.exec(cell)?.[1] as Mark | undefined);
}
