export const DARKER = -1;
export const LIGHTER = 1;
export type Way = typeof DARKER | typeof LIGHTER;

/** Tones this close to one count as it. */
const SPREAD = 4;

/** A shade ends where its tones have dwindled to this share of it. */
const LULL_SHARE = 0.005;

/** A threshold keeps this far from the tone that it sets apart: clear of its noise, yet short of the faintest ink. */
const MARGIN = 24;

/** How a picture's pixels are spread over the greys from 0 to 255. */
export class Tones {
  private readonly counts = new Int32Array(256);
  private readonly total: number;

  constructor(tones: readonly number[]) {
    for (const tone of tones) this.counts[tone]++;
    this.total = Math.max(tones.length, 1);
  }

  /** Both ends are included. */
  shareBetween(low: number, high: number): number {
    return (
      this.counts.subarray(Math.max(low, 0), Math.max(high + 1, 0)).reduce((sum, count) => sum + count, 0) / this.total
    );
  }

  /** The share that a threshold puts on one side. */
  shareBeyond(threshold: number, way: Way): number {
    return way === DARKER ? this.shareBetween(0, threshold - 1) : this.shareBetween(threshold, 255);
  }

  /** The tones that, with those around them, hold at least this share. Darkest first. */
  holding(share: number): number[] {
    return [...this.counts.keys()].filter((tone) => this.counts[tone] > 0 && this.shareAround(tone) >= share);
  }

  commonest(): number {
    return this.holding(0).reduce((best, tone) => (this.shareAround(tone) > this.shareAround(best) ? tone : best), 0);
  }

  /** A threshold in the first lull that parts a tone from the darker or lighter ones, if there are any. */
  thresholdPast(start: number, way: Way): number | undefined {
    const end = this.holding(0).at(way === DARKER ? 0 : -1) ?? start;
    const tones = Array.from({ length: Math.max(way * (end - start), 0) }, (_, step) => start + way * (step + 1));
    const shares = tones.map((tone) => this.shareAround(tone));
    const least = Math.min(...shares);
    const lull = least + LULL_SHARE * this.shareBetween(start - 2 * MARGIN, start + 2 * MARGIN);
    const first = shares.findIndex((share) => share <= lull);
    const next = shares.findIndex((share, step) => step > first && share > lull);
    const length = (next < 0 ? tones.length : next) - first;
    // Tones that soon peter out, with no gap, are the shade's own noise.
    if (next < 0 && least > 0 && length < 2 * MARGIN) return undefined;
    return tones[first + Math.min(Math.floor(length / 2), MARGIN)];
  }

  private shareAround(tone: number): number {
    return this.shareBetween(tone - SPREAD, tone + SPREAD);
  }
}
