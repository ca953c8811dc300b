import type { Meter } from '../base/meter.js';
import { ERASE, forEachSpan, overlaid, SpanWriter } from '../grid/spans.js';
import { Hops } from '../movement/hops.js';
import type { Surface } from '../movement/surface.js';
import type { IndexParts } from './index-format.js';

const SPANS_PER_UNIT = 32;
const CELLS_PER_UNIT = 8;

/**
 * How an index's labels stand to a surface: they are its own, or it only has fewer and dearer moves than they know of,
 * or they tell nothing about it.
 */
export type Fit = 'exact' | 'narrowed' | 'none';

/** The surface that an index was built for. */
export class Origin {
  readonly surface: Surface;

  private readonly fits = new WeakMap<Surface, Fit>();
  /** Where a surface was last found to be wider than this one. The next revision most likely is too. */
  private widened: number | undefined;

  /** `relative` is any surface of its family. */
  constructor({ costs, bans, hops }: IndexParts['surface'], relative: Surface, meter: Meter) {
    this.surface = relative.with({ costs, bans }, Hops.fromNumbers(hops), meter);
  }

  /** As an index stores it. */
  static partOf({ patch, hops }: Surface): IndexParts['surface'] {
    return { ...patch, hops: hops.toNumbers() };
  }

  fitFor(other: Surface, meter: Meter): Fit {
    let fit = this.fits.get(other);
    if (fit === undefined) {
      fit = this.compare(other, meter);
      this.fits.set(other, fit);
    }
    return fit;
  }

  private compare(other: Surface, meter: Meter): Fit {
    const { surface, widened } = this;
    if (widened !== undefined && this.isWidenedAt(widened, other)) return 'none';
    if (surface.hops.differences(other.hops).length > 0) return 'none';
    const changed = surface.differences(other);
    if (changed.length === 0) return 'exact';
    meter.spend(other.patch.costs.length / SPANS_PER_UNIT);
    const closed = new SpanWriter();
    forEachSpan(other.patch.costs, (first, end, cost) => cost === 0 && closed.add(first, end, ERASE));
    this.widened = undefined;
    forEachSpan(overlaid(changed, closed.finish()), (first, end) => {
      if (this.widened !== undefined) return;
      meter.spend((end - first) / CELLS_PER_UNIT);
      for (let cell = first; cell < end; cell++) if (this.isWidenedAt(cell, other)) this.widened = cell;
    });
    return this.widened === undefined ? 'narrowed' : 'none';
  }

  private isWidenedAt(cell: number, other: Surface): boolean {
    const { surface } = this;
    const [before, now] = [surface.costAt(cell), other.costAt(cell)];
    return now > 0 && (before === 0 || now < before || (surface.bansAt(cell) & ~other.bansAt(cell)) !== 0);
  }
}
