import { statSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import Libsql from 'libsql';
import t from 'tap';
import { CHUNK_BYTES } from '#src/store/blobs.js';
import { Checkpointer } from '#src/store/sqlite/checkpointer.js';
import { CHECKPOINT_BYTES } from '#src/store/sqlite/disk-space.js';
import { newFolder } from '../support/new-folder.js';
import { gridChange, pattern, sqlitePlace } from './places.js';

t.test('a checkpoint and a write never overlap', async (t) => {
  const path = join(newFolder(t), 'test.db');
  const [own, rival] = [new Libsql(path), new Libsql(path)];
  const checkpointer = new Checkpointer(path, 1);
  t.teardown(() => {
    for (const each of [checkpointer, own, rival]) each.close();
  });
  own.exec('pragma journal_mode = wal; create table rows (bytes); insert into rows values (zeroblob(100000))');
  const unwritten = statSync(path).size;

  rival.exec('begin immediate');
  checkpointer.runIfDue(own);
  t.equal(statSync(path).size, unwritten, 'none starts during a write');
  rival.exec('rollback');

  const writeMeanwhile = () => rival.exec('insert into rows values (1)');
  checkpointer.runIfDue({
    exec(checkpoint) {
      t.throws(writeMeanwhile, { code: 'SQLITE_BUSY' }, 'no write starts during one');
      own.exec(checkpoint);
    },
  });
  t.ok(statSync(path).size > 100_000, 'the log has reached the database');
});

t.test('SQLite starts no checkpoint of its own, and the log stays short all the same', async (t) => {
  const place = sqlitePlace(t);
  t.same((await sql`pragma wal_autocheckpoint`.execute(await place.sql())).rows, [{ wal_autocheckpoint: 0 }]);
  await (await place.open()).commit('town', 0, gridChange(pattern(3 * CHECKPOINT_BYTES)));
  t.ok(statSync(join(place.options.dataDir, 'pathbake.db-wal')).size < CHECKPOINT_BYTES + 2 * CHUNK_BYTES);
});
