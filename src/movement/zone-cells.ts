import type { Meter } from '../base/meter.js';
import { sharedCopy } from '../base/shared-memory.js';
import { cellsOf } from '../grid/cover.js';
import { named, type Zone } from '../grid/features.js';
import { type Ruler, type Rulers, rulersOf } from '../grid/frame.js';
import type { MapOutline } from '../grid/live-map.js';
import type { Shape } from '../grid/shape.js';
import { SPAN, type Spans } from '../grid/spans.js';

/** A shape with this many points or spans is too much work for every thread to rasterise. */
const WORTH_SHARING = 256;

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
