import type { GridMap } from '../grid/grid-map.js';
import { keyOf, type Profile } from '../movement/profile.js';
import { Atlas } from '../questions/atlas.js';
import { mapIn, type Parcel } from './parcel.js';

/** A profile that only names its zones and links, which the main thread has already. */
type NamedProfile = Omit<Profile, 'zones' | 'links'> & Record<'zones' | 'links', readonly string[]>;

/** What a thread learnt while it answered, for the main thread to keep. */
export interface Findings {
  /** New entries for the shelf. */
  readonly made: Map<string, object>;
  /** The profiles that lacked an index, by key. */
  readonly wanted: Map<string, NamedProfile>;
}

/** An atlas of the parcel's map, and the findings that asking it will fill. */
export function openParcel(parcel: Parcel): { atlas: Atlas; findings: Findings } {
  const { made, wanted }: Findings = { made: new Map(), wanted: new Map() };
  const shelf = {
    get: (key: string) => parcel.shelf.get(key) ?? made.get(key),
    set: (key: string, entry: object) => made.set(key, entry),
  };
  const want = (profile: Profile): void => {
    if (wanted.has(keyOf(profile))) return;
    const [zones, links] = [profile.zones, profile.links].map((features) => features.map(({ name }) => name));
    wanted.set(keyOf(profile), { ...profile, zones, links });
  };
  return { atlas: new Atlas(mapIn(parcel), parcel.revision, shelf, want), findings: { made, wanted } };
}

export function wantedProfiles({ wanted }: Findings, map: GridMap): Profile[] {
  return Array.from(wanted.values(), (profile) => ({
    ...profile,
    zones: named(map.zones, profile.zones),
    links: named(map.links, profile.links),
  }));
}

function named<Feature extends { name: string }>(features: readonly Feature[], names: readonly string[]): Feature[] {
  const chosen = new Set(names);
  return features.filter(({ name }) => chosen.has(name));
}
