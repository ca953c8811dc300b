import { crc32 } from 'node:zlib';
import { UNMETERED } from '../../base/meter.js';
import type { Link, Zone } from '../../grid/features.js';
import type { MapOutline } from '../../grid/live-map.js';
import { INDEX_FORMAT } from '../../indexes/index-format.js';
import { familyOf, keyOfTraits, rulesFor, type Traits, traitsOf } from '../../movement/rules.js';

/** The index that would fit one kind of traveller on one revision. */
export interface WantedIndex {
  readonly slot: string;
  readonly traits: Traits;
  readonly family: string;
  /**
   * The format, the family, and checksums of the features and of the edits. Checksums will do: an index tells what it
   * was built for, so one that is taken for another is slower and never wrong.
   */
  readonly key: string;
}

/** The slot of the index for the map's own traveller. A profile's is its name, and an earned one's sorts after those. */
export const OWN_SLOT = '';
export const EARNED = '~';

const byRevision = new WeakMap<MapOutline, Map<string, WantedIndex>>();
const checksums = new WeakMap<Zone | Link, number>();

/** Those that are always built and stored: with the doors open, so that a door changes none of them. */
export function owedIndexes(map: MapOutline): WantedIndex[] {
  const profiles = map.profiles.map(
    (profile) => [profile.name, traitsOf(map, profile, profile.units, UNMETERED)] as const,
  );
  return [[OWN_SLOT, {}] as const, ...profiles].map(([slot, traits]) =>
    wantedIndex(map, { ...traits, doorsOpen: true }, slot),
  );
}

export function wantedIndex(map: MapOutline, traits: Traits, slot = EARNED + keyOfTraits(traits)): WantedIndex {
  const known = byRevision.get(map) ?? new Map<string, WantedIndex>();
  byRevision.set(map, known);
  const wanted = known.get(slot) ?? { slot, traits, ...keysOf(map, traits) };
  // Earned slots are as many as callers care to name.
  if (known.size < 64) known.set(slot, wanted);
  return wanted;
}

/** `undefined` for the key of another format. */
export function familyIn(key: string): string | undefined {
  const [format, family] = key.split(' ');
  return format === `${INDEX_FORMAT}` ? family : undefined;
}

function keysOf(map: MapOutline, traits: Traits): Pick<WantedIndex, 'family' | 'key'> {
  const rules = rulesFor(map, traits, UNMETERED);
  const family = familyOf(map, rules);
  let features =
    rules.zones.length + rules.links.length > 0 ? crc32(JSON.stringify(map.geo ? [map.frame, map.geo] : map.frame)) : 0;
  for (const list of [rules.zones, rules.links])
    for (const feature of list) features = (features + checksumOf(feature)) >>> 0;
  const edits = map.edits.length > 0 ? crc32(map.edits, crc32(rules.costs.join())) : 0;
  return { family, key: `${INDEX_FORMAT} ${family} ${features} ${edits}` };
}

function checksumOf(feature: Zone | Link): number {
  let checksum = checksums.get(feature);
  if (checksum === undefined) {
    checksum = crc32(JSON.stringify({ ...feature, active: undefined, expiresAt: undefined }));
    checksums.set(feature, checksum);
  }
  return checksum;
}
