import { deserialize, serialize } from 'node:v8';
import { sharedCopy } from '../base/shared-memory.js';
import type { GridMap } from '../grid/grid-map.js';

/** A revision of a map, packed so that sending it to a thread copies neither cells nor zones. */
export interface PackedMap {
  /** Unique in the process, so that a thread knows the map that it has unpacked. */
  readonly serial: number;
  readonly revision: number;
  readonly codes: Uint8Array;
  readonly allButCodes: Uint8Array;
}

/** What a task is given of a map. */
export interface Parcel extends PackedMap {
  /** Unique in the process, and the same until the revision or the shelf changes. */
  readonly edition: string;
  readonly shelf: ReadonlyMap<string, object>;
}

let serials = 0;
let latest: { readonly serial: number; readonly map: GridMap } | undefined;

export function pack({ codes, ...rest }: GridMap, revision: number): PackedMap {
  return { serial: ++serials, revision, codes, allButCodes: sharedCopy(Uint8Array, serialize(rest)) };
}

/** A thread's next task is usually about the same map, so the last one stays unpacked. */
export function mapIn({ serial, codes, allButCodes }: PackedMap): GridMap {
  if (latest?.serial !== serial) latest = { serial, map: { ...deserialize(allButCodes), codes } };
  return latest.map;
}

export function forgetMap(): void {
  latest = undefined;
}
