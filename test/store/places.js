import { createHash, hash } from 'node:crypto';
import { CHUNK_BYTES } from '#src/store/blobs.js';
import { openDatabase, openStore } from '#src/store/open-store.js';
import { newFolder } from '../support/new-folder.js';

/** Somewhere to keep a store: `options` name it, `open` gives a store and `sql` a look at its tables. */
function place(t, options) {
  const opened = [];
  const keep = async (opening) => {
    opened.push(await opening);
    return opening;
  };
  t.teardown(() => Promise.all(opened.map((each) => each.close())));
  return {
    options,
    open: (more) => keep(openStore({ ...options, ...more })),
    sql: async () => (await keep(openDatabase(options))).writer,
  };
}

export function sqlitePlace(t) {
  return place(t, { dataDir: newFolder(t) });
}

export async function postgresPlace(t, server) {
  return place(t, { dataDir: 'unused', databaseUrl: await server.newDatabase() });
}

/** Bytes that differ by `seed` and from chunk to chunk. */
export function pattern(length, seed = 0) {
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length; at++) bytes[at] = (at % 251) + seed;
  return bytes;
}

export function sharedPattern(length, seed) {
  const buffer = new SharedArrayBuffer(length);
  new Uint8Array(buffer).set(pattern(length, seed));
  return buffer;
}

export const sameBytes = (a, b) => Buffer.compare(new Uint8Array(a), new Uint8Array(b)) === 0;
const digested = (file) => ({ ...file, digest: hash('sha256', file.bytes) });

export function gridChange(bytes = pattern(10), { sources, features, ...rest } = {}) {
  const reset = {
    grid: digested({ bytes }),
    sources: sources?.map(digested),
    replacesFeatures: features !== undefined,
  };
  return { type: 'grid', summary: '{}', reset, written: features, droppedIndexes: 'all', ...rest };
}

/** A map with its grid read, as of one revision. */
export async function loadWhole(store, id) {
  const map = await store.load(id);
  const grid = await map?.readGrid();
  return map && (grid ? { ...map, grid } : loadWhole(store, id));
}
export const zone = (name, json = '{}') => ({ kind: 'zone', name, json });
export const putZone = (name, json) => ({ type: 'put-feature', written: [zone(name, json)] });

/** Records what a store hears. */
export function listenTo(store) {
  const heard = { changes: [], doubts: 0 };
  store.watch({ changed: (id, revision) => heard.changes.push([id, revision]), mayHaveMissed: () => heard.doubts++ });
  return heard;
}

/** Writes one of everything that a store can hold. */
export async function fill(store) {
  const sources = ['b.yaml', 'a.pgm'].map((name, seed) => ({ name, bytes: pattern(50, seed) }));
  await store.commit('town', 0, gridChange(pattern(CHUNK_BYTES + 1), { sources }));
  await store.commit('town', 1, putZone('door', '{"blocked":true}'));
  await store.holdIndex({ id: 'town', gridRevision: 1 }, { slot: '', key: 'any', buffer: sharedPattern(99) });
  await store.commit('town', 2, { type: 'grid', cells: pattern(12), expiresAt: 2e12 });
  await store.commit('gone', 0, gridChange());
  await store.commit('gone', 1, { type: 'delete' });
}

/** All that `fill` wrote, as read back. */
export async function contentsOf(store) {
  const digest = (bytes) => createHash('sha256').update(new Uint8Array(bytes)).digest('hex');
  const [{ head, grid, features, cells, indexes }, { names, file }] = [
    await loadWhole(store, 'town'),
    await store.source('town', 'a.pgm'),
  ];
  const index = indexes.get('');
  const blobs = [grid, ...cells, file.bytes, await index.read()].map(digest);
  return { head, features, key: index.key, names, blobs, due: await store.dueMaps(), gone: await store.head('gone') };
}
