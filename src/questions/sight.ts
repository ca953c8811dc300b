import { groupsOf, hasGroup, namesOf } from '../grid/features.js';
import { Ground } from '../movement/ground.js';
import { Visibility } from '../search/visibility.js';
import type { Traveller } from './traveller.js';
import { unknownName } from './unknown-names.js';

/** Sight depends on a traveller's `terrain` and `zones` alone. */
export function visibilityFor(
  { map, ground, context, meter }: Traveller,
  seeThrough: readonly string[] = [],
): Visibility {
  let { terrain, zones } = ground.traits;
  for (const name of new Set(seeThrough)) {
    meter.spend(10);
    const isTerrain = map.terrains.some((one) => one.name === name);
    const isZone = hasGroup(map.zones, name);
    if (!isTerrain && !isZone) {
      const known = [...namesOf(map.terrains), ...namesOf(map.zones).flatMap(groupsOf)];
      throw unknownName('seeThrough', name, [...new Set(known)]);
    }
    if (isTerrain) terrain = { ...terrain, [name]: { blocked: false } };
    if (!isZone) continue;
    const others = Object.entries(zones ?? {}).filter(([other]) => !groupsOf(other).includes(name));
    meter.spend(others.length);
    zones = Object.fromEntries([...others, [name, false]]);
  }
  return new Visibility(Ground.of(map, { terrain, zones }, context.cache, meter).surface, meter);
}
