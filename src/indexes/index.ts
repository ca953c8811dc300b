import type { Cache } from '../base/cache.js';
import type { Meter } from '../base/meter.js';
import type { Surface } from '../movement/surface.js';
import { type BuiltIndex, indexKey } from './cached-indexes.js';
import { type Geometry, unpackIndex } from './index-format.js';
import { LiveGraph } from './live/live-graph.js';
import { Origin } from './origin.js';
import { CellHierarchy } from './query/cell-hierarchy.js';

/** An index, read in place on one thread. */
export class Index {
  readonly origin: Origin;
  /** Its labels, unless they could not be built. */
  readonly hierarchy: CellHierarchy | undefined;

  private readonly geometry: Geometry;

  private constructor(
    private readonly key: string,
    buffer: SharedArrayBuffer,
    relative: Surface,
    private readonly cache: Cache,
    meter: Meter,
  ) {
    const parts = unpackIndex(buffer);
    this.geometry = parts.geometry;
    this.origin = new Origin(parts.surface, relative, meter);
    this.hierarchy = parts.forwardLabels.sectors.length > 0 ? new CellHierarchy(parts, this.origin.surface) : undefined;
  }

  /** `relative` is any surface of its family. */
  static open(index: BuiltIndex, relative: Surface, cache: Cache, meter: Meter): Index {
    return cache.memo(
      `open ${index.key}`,
      () => new Index(index.key, index.buffer, relative, cache, meter),
      ({ origin }) => ({ bytes: origin.surface.bytes, needs: [indexKey(index.key)] }),
    );
  }

  /** Its graph, unless a surface differs too much or the cache has no room to keep the graph. */
  graphFor(surface: Surface): LiveGraph | undefined {
    const { cache } = this;
    const key = `graph ${this.key}`;
    const graph = cache.get<LiveGraph>(key) ?? new LiveGraph(this.geometry, this.origin.surface);
    const { bytes } = graph;
    const isKept = cache.entryAt(key)?.bytes === bytes || cache.set(key, graph, { bytes, needs: [`open ${this.key}`] });
    return isKept && graph.canServe(surface) ? graph : undefined;
  }
}
