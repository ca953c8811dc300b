import { deserialize, serialize } from 'node:v8';
import { sharedCopy } from '../base/shared-memory.js';
import type { GridMap } from '../grid/grid-map.js';
import { keyOf, type Profile } from '../movement/profile.js';
import { Atlas } from '../questions/atlas.js';

/** A revision of a map and its shelf, packed so that sending it to a thread copies neither cells nor zones. */
export interface Parcel {
  /** Unique in the process, so that a thread knows the parcel that it has open. */
  readonly serial: number;
  readonly revision: number;
  readonly codes: Uint8Array;
  readonly allButCodes: Uint8Array;
  readonly shelf: ReadonlyMap<string, object>;
}

/** What a thread learnt while it answered, for the main thread to keep. */
export interface Findings {
  readonly made: Map<string, object>;
  /** The profiles that lacked an index, by key. */
  readonly wanted: Map<string, Profile>;
}

let serials = 0;

export function pack({ codes, ...rest }: GridMap, revision: number, shelf: ReadonlyMap<string, object>): Parcel {
  return { serial: ++serials, revision, codes, allButCodes: sharedCopy(Uint8Array, serialize(rest)), shelf };
}

export function mapIn({ codes, allButCodes }: Parcel): GridMap {
  return { ...deserialize(allButCodes), codes };
}

/** A parcel opened on a worker thread. */
export class OpenParcel {
  readonly map: GridMap;
  readonly atlas: Atlas;
  readonly findings: Findings = { made: new Map(), wanted: new Map() };

  constructor(readonly parcel: Parcel) {
    const { made, wanted } = this.findings;
    const shelf = {
      get: (key: string) => parcel.shelf.get(key) ?? made.get(key),
      set: (key: string, entry: object) => made.set(key, entry),
    };
    this.map = mapIn(parcel);
    this.atlas = new Atlas(this.map, parcel.revision, shelf, (profile) => wanted.set(keyOf(profile), profile));
  }
}

let latest: OpenParcel | undefined;

/** The next question is usually about the same map, so the last parcel stays open while it has not grown. */
export function open(parcel: Parcel): OpenParcel {
  if (latest?.parcel.serial !== parcel.serial || latest.findings.made.size > 0) latest = new OpenParcel(parcel);
  latest.findings.wanted.clear();
  return latest;
}

export function forgetParcel(): void {
  latest = undefined;
}
