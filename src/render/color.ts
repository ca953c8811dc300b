/** `0xRRGGBB`. */
export type Color = number;

/** `share` is how much of `over` shows, from 0 to 1. */
export function blend(under: Color, over: Color, share: number): Color {
  return (
    blendChannel(under, over, share, 16) | blendChannel(under, over, share, 8) | blendChannel(under, over, share, 0)
  );
}

function blendChannel(under: Color, over: Color, share: number, shift: number): number {
  const from = (under >> shift) & 0xff;
  const to = (over >> shift) & 0xff;
  return Math.round(from + (to - from) * share) << shift;
}

export function toHex(color: Color): string {
  return `#${color.toString(16).padStart(6, '0')}`;
}
