import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDatabase, openStore } from '#src/store/open-store.js';

/** Somewhere to keep a store: `options` name it, `open` gives a store and `sql` a look at its tables. */
function place(t, options, cleanUp) {
  const opened = [];
  const keep = async (opening) => {
    opened.push(await opening);
    return opening;
  };
  t.teardown(async () => {
    await Promise.all(opened.map((each) => each.close()));
    cleanUp?.();
  });
  return {
    options,
    open: (more) => keep(openStore({ ...options, ...more })),
    sql: async () => (await keep(openDatabase(options))).writer,
  };
}

export function sqlitePlace(t) {
  const dataDir = mkdtempSync(join(tmpdir(), 'pathbake-store-'));
  return place(t, { dataDir }, () => rmSync(dataDir, { recursive: true }));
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
export const gridChange = (grid = pattern(10), more = {}) => ({ type: 'grid', grid, summary: '{}', ...more });
export const zone = (name, json = '{}') => ({ kind: 'zone', name, json });
export const putZone = (name, json) => ({ type: 'put-feature', feature: zone(name, json) });

/** Records what a store hears. */
export function listenTo(store) {
  const heard = { changes: [], doubts: 0 };
  store.watch({ changed: (id, revision) => heard.changes.push([id, revision]), mayHaveMissed: () => heard.doubts++ });
  return heard;
}
