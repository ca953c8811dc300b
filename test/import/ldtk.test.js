import t from 'tap';
import { followed, ldtk, read, refuses } from '../support/uploads.js';

const STONE = [0, 1, 0, 0, 0, 0];
const BOTH = [0, 1, 0, 2, 0, 0];
const pictures = async (...upload) => (await followed(...upload)).map(({ picture }) => picture);

t.test('each value is a terrain that blocks, unless an option opens it', async (t) => {
  const file = ldtk({ Start: { Ground: BOTH } });
  t.has(await read(file), {
    picture: '.s./l..',
    walkableCells: 4,
    source: { format: 'ldtk' },
    warned: ['AMBIGUOUS_VALUES'],
  });
  t.equal((await followed(file))[0].walkableCells, 5, 'a ladder sounds like floor');
  t.has(await read(file, 'walkable=ladder'), { walkableCells: 5, warned: [] });
  t.match((await read(file, 'terrain=rubble:1:3')).terrains, [{}, {}, { name: 'rubble', cost: 3 }]);
});

t.test('the first level is read, and the others are offered', async (t) => {
  const file = ldtk({ Start: { Ground: STONE }, Cave: { Ground: STONE.toReversed() } });
  t.has(await read(file), { picture: '.s./...', warned: ['FIRST_LEVEL_ONLY'] });
  t.same(await pictures(file), ['.../.s.']);
  t.has(await read(file, 'level=cave'), { picture: '.../.s.', warned: [] });
  await refuses(t, read(file, 'level=End'), 'INVALID_REQUEST', /"Start".*"Cave"/);
});

t.test('of several layers, one must be named for collisions or by an option', async (t) => {
  t.equal((await read(ldtk({ Start: { Decor: STONE.toReversed(), Collisions: STONE } }))).picture, '.s./...');
  const unclear = ldtk({ Start: { Upper: STONE, Lower: STONE.toReversed() } });
  await refuses(t, read(unclear), 'UNREADABLE_MAP', /"Upper".*"Lower"/);
  t.same(await pictures(unclear), ['.s./...', '.../.s.']);
});

/** Adds layers of tiles, as `{ layerName: ids }`, from a tileset that tags 1 Wall, 2 Door and 3 Furniture. */
function withTiles(file, layers) {
  const project = JSON.parse(file);
  const enumTags = ['Wall', 'Door', 'Furniture'].map((enumValueId, at) => ({ enumValueId, tileIds: [at + 1] }));
  project.defs.tilesets = [{ uid: 7, enumTags: [...enumTags, { enumValueId: 'Solid', tileIds: [] }] }];
  for (const [__identifier, ids] of Object.entries(layers)) {
    const gridTiles = ids.map((id, at) => ({ t: id, px: [16 * (at % 3), 16 * (Math.floor(at / 3) % 2)] }));
    const sizes = { __cWid: 3, __cHei: 2, __gridSize: 16 };
    project.levels[0].layerInstances.push({ __identifier, __type: 'Tiles', __tilesetDefUid: 7, ...sizes, gridTiles });
  }
  return JSON.stringify(project);
}

t.test('tagged tiles block by option property, also under other tiles', async (t) => {
  const file = withTiles(ldtk({ Start: {} }), { House: [1, 2, 1, 0, 0, 0, 0], Things: [0, 0, 0, 0, 3, 1] });
  await refuses(t, read(file), 'UNREADABLE_MAP', /no IntGrid layer/);
  t.same((await pictures(file)).slice(0, 2), ['#.#/..#', '#.#/.##']);
  t.has(await read(file, 'property=wall,DOOR'), { picture: '###/..#', warned: [] });
  t.equal((await read(file, 'property=Wall&layer=Things')).picture, '.../..#');
  await refuses(t, read(file, 'property=Solid'), 'INVALID_REQUEST', /"solid".*"Wall".*"Door".*"Furniture"/);
});

t.test('tiles tagged as walls are warned of where the IntGrid layer has floor', async (t) => {
  const tagged = (ids) => withTiles(ldtk({ Start: { Ground: STONE } }), { House: ids });
  t.has(await read(tagged([0, 1, 2])), { picture: '.s./...', warned: [] });
  t.has(await read(tagged([1, 1])), { picture: '.s./...', warned: ['AMBIGUOUS_COLLISIONS'] });
  t.same(await pictures(tagged([1, 1])), ['##./...']);
});

t.test('a level may be a file of its own', async (t) => {
  const project = JSON.parse(ldtk({ Start: { Ground: STONE } }));
  const level = JSON.stringify(project.levels[0]);
  project.levels[0] = { identifier: 'Start', externalRelPath: 'world/Start.ldtkl', layerInstances: null };
  t.has(await read({ 'Start.ldtkl': level, 'world.ldtk': JSON.stringify(project) }), {
    picture: '.s./...',
    warned: [],
  });
  await refuses(t, read(JSON.stringify(project)), 'UNREADABLE_MAP', /Start\.ldtkl/);
});
