import { join } from 'node:path';
import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { findMaps, readFound } from '#src/import/folder.js';
import { followed, pgm, read, refuses, rosYaml } from '../support/uploads.js';

const [FREE, TAKEN] = [255, 0];
const MAP = {
  'map.yaml': rosYaml({ resolution: 1, origin: '[0, 0, 0]' }),
  'map.pgm': pgm([[FREE, FREE, FREE, TAKEN]]),
};
const SECOND_CELL = pgm([[FREE, TAKEN, FREE, FREE]]);
const costsOf = ({ codes, terrains }) => [...codes].filter(Boolean).map((code) => terrains[code - 1].cost);

t.test('a keep-out mask blocks, whether it is told by its name or by an option', async (t) => {
  t.has(await read({ ...MAP, 'Keep-Out_mask.pgm': SECOND_CELL }), { picture: '.k.#', warned: [] });
  t.has(await read({ 'zones.pgm': SECOND_CELL, ...MAP }, 'keepout=zones.pgm'), { picture: '.k.#', warned: [] });
  const copyOfMap = pgm([[FREE, TAKEN, FREE, TAKEN]]);
  t.equal((await read({ ...MAP, 'keepout.pgm': copyOfMap })).picture, '.k.#', 'walls stay walls');
  await refuses(t, read(MAP, 'keepout=zones.pgm'), 'INVALID_REQUEST', /zones\.pgm/);
});

t.test('a mask in a frame of its own blocks each cell that its pixels overlap', async (t) => {
  const masked = async (keys, rows) =>
    (await read({ ...MAP, 'keepout.yaml': rosYaml({ image: 'keepout.pgm', ...keys }), 'keepout.pgm': pgm(rows) }))
      .picture;
  t.equal(await masked({ resolution: 0.25, origin: '[2.25, 0.5, 0]' }, [[TAKEN]]), '..k#');
  t.equal(await masked({ resolution: 1, origin: '[0.5, 0, 0]' }, [[TAKEN]]), 'kk.#');
  t.equal(await masked({ resolution: 1, origin: '[1, 0, 0]' }, [[TAKEN]]), '.k.#', 'touching is no overlap');
  t.equal(await masked({ resolution: 1, origin: `[2, 1, ${Math.PI}]` }, [[FREE, TAKEN]]), 'k..#');
});

t.test('a speed mask multiplies costs and opens nothing', async (t) => {
  const raw = (grades) => ({
    ...MAP,
    'speed.yaml': rosYaml({ image: 'speed.pgm', resolution: 1, origin: '[0, 0, 0]', mode: 'raw' }),
    'speed.pgm': pgm([grades]),
  });
  t.same(costsOf(await read(raw([0, 50, 75, 50]))), [1, 2, 4, null]);
  t.same(costsOf(await read(raw([0, 50, 100, 0]))), [1, 2, 1, null], 'a limit of 0 is none');
  t.same(costsOf(await read(raw([0, 10, 25, 0]), 'speedBase=0&speedMultiplier=2')), [1, 5, 2, null]);
  t.same((await read(raw([0, 0, 0, 50]))).warned, ['DOUBTFUL_MASK']);
});

t.test('a picture that is not used is named, and offered as a mask', async (t) => {
  const files = { ...MAP, 'zones.pgm': SECOND_CELL };
  t.match(await read(files), { picture: '...#', warnings: [{ code: 'UNUSED_FILES', message: /zones\.pgm/ }] });
  t.has((await followed(files))[0], { picture: '.k.#', warned: [] });
});

t.test("the map's own picture is never a mask", async (t) => {
  t.has(await read({ 'speedway.yaml': rosYaml({ image: 'speedway.pgm' }), 'speedway.pgm': MAP['map.pgm'] }), {
    picture: '...#',
    warned: [],
  });
});

t.test('in a folder, a mask goes with the map that it is named for', async (t) => {
  const folder = t.testdir({ ...MAP, 'map_keepout.pgm': SECOND_CELL, 'speedway.pgm': SECOND_CELL });
  const { files } = await readFound({ path: join(folder, 'map.yaml') }, STANDARD_LIMITS);
  t.same(
    files.map(({ name }) => name),
    ['map.yaml', 'map.pgm', 'map_keepout.pgm'],
  );
  t.ok((await findMaps(folder)).some(({ id }) => id === 'speedway'));
});
