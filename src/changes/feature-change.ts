import type { Limits } from '../base/limits.js';
import type { Meter } from '../base/meter.js';
import { type Feature, named } from '../grid/features.js';
import { rulersOf, type Units } from '../grid/frame.js';
import type { Warning } from '../grid/grid-map.js';
import { applied, type FeatureChange, type MapChange, type MapOutline } from '../grid/live-map.js';
import { NO_SPANS } from '../grid/spans.js';
import { type Bounds, boundsOfFeature, joinBounds } from './bounds.js';
import { ensureRoomFor } from './feature-rules.js';

export interface BoundedChange {
  readonly change: MapChange;
  readonly bounds: Bounds;
  /** For the writer alone. */
  readonly warnings: readonly Warning[];
}

/** The change that writes and removes some features. */
export function withFeatures(
  map: MapOutline,
  features: readonly FeatureChange[],
  limits: Limits,
  meter: Meter,
): BoundedChange {
  const change = { fields: {}, cells: NO_SPANS, features };
  ensureRoomFor(map, applied(map, change), limits);
  const boundsOf = (feature?: Feature | null): Bounds =>
    feature ? boundsOfFeature(feature, rulersOf(map), meter) : 'nowhere';
  const before = features.map(({ list, name }) => boundsOf(named<Feature>(map[list], name)));
  const after = features.map(({ feature }) => boundsOf(feature));
  const strays = features.flatMap(({ list, name, feature }, at) =>
    feature && after[at] === 'nowhere' ? { field: `${list}.${name}`, units: feature.units } : [],
  );
  return {
    change,
    bounds: [...before, ...after].reduce(joinBounds, 'nowhere'),
    warnings: offTheMap(strays),
  };
}

/** It is no refusal, since a sensor may well report what lies beyond the map's edge. */
export function offTheMap([first, ...others]: readonly { field: string; units: Units }[]): Warning[] {
  if (first === undefined) return [];
  const more = others.length > 0 ? `, as do ${others.length} more` : '';
  const message = `"${first.field}" lies wholly off the map in ${first.units} units${more}. Check its points, and "units".`;
  return [{ code: 'OFF_THE_MAP', message }];
}
