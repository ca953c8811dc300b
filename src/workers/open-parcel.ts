import type { GridMap } from '../grid/grid-map.js';
import { keyOf, type Profile } from '../movement/profile.js';
import { Atlas } from '../questions/atlas.js';
import { forgetMap, mapIn, type Parcel } from './parcel.js';

/** A profile that only names its zones and links, which the main thread has already. */
type NamedProfile = Omit<Profile, 'zones' | 'links'> & Record<'zones' | 'links', readonly string[]>;

/** What a thread learnt while it answered, for the main thread to keep. */
export interface Findings {
  /** New entries for the shelf. */
  readonly made: Map<string, object>;
  /** The profiles that lacked an index, by key. */
  readonly wanted: Map<string, NamedProfile>;
}

/** An atlas of a parcel's map, and the findings that the current task's asking it fills. */
class OpenParcel {
  readonly edition: string;
  readonly atlas: Atlas;
  findings = noFindings();

  constructor(parcel: Parcel) {
    const shelf = {
      get: (key: string) => parcel.shelf.get(key) ?? this.findings.made.get(key),
      set: (key: string, entry: object) => this.findings.made.set(key, entry),
    };
    this.edition = parcel.edition;
    this.atlas = new Atlas(mapIn(parcel), parcel.revision, shelf, (profile) => this.want(profile));
  }

  private want(profile: Profile): void {
    const { wanted } = this.findings;
    if (wanted.has(keyOf(profile))) return;
    const [zones, links] = [profile.zones, profile.links].map((features) => features.map(({ name }) => name));
    wanted.set(keyOf(profile), { ...profile, zones, links });
  }
}

let latest: OpenParcel | undefined;

/**
 * The last parcel stays open, with its indexes and what their detours have learnt, unless it holds something new for
 * the shelf. That belongs to the main thread's budget, whether or not the task lived to hand it over.
 */
export function openParcel(parcel: Parcel): Pick<OpenParcel, 'atlas' | 'findings'> {
  if (latest?.edition !== parcel.edition || latest.findings.made.size > 0) latest = new OpenParcel(parcel);
  latest.findings = noFindings();
  return latest;
}

export function forgetParcel(): void {
  latest = undefined;
  forgetMap();
}

function noFindings(): Findings {
  return { made: new Map(), wanted: new Map() };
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
