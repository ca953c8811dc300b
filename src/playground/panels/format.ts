import type { Point } from '../api/types.js';

const AMOUNT = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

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
