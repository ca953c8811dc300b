import { geometricMean } from '../measure.js';
import type { Target } from '../section.js';

const SUMMARIES = {
  'geometric mean': geometricMean,
  least: (values: readonly number[]): number => Math.min(...values),
  most: (values: readonly number[]): number => Math.max(...values),
};

/** A target over many maps, or none when nothing was measured. */
export function targetOver(
  values: readonly (number | undefined)[],
  summary: keyof typeof SUMMARIES,
  what: string,
  bound: { atLeast: number } | { atMost: number },
): Target[] {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? [{ what: `${what} (${summary})`, measured: SUMMARIES[summary](known), ...bound }] : [];
}

export function ratio(value: number | null | undefined, divisor: number | null | undefined): number | undefined {
  return value && divisor ? value / divisor : undefined;
}
