import t from 'tap';
import { Asker } from '../support/asking.js';
import { read } from '../support/uploads.js';

t.test('an edit that changes a cell drops the warnings that count cells, and no others', async (t) => {
  const warnedAfter = async (drawing, terrain) => {
    const edit = { shape: { type: 'cells', points: [{ x: 1, y: 0 }] }, terrain };
    return new Asker(await read(drawing)).change({ edits: [edit] }).map.warnings.map(({ code }) => code);
  };
  t.same(await warnedAfter('.#.#.', 'wall'), ['SINGLE_ROW', 'FRAGMENTED']);
  t.same(await warnedAfter('.#.#.', 'open'), ['SINGLE_ROW']);
  t.same(await warnedAfter('.....', 'open'), ['SINGLE_ROW', 'NO_WALLS']);
  t.same(await warnedAfter('.....', 'wall'), ['SINGLE_ROW']);
});
