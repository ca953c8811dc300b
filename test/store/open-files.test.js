// Windows neither renames nor removes a file that is open, and a backup does both as soon as it has closed its draft.
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { CHECKPOINT_BYTES } from '#src/store/sqlite/disk-space.js';
import { needs } from '../support/needs.js';
import { gridChange, pattern, sqlitePlace } from './places.js';

const DESCRIPTORS = '/proc/self/fd';

function filesOpenIn(folder) {
  const links = readdirSync(DESCRIPTORS).map((name) => join(DESCRIPTORS, name));
  const files = links.filter(existsSync).map((link) => readlinkSync(link));
  return files.filter((file) => file.startsWith(folder));
}

t.test('a closed store holds no file open, and leaves no lock', needs(existsSync(DESCRIPTORS), '/proc'), async (t) => {
  const place = sqlitePlace(t);
  const { dataDir } = place.options;
  const store = await place.open();
  await store.commit('town', 0, gridChange(pattern(CHECKPOINT_BYTES)));
  await store.load('town');
  await store.claimIndex('key');
  t.not(filesOpenIn(dataDir).length, 0);
  await store.close();
  t.same(filesOpenIn(dataDir), []);
  t.same(readdirSync(dataDir, { recursive: true }), ['locks', 'pathbake.db']);
});
