import { invalid } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';

/** A pixel's bytes R, G, B and A as one little-endian 32-bit integer. */
export type Color = number;

export const BLACK = fromHex('000000');
export const BLUE = fromHex('0000ff');
export const WHITE = fromHex('ffffff');

/** Stands for every colour that is not opaque. */
export const TRANSPARENT = 0;

const FAINT_TINT = 20;

export function alphaOf(color: Color): number {
  return color >>> 24;
}

export function isOpaque(color: Color): boolean {
  return alphaOf(color) >= 128;
}

/** The mean of R, G and B. */
export function greyOf(color: Color): number {
  return ((color & 255) + ((color >> 8) & 255) + ((color >> 16) & 255)) / 3;
}

/** Opaque, and with no more tint than a scan or a JPEG gives to grey. */
export function isGrey(color: Color): boolean {
  return isOpaque(color) && chromaOf(color) <= FAINT_TINT;
}

/** How far apart its strongest and weakest channels are. */
export function chromaOf(color: Color): number {
  const [red, green, blue] = [color & 255, (color >> 8) & 255, (color >> 16) & 255];
  return Math.max(red, green, blue) - Math.min(red, green, blue);
}

export function greyOverWhite(color: Color): number {
  return 255 - ((255 - greyOf(color)) * alphaOf(color)) / 255;
}

/** Its grey over white as a whole number, on the same side of every threshold. */
export function toneOf(color: Color): number {
  return Math.floor(greyOverWhite(color));
}

/** The largest difference in any channel. What cannot be seen is near no colour, and matches `TRANSPARENT`. */
export function distance(color: Color, wanted: Color): number {
  if (!isOpaque(color) || !isOpaque(wanted)) return isOpaque(color) === isOpaque(wanted) ? 0 : Infinity;
  const apart = (shift: number): number => Math.abs(((color >> shift) & 255) - ((wanted >> shift) & 255));
  return Math.max(apart(0), apart(8), apart(16));
}

export function toHex(color: Color): string {
  return isOpaque(color) ? Buffer.from([color, color >> 8, color >> 16]).toString('hex') : 'transparent';
}

export function fromHex(hex: string): Color {
  return Buffer.from(`${hex}ff`, 'hex').readInt32LE();
}

export function colorsIn(list: string, option: string): Color[] {
  return list.split(',').map((item) => {
    const hex = /^#?([0-9a-f]{6})$/i.exec(item.trim())?.[1];
    if (hex !== undefined) return fromHex(hex);
    if (item.trim().toLowerCase() === 'transparent') return TRANSPARENT;
    const rules = option === 'walkable' ? 'auto, blue, light, dark, opaque, transparent, cost, or ' : '';
    throw invalid(
      `For a picture, option ${option} takes ${rules}colours as RRGGBB such as 808080, not ${quote(item)}.`,
    );
  });
}

/** Each of some colours once, the commonest first. */
export function byFrequency(colors: readonly Color[]): Color[] {
  const tally = new Map<Color, number>();
  for (const color of colors) tally.set(color, (tally.get(color) ?? 0) + 1);
  return [...tally].sort(([, one], [, other]) => other - one).map(([color]) => color);
}
