import t from 'tap';
import { findMaps } from '#src/import/folder.js';
import { followed, ldtk, npy, pgm, png, read, refuses, rosYaml, tmx } from '../support/uploads.js';

const COLOURS = {
  '.': 'ffffff',
  '#': '000000',
  g: 'c8c8c8',
  r: 'ff0000',
  c: '00000000',
  d: '202020',
  m: '7a7a7a',
  n: '868686',
};
const stripes = (...rows) => png(Array.from({ length: 40 }, (_, y) => rows[y % rows.length]).join('/'), COLOURS);
const firstRow = ({ picture }) => picture.split('/')[0];
const [A, B] = [(symbol) => symbol.repeat(12), '.'.repeat(12)];

t.test('a picture that its rule misfits is warned of, and the first suggestion mends it', async (t) => {
  const cases = {
    'faint walls': [stripes(`#${B}g${B}#`), 'LINES_READ_AS_FLOOR', `#${B}#${B}#`],
    'a floor on the threshold': [stripes(`##${A('mn')}##`, `##${A('nm')}##`), 'THRESHOLD_SPLITS_AREA', `##${B}${B}##`],
    'a dark theme': [stripes(`.${A('d')}.${A('d')}.`), 'AMBIGUOUS_COLORS', `#${B}#${B}#`],
    'light walls on transparency': [stripes(`.${A('c')}.${A('c')}.`), 'AMBIGUOUS_COLORS', `#${B}#${B}#`],
    'marks on a maze': [png('r..#/##.#/....', COLOURS), 'MARKS_READ_AS_WALLS', '...#'],
    'marks on a maze in a dark margin': [
      png(['r..#', '##.#', '....', '####', '####', '####'].map((row) => row + A('#')).join('/'), COLOURS),
      'MARKS_READ_AS_WALLS',
      `...#${A('#')}`,
    ],
  };
  for (const [name, [file, code, mended]] of Object.entries(cases)) {
    t.equal((await read(file)).warned[0], code, name);
    t.equal(firstRow((await followed(file))[0]), mended, name);
  }
});

t.test('a picture with one sensible reading is not doubted', async (t) => {
  for (const row of [`#${B}${B}#`, `${A('#')}${B}${A('#')}`, `#${A('g')}#`])
    t.same((await read(stripes(row))).warned, [], row);
});

t.test("a suggestion keeps the caller's own options", async (t) => {
  const file = png('r..#/##.#/...g', COLOURS);
  const [mended] = await followed(file, 'cellSize=2&terrain=mud:c8c8c8:3.0');
  t.has(mended, { picture: '...#/##.#/...m', frame: { cellSize: 2 } });
});

t.test('a refusal is cured at the first try, however many faults the file has', async (t) => {
  const cases = {
    'several unknown symbols': ['S..#\n.#.G\n', '...#/.#..'],
    'a ragged drawing with an unknown symbol': ['S..#\n.#\n....\n', /^\.\.\.#\/\.#(\.\.|##)\/\.\.\.\.$/],
  };
  for (const [name, [file, picture]] of Object.entries(cases)) t.match((await followed(file))[0], { picture }, name);
});

t.test('spaces between symbols, and an empty last column, are never passed over in silence', async (t) => {
  const spaced = '. . #\n# . .\n';
  t.same((await read(spaced)).warned, ['AMBIGUOUS_SPACES']);
  t.equal((await followed(spaced))[0].picture, '..#/#..');
  const trailing = '0,1,,\n0,0,,\n';
  t.has(await read(trailing), { picture: '.#/..', warned: ['SKIPPED_COLUMNS'] });
});

t.test("a picture's grey may be its cost", async (t) => {
  const map = await read(pgm([[0, 1, 7, 255]]), 'walkable=cost');
  t.same(
    [...map.codes].filter(Boolean).map((code) => map.terrains[code - 1].cost),
    [null, 1, 7, 255],
  );
});

t.test('a well-known file that is not read is refused by its name', async (t) => {
  const files = [
    ['[gd_scene load_steps=2 format=3]\n', /Godot/],
    ['%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!29 &1\n', /Unity/],
    ['%PDF-1.7\n', /PDF/],
    ['Dear all,\nthe map is attached to my next mail.\n', /^(?!.*walkable)/],
  ];
  for (const [file, message] of files) await refuses(t, read(file), /UNREADABLE_MAP|UNSUPPORTED/, message);
});

t.test('in a folder, a format that the first release passed over is a map only with an .options file', async (t) => {
  const [array, project] = [npy('|u1', [1, 1], Buffer.alloc(1)), ldtk({ Start: { Walls: [0, 1, 0, 0, 0, 0] } })];
  const folder = t.testdir({
    'a.npy': array,
    'a.options': '',
    'b.npy': array,
    'c.ldtk': project,
    'd.ldtk': project,
    'd.options': '',
  });
  t.same(
    (await findMaps(folder)).map(({ id }) => id),
    ['a', 'd'],
  );
});

t.test('an object that reaches a little into a passage is doubted, and can be trimmed', async (t) => {
  const boxes = '<object x="10" y="0" width="10" height="11"/><object x="22" y="11" width="1" height="2"/>';
  const map = tmx(`<objectgroup name="Collisions">${boxes}</objectgroup>`, { width: 4, height: 2 });
  t.match(await read(map), { picture: '.#../.##.' });
  const open = tmx(`<objectgroup name="Collisions">${boxes.split('/>')[0]}/></objectgroup>`);
  t.match(await read(open), { picture: '.#./.#.', warned: ['OBJECTS_CLOSE_PASSAGES'] });
  t.match(await followed(open), [{ picture: '.#./...' }]);
  t.match(await read(map, 'overhang=0.25'), { picture: '.#../..#.' }, 'a small object stays');
});

t.test('chances of an obstacle are read by a range', async (t) => {
  const chances = '0.01,0.02,0.93,0.04\n0.05,0.5,0.97,0.3\n0.11,0.12,0.13,0.14\n';
  t.match(await followed(chances), [{ picture: '..#./.##./....' }, { picture: '##.#/##.#/####' }]);
  t.match(await read('-1,3,7\n2,9,0\n', 'walkable=-1..2,9'), { picture: '.##/...' });
});

t.test('a short row is not taken for all the floor there is', async (t) => {
  const rows = [...Array(5).fill('395,-1,-1,-1,395'), '395,-1,-1,-1,395,-1'].join('\n');
  const [first] = await followed(rows);
  t.equal(first.picture.slice(0, 6), '#...##');
});

t.test('plain furniture is kept on a grained floor that is nearly as grey', async (t) => {
  const grain = (x, y) => ((7 * x + 13 * y) % 11 === 0 ? 125 : 130 + ((x + 3 * y) % 9));
  const greys = Array.from({ length: 96 }, (_, y) =>
    Array.from({ length: 96 }, (_, x) => (x < 32 ? 117 : grain(x, y))),
  );
  const [first] = await followed(pgm(greys));
  t.same([...new Set(first.picture.split('/'))], ['#'.repeat(32) + '.'.repeat(64)]);
  t.same(first.warned, []);
});

t.test('a mask does not stand in for a picture that was forgotten', async (t) => {
  await refuses(t, read({ 'map.yaml': rosYaml(), 'keepout.pgm': pgm([[254, 0]]) }), 'INVALID_REQUEST', /names none/);
});
