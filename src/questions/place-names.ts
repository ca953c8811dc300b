import type { Meter } from '../base/meter.js';
import type { Where } from '../contract/geometry.js';
import { groupOf, type Place } from '../grid/features.js';
import { unknownPlace } from './unknown-names.js';

/** A list as it was given, or the names of the group that stands for one. */
export function listOf(
  places: readonly Place[],
  given: readonly Where[] | string,
  field: string,
  meter: Meter,
): readonly Where[] {
  if (typeof given !== 'string') return given;
  const names = groupOf(places, given);
  if (names.length === 0) throw unknownPlace(field, given, places, meter);
  return names;
}
