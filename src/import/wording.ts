import { quote } from '../contract/quote.js';

const LONGEST_LIST = 20;

export const CURL_HINT = 'If it was sent with curl -d, which drops line ends, use --data-binary or -T.';

export const READABLE =
  'Send a picture (PNG, JPEG, GIF, WebP, TIFF, BMP or Netpbm), an SVG, DXF or GeoJSON plan, a text drawing, a grid ' +
  'of numbers as JSON, CSV or NumPy, or a Moving AI, ROS, Tiled, LDtk or baked map.';

export function quoteAll(values: Iterable<unknown>): string {
  const all = [...new Set(values)];
  const rest = all.length > LONGEST_LIST ? ` and ${all.length - LONGEST_LIST} more` : '';
  return all.slice(0, LONGEST_LIST).map(quote).join(', ') + rest || 'none';
}

/** The first line of what a library threw. */
export function causeOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error))
    .split('\n', 1)[0]
    .slice(0, 200)
    .replace(/[\s.:]+$/, '');
}

/** "ff0000 (75%), 000000 (25%)": the most frequent of some values. */
export function commonest<Value>(
  count: number,
  valueAt: (index: number) => Value,
  show: (value: Value) => string,
): string {
  // A prime stride samples a large map without falling into step with its width.
  const stride = [1, 7, 61, 499].find((prime) => count / prime <= 2 ** 18) ?? 4093;
  const tally = new Map<Value, number>();
  for (let index = 0; index < count; index += stride) {
    const value = valueAt(index);
    tally.set(value, (tally.get(value) ?? 0) + 1);
  }
  return [...tally]
    .sort(([, one], [, other]) => other - one)
    .slice(0, 5)
    .map(([value, times]) => `${show(value)} (${Math.ceil((100 * times) / Math.ceil(count / stride))}%)`)
    .join(', ');
}
