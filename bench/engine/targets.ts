import { geometricMean } from '../measure.js';
import type { Target } from '../section.js';

const SUMMARIES = {
  'geometric mean': geometricMean,
  least: (values: readonly number[]): number => Math.min(...values),
  most: (values: readonly number[]): number => Math.max(...values),
};

export type Summary = keyof typeof SUMMARIES;

/** A target over the maps that have a figure, which says how many these are if not all. None if there are none. */
export function targetOver(
  values: readonly (number | undefined)[],
  summary: Summary,
  what: string,
  bound: { atLeast: number } | { atMost: number },
): Target[] {
  const known = values.filter((value) => value !== undefined);
  const scope = known.length < values.length ? `, ${known.length} of ${values.length} maps` : '';
  return known.length > 0
    ? [{ what: `${what} (${summary}${scope})`, measured: SUMMARIES[summary](known), ...bound }]
    : [];
}

export function ratio(value: number | null | undefined, divisor: number | null | undefined): number | undefined {
  return value && divisor ? value / divisor : undefined;
}
