import { deserialize, serialize } from 'node:v8';
import type { Cache, Entry } from '../base/cache.js';
import { doneWithin, UNMETERED } from '../base/meter.js';
import { sharedArray } from '../base/shared-memory.js';
import { baseKey, cacheMap, mapKey } from '../grid/cached-maps.js';
import { applied, type Base, changeBetween, type LiveMap } from '../grid/live-map.js';
import type { Spans } from '../grid/spans.js';
import { allIndexesOf, holdIndexes, type Slots } from '../indexes/cached-indexes.js';
import { Ground, type LaidGround } from '../movement/ground.js';
import { adoptZoneCells, sharedZoneCells } from '../movement/zone-cells.js';

/** What one thread has worked out about a revision, for another to keep. */
export interface Findings {
  readonly entries: readonly Entry[];
  readonly zoneCells: ReadonlyMap<string, Spans>;
}

/**
 * A revision as a task is given it, and all in shared memory. Its journal is a map and then changes to it, each after
 * its length, so a thread that has seen an earlier revision reads only what is new, and keeps what it had derived.
 */
export interface Parcel extends Findings {
  readonly id: string;
  readonly base: Base;
  /** Names the journal, within the process. */
  readonly serial: number;
  readonly journal: Uint8Array;
  readonly indexes: Slots;
  /** The names of the grounds that the sender has for this revision. */
  readonly grounds: readonly string[];
}

export interface Report extends Findings {
  readonly grounds: readonly LaidGround[];
}

/** A journal, and the revision that it leads to. */
interface Journal {
  readonly serial: number;
  readonly bytes: Uint8Array;
  readonly map: LiveMap;
}

const LENGTH_BYTES = 4;
const LEAST_ROOM_FOR_CHANGES = 2 ** 13;
/** The event loop spends some 10 ms on a worker's grounds. Questions for the rest go to a worker again. */
const UNITS_TO_ADOPT = 100_000;
const UNITS_A_GROUND = 1000;

let serials = 0;

export function pack(map: LiveMap, cache: Cache): Parcel {
  const { id, base } = map;
  const { serial, bytes } = journalTo(map, cache);
  const grounds = Ground.cachedFor(map, cache).map(({ name }) => name);
  return { id, base, serial, journal: bytes, indexes: allIndexesOf(cache, id), grounds, ...findingsOf(map, cache) };
}

/** The revision, in this thread's cache with all that came with it. */
export function unpack<Revision extends LiveMap>(parcel: Parcel, cache: Cache): Revision {
  const { id, base, serial, journal } = parcel;
  const last = cache.peek<Journal>(`journal ${id}`);
  const known = last?.serial === serial && last.bytes.length <= journal.length ? last : undefined;
  let read = known?.map;
  for (let at = known?.bytes.length ?? 0; at < journal.length; ) {
    const end = at + LENGTH_BYTES + new DataView(journal.buffer).getUint32(at);
    // A copy, since the arrays in it would be views of the journal.
    const record = deserialize(new Uint8Array(journal.subarray(at + LENGTH_BYTES, end)));
    read = read ? applied(read, record) : { ...record, base };
    at = end;
  }
  const map = cacheMap(cache, read as Revision);
  cache.set(`journal ${id}`, { serial, bytes: journal, map }, { bytes: 0, needs: [mapKey(id)] });
  holdIndexes(cache, id, parcel.indexes);
  adoptFindings(map, parcel, cache);
  return map;
}

/** What this thread has that the parcel's sender lacks. */
export function reportOn(map: LiveMap, parcel: Parcel, cache: Cache): Report {
  const { entries, zoneCells } = findingsOf(map, cache);
  const grounds = Ground.cachedFor(map, cache).filter(({ name }) => !parcel.grounds.includes(name));
  return {
    entries: entries.filter(({ value }) => !parcel.entries.some((given) => given.value === value)),
    zoneCells: new Map([...zoneCells].filter(([name]) => !parcel.zoneCells.has(name))),
    grounds: grounds.map(({ traits, surface }) => ({ traits, patch: surface.patch })),
  };
}

/** Lets the event loop answer the next question on the map, though it could not have prepared for this one. */
export function adoptReport(map: LiveMap, report: Report, cache: Cache): void {
  if (cache.peek<LiveMap>(mapKey(map.id))?.base !== map.base) return;
  adoptFindings(map, report, cache);
  doneWithin(UNITS_TO_ADOPT, UNMETERED, (meter) => {
    for (const laid of report.grounds) {
      meter.spend(UNITS_A_GROUND);
      Ground.adopt(map, laid, cache, meter);
    }
  });
}

function findingsOf(map: LiveMap, cache: Cache): Findings {
  const entries = [baseKey(map.base), mapKey(map.id)].flatMap((key) => cache.dependentsOf(key));
  return { entries: entries.filter(({ isShared }) => isShared), zoneCells: sharedZoneCells(map) };
}

function adoptFindings(map: LiveMap, { entries, zoneCells }: Findings, cache: Cache): void {
  for (const entry of entries) cache.set(entry.key, entry.value, entry);
  adoptZoneCells(map, zoneCells);
}

/** Changes are written only when a task needs them. A journal that is full is begun anew. */
function journalTo(map: LiveMap, cache: Cache): Journal {
  const key = `journal ${map.id}`;
  const last = cache.get<Journal>(key);
  if (last?.map === map) return last;
  const longer =
    last?.map.base === map.base ? appended(last.bytes, serialize(changeBetween(last.map, map))) : undefined;
  const journal = last && longer ? { serial: last.serial, bytes: longer, map } : newJournal(map);
  cache.set(key, journal, { bytes: journal.bytes.buffer.byteLength, needs: [mapKey(map.id)] });
  return journal;
}

function newJournal(map: LiveMap): Journal {
  const record = serialize({ ...map, base: undefined });
  const empty = sharedArray(Uint8Array, 3 * record.length + LEAST_ROOM_FOR_CHANGES).subarray(0, 0);
  return { serial: ++serials, bytes: appended(empty, record) as Uint8Array, map };
}

function appended({ buffer, length }: Uint8Array, record: Uint8Array): Uint8Array | undefined {
  if (length + LENGTH_BYTES + record.length > buffer.byteLength) return undefined;
  const longer = new Uint8Array(buffer, 0, length + LENGTH_BYTES + record.length);
  new DataView(buffer).setUint32(length, record.length);
  longer.set(record, length + LENGTH_BYTES);
  return longer;
}
