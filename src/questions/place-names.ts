import type { Meter } from '../base/meter.js';
import type { Where } from '../contract/geometry.js';
import { groupOf, named, type Place } from '../grid/features.js';
import { unknownPlace } from './unknown-names.js';

/** A search among thousands of names takes a tenth of a route's time, so each is searched for once. */
const asked = new WeakMap<readonly Place[], Map<string, Place>>();

export function placeNamed(places: readonly Place[], name: string): Place | undefined {
  const known = asked.get(places)?.get(name);
  if (known !== undefined) return known;
  const place = named(places, name);
  if (place !== undefined) asked.set(places, (asked.get(places) ?? new Map<string, Place>()).set(name, place));
  return place;
}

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
