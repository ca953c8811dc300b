import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { changeFor } from '#src/changes/patch-map.js';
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

t.test('an edit that lies wholly off the map is named in a warning', async (t) => {
  const { map } = new Asker(await read('.....'));
  const wallAt = (x) => ({ shape: { type: 'cells', points: [{ x, y: 0 }] }, terrain: 'wall' });
  const warningsOf = (...columns) =>
    changeFor(map, { edits: columns.map(wallAt) }, STANDARD_LIMITS, UNMETERED).warnings;
  t.match(warningsOf(1, 600), [{ code: 'OFF_THE_MAP', message: '"edits[1]" lies wholly off the map in cells units' }]);
  t.same(warningsOf(1, 4), []);
});
