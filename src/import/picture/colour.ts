import { invalid } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';

/** A pixel's bytes R, G, B and A as one little-endian 32-bit integer. */
export type Colour = number;

export const BLUE = fromHex('0000ff');
export const WHITE = fromHex('ffffff');

const FAINT_TINT = 12;

export function alphaOf(colour: Colour): number {
  return colour >>> 24;
}

export function isOpaque(colour: Colour): boolean {
  return alphaOf(colour) >= 128;
}

/** The mean of R, G and B. */
export function greyOf(colour: Colour): number {
  return ((colour & 255) + ((colour >> 8) & 255) + ((colour >> 16) & 255)) / 3;
}

/** Opaque, and with no more tint than a scan or a JPEG gives to grey. */
export function isGrey(colour: Colour): boolean {
  return distance(colour, Math.round(greyOf(colour)) * 0x010101) <= FAINT_TINT;
}

export function greyOverWhite(colour: Colour): number {
  return 255 - ((255 - greyOf(colour)) * alphaOf(colour)) / 255;
}

/** The largest difference in any channel. What cannot be seen is near no colour. */
export function distance(colour: Colour, wanted: Colour): number {
  if (!isOpaque(colour)) return Infinity;
  const apart = (shift: number): number => Math.abs(((colour >> shift) & 255) - ((wanted >> shift) & 255));
  return Math.max(apart(0), apart(8), apart(16));
}

export function toHex(colour: Colour): string {
  return isOpaque(colour) ? Buffer.from([colour, colour >> 8, colour >> 16]).toString('hex') : 'transparent';
}

export function fromHex(hex: string): Colour {
  return Buffer.from(`${hex}ff`, 'hex').readInt32LE();
}

export function coloursIn(list: string, option: string): Colour[] {
  return list.split(',').map((item) => {
    const hex = /^#?([0-9a-f]{6})$/i.exec(item.trim())?.[1];
    if (hex !== undefined) return fromHex(hex);
    const rules = option === 'walkable' ? 'auto, blue, light, dark, opaque, transparent, or ' : '';
    throw invalid(
      `For a picture, option ${option} takes ${rules}colours as RRGGBB such as 808080, not ${quote(item)}.`,
    );
  });
}
