import type { MapDescription, Point } from '../api/types.js';

const AMOUNT = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

/** It leaves room for a number at the end. */
const LONGEST_NAME = 120;

/** Those that are drawn to scale. The world of the others may be measured in anything. */
const FORMATS_IN_METRES = ['ros', 'svg', 'dxf', 'geojson'];

export function amount(value: number): string {
  return AMOUNT.format(value);
}

export function count(value: number, noun: string): string {
  return `${amount(value)} ${noun}${value === 1 ? '' : 's'}`;
}

export function coordinates({ x, y }: Point): string {
  return [x, y].map((value) => Number(value.toFixed(3))).join(', ');
}

export function capitalised(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** "a, b and c", of those that apply. */
export function listed(
  parts: readonly (string | false | undefined)[],
  type: Intl.ListFormatType = 'conjunction',
): string {
  return new Intl.ListFormat('en-GB', { type }).format(parts.filter((part) => typeof part === 'string'));
}

export function isInMetres({ units, source }: MapDescription): boolean {
  return units !== 'cells' && FORMATS_IN_METRES.includes(source.format);
}

/** A length in a map's own units. */
export function lengthOn(map: MapDescription, length: number): string {
  return isInMetres(map) ? `${amount(length)} m` : count(length, map.units === 'cells' ? 'cell' : 'unit');
}

/** The words of a text as a name that the service takes, if there are any. */
export function nameFrom(text: string): string | undefined {
  const words = withoutAccents(text).match(/[A-Za-z0-9][\w.-]*/g);
  return words?.join('-').slice(0, LONGEST_NAME);
}

export function withoutAccents(text: string): string {
  return text.normalize('NFD').replace(/\p{Mark}/gu, '');
}
