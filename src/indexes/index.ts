import type { Cache } from '../base/cache.js';
import type { Meter } from '../base/meter.js';
import { forEachSpan } from '../grid/spans.js';
import { Hops } from '../movement/hops.js';
import type { Surface } from '../movement/surface.js';
import { type BuiltIndex, indexKey } from './cached-indexes.js';
import { type Geometry, unpackIndex } from './index-format.js';
import { LiveGraph } from './live/live-graph.js';
import { Hierarchy } from './query/hierarchy.js';

/**
 * How an index's labels stand to a surface: they are its own, or it only has fewer and dearer moves than they know of,
 * or they tell nothing about it.
 */
export type Fit = 'exact' | 'narrowed' | 'none';

/** An index, read in place on one thread. */
export class Index {
  /** Its labels, unless they could not be built. */
  readonly hierarchy: Hierarchy | undefined;

  private readonly geometry: Geometry;
  private readonly built: Surface;
  private readonly fits = new WeakMap<Surface, Fit>();
  /** Where a surface was last found to be wider than the built one. The next revision most likely is too. */
  private widened: number | undefined;

  private constructor(
    private readonly key: string,
    buffer: SharedArrayBuffer,
    relative: Surface,
    private readonly cache: Cache,
    meter: Meter,
  ) {
    const parts = unpackIndex(buffer);
    const { costs, bans, hops } = parts.surface;
    this.geometry = parts.geometry;
    this.built = relative.with({ costs, bans }, Hops.fromNumbers(hops), meter);
    this.hierarchy = parts.forwardLabels.sectors.length > 0 ? new Hierarchy(parts, this.built) : undefined;
  }

  /** `relative` is any surface of its family. */
  static open(index: BuiltIndex, relative: Surface, cache: Cache, meter: Meter): Index {
    return cache.memo(
      `open ${index.key}`,
      () => new Index(index.key, index.buffer, relative, cache, meter),
      ({ built }) => ({ bytes: built.bytes, needs: [indexKey(index.key)] }),
    );
  }

  fitFor(surface: Surface): Fit {
    let fit = this.fits.get(surface);
    if (fit === undefined) {
      fit = this.hierarchy === undefined ? 'none' : this.fitOf(surface);
      this.fits.set(surface, fit);
    }
    return fit;
  }

  /** Its graph, aimed at a surface, unless that differs too much or the cache has no room to keep the graph. */
  graphFor(surface: Surface): LiveGraph | undefined {
    const { cache } = this;
    const key = `graph ${this.key}`;
    const graph = cache.get<LiveGraph>(key) ?? new LiveGraph(this.geometry, this.built);
    const { bytes } = graph;
    const isKept = cache.entryAt(key)?.bytes === bytes || cache.set(key, graph, { bytes, needs: [`open ${this.key}`] });
    return isKept && graph.aimAt(surface) ? graph : undefined;
  }

  private fitOf(surface: Surface): Fit {
    const { built, widened } = this;
    if (widened !== undefined && isWidenedAt(widened, built, surface)) return 'none';
    if (built.hops.differences(surface.hops).length > 0) return 'none';
    const changed = built.differences(surface);
    this.widened = undefined;
    forEachSpan(changed, (first, end) => {
      for (let cell = first; this.widened === undefined && cell < end; cell++) {
        if (isWidenedAt(cell, built, surface)) this.widened = cell;
      }
    });
    return changed.length === 0 ? 'exact' : this.widened === undefined ? 'narrowed' : 'none';
  }
}

function isWidenedAt(cell: number, built: Surface, surface: Surface): boolean {
  const [before, now] = [built.costAt(cell), surface.costAt(cell)];
  return now > 0 && (before === 0 || now < before || (built.bansAt(cell) & ~surface.bansAt(cell)) !== 0);
}
