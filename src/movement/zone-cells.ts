import type { Meter } from '../base/meter.js';
import { sharedCopy } from '../base/shared-memory.js';
import { cellsOf } from '../grid/cover.js';
import { indexOfName, named, type Zone } from '../grid/features.js';
import { type Ruler, type Rulers, rulersOf } from '../grid/frame.js';
import type { MapOutline } from '../grid/live-map.js';
import type { Shape } from '../grid/shape.js';
import { hasAnyOf, SPAN, type Spans } from '../grid/spans.js';

/** A shape with this many points or spans is too much work for every thread to rasterise. */
const WORTH_SHARING = 256;

const ZONES_PER_UNIT = 16;

const known = new WeakMap<Shape, { readonly ruler: Ruler; readonly cells: Spans }>();

/** The cells that a zone covers. Its shape is rasterised once, however often the zone or its neighbours change. */
export function cellsOfZone({ shape, units }: Zone, rulers: Rulers, meter: Meter): Spans {
  const ruler = rulers[units];
  const found = known.get(shape);
  if (found?.ruler === ruler) return found.cells;
  const own = cellsOf([shape], ruler, meter);
  const size = Math.max(own.length / SPAN, 'points' in shape ? shape.points.length : 0);
  const cells = size < WORTH_SHARING ? own : sharedCopy(Float64Array, own);
  known.set(shape, { ruler, cells });
  return cells;
}

/** The first and the last cell of each of many zones, side by side, so that those near a change are found quickly. */
export class ZoneExtents {
  static readonly NONE = new ZoneExtents([], new Int32Array(0));

  private constructor(
    private readonly zones: readonly Zone[],
    private readonly extents: Int32Array,
  ) {}

  /** Those of another list in the same frame. Only the zones that are new to it are looked at. */
  over(zones: readonly Zone[], rulers: Rulers, meter: Meter): ZoneExtents {
    if (zones === this.zones) return this;
    meter.spend(zones.length / ZONES_PER_UNIT);
    const extents = new Int32Array(2 * zones.length);
    for (let at = 0, old = 0; at < zones.length; at++, old++) {
      if (this.zones[old] !== zones[at]) old = indexOfName(this.zones, zones[at].name);
      const cells = this.zones[old] === zones[at] ? undefined : cellsOfZone(zones[at], rulers, meter);
      extents[2 * at] = cells ? cells[0] : this.extents[2 * old];
      extents[2 * at + 1] = cells ? cells[cells.length - 2] : this.extents[2 * old + 1];
    }
    return new ZoneExtents(zones, extents);
  }

  /** Those that may cover one of some cells. */
  near(cells: Spans, meter: Meter): Zone[] {
    const { zones, extents } = this;
    meter.spend(zones.length / ZONES_PER_UNIT);
    return zones.filter((_, at) => hasAnyOf(cells, extents[2 * at], extents[2 * at + 1]));
  }
}

/** What this thread has to offer others, by the zones' names. */
export function sharedZoneCells(map: MapOutline): Map<string, Spans> {
  const shared = new Map<string, Spans>();
  const rulers = rulersOf(map);
  for (const { name, shape, units } of map.zones) {
    const found = known.get(shape);
    if (found?.ruler === rulers[units] && found.cells.buffer instanceof SharedArrayBuffer)
      shared.set(name, found.cells);
  }
  return shared;
}

/** Takes what another thread has offered for the same revision. */
export function adoptZoneCells(map: MapOutline, shared: ReadonlyMap<string, Spans>): void {
  for (const [name, cells] of shared) {
    const zone = named(map.zones, name);
    if (zone) known.set(zone.shape, { ruler: rulersOf(map)[zone.units], cells });
  }
}
