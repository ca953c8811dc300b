import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { spelt } from '#src/import/scaled/dxf/captions.js';
import { recordsOf } from '#src/import/scaled/dxf/records.js';
import { misdrawn, randomWalls, SIDE } from '../support/thin-walls.js';
import { dxf, followed, read, refuses } from '../support/uploads.js';

const line = (x1, y1, x2, y2, layer = 'Walls') => `LINE 8 ${layer} 10 ${x1} 20 ${y1} 11 ${x2} 21 ${y2}`;
const room = (side, layer = 'A-WALL') =>
  `LWPOLYLINE 8 ${layer} 70 1 10 0 20 0 10 ${side} 20 0 10 ${side} 20 ${side} 10 0 20 ${side}`;

/** Rows from y = 0, of the square from 0,0 to 6,6. */
const pictureOf = async (entities, settings) =>
  (await read(dxf(entities, settings), 'cellSize=1&crop=0,0,6,6')).picture;

t.test('the world is the drawing, in metres, and texts are places', async (t) => {
  const texts = [
    'TEXT 8 Names 10 0 20 0 11 1500 21 2500 72 1 1 Caf\\U+00E9~%%d',
    'MTEXT 8 Names 10 3500 20 1500 3 {\\fArial|b1;Room 1 \\P204} 101 Embedded 1 junk',
    'TEXT 8 Names 67 1 1 Title',
  ];
  const file = dxf([room(5000), line(2500, 0, 2500, 1900), line(0, 9e5, 1, 9e5, 'Notes'), ...texts], { units: 4 });
  const map = await read(file, 'cellSize=1');
  t.match(map, { picture: '#####/#.#.#/#...#/#...#/#####', units: 'world', warned: [], source: { format: 'dxf' } });
  t.same(map.frame, { cellSize: 1, origin: { x: 0, y: 0 }, yaw: 0, yAxis: 'up' });
  t.match(map.places, [
    { name: 'Caf-', label: 'Café °', at: { x: 1.5, y: 2.5 }, data: { layer: 'Names' } },
    { name: 'Room-204', at: { x: 3.5, y: 1.5 } },
  ]);
  t.equal(map.places.length, 2);
  const saved = Buffer.from(
    file
      .replace('\\U+00E9', 'é')
      .replace(/^(\d)\n/gm, '  $1\n')
      .replaceAll('\n', '\r\n'),
    'latin1',
  );
  t.match(
    await read(saved, 'cellSize=1'),
    { picture: map.picture, places: [{ label: 'Café °' }] },
    'as Windows saves it',
  );
});

t.test('without cellSize, a round one gives about 2,000 cells', async (t) => {
  t.match(await read(dxf([line(-3, 7, 40, 7.1), line(0, 7.2, 1, 7.2)])), {
    width: 2150,
    frame: { cellSize: 0.02, origin: { x: -3, y: 7 } },
  });
});

t.test('a wall closes the cells that it touches, and no others', async (t) => {
  const faults = [];
  for (const wall of randomWalls(30)) {
    const { picture } = await read(dxf([line(...wall)]), `cellSize=1&crop=0,0,${SIDE},${SIDE}`);
    faults.push(...misdrawn(picture.split('/'), wall, 0.01));
  }
  t.same(faults, []);
});

t.test('one arc, however it is written', async (t) => {
  const [center, bulge] = ['10 0.5 20 0.5', Math.tan(Math.PI / 8)];
  const arcs = {
    arc: [`ARC 8 wall ${center} 40 4 50 0 51 90`],
    mirrored: ['ARC 8 wall 10 -0.5 20 0.5 40 4 50 90 51 180 230 -1'],
    ellipse: [`ELLIPSE 8 wall ${center} 11 0 21 4 40 1 41 ${1.5 * Math.PI} 42 0`],
    bulge: [`LWPOLYLINE 8 wall 10 4.5 20 0.5 42 ${bulge} 10 0.5 20 4.5`],
    'old polyline': ['POLYLINE 8 wall', `VERTEX 10 0.5 20 4.5 42 ${-bulge}`, 'VERTEX 10 4.5 20 0.5', 'SEQEND'],
    spline: [
      `SPLINE 8 wall 71 2 ${'40 0 '.repeat(3)} ${'40 1 '.repeat(3)} 41 1 41 ${Math.SQRT1_2} 41 1 10 4.5 20 0.5 10 4.5 20 4.5 10 0.5 20 4.5`,
    ],
    hatch: [`HATCH 8 wall 92 1 93 1 72 2 ${center} 40 4 50 270 51 360 73 0 75 0`],
  };
  for (const [name, entities] of Object.entries(arcs)) {
    t.equal(await pictureOf(entities), '....#./....#./...##./..##../###.../......', name);
  }
});

t.test('wide and double lines', async (t) => {
  const wide = 'LWPOLYLINE 8 wall 43 4 10 0.5 20 2.5 10 4.5 20 2.5';
  t.equal(await pictureOf([wide]), '#####./#...#./#####./#...#./#####./......');
  const vertex = (x) => `11 ${x} 21 2.5 13 0 23 1 74 2 41 1 41 0 74 2 41 -1 41 0`;
  t.equal(await pictureOf([`MLINE 8 wall ${vertex(0.5)} ${vertex(3.5)}`]), '....../####../....../####../....../......');
});

t.test('blocks are moved, turned, scaled and repeated', async (t) => {
  const blocks = {
    'stub 10 1 20 1': [line(1, 1, 2, 1, '0')],
    pair: ['INSERT 8 wall 2 STUB 41 2 50 90 71 2 45 -3', line(0, 0, 5, 0, 'Notes')],
  };
  t.equal(
    await pictureOf(['INSERT 8 Plan 2 pair 10 1.5 20 0.5'], { blocks }),
    '.#..#./.#..#./.#..#./....../....../......',
  );
  t.match((await read(dxf([room(5), 'INSERT 8 A-WALL 2 elsewhere', '3DSOLID 8 A-WALL']), 'cellSize=1')).warnings, [
    { code: 'SKIPPED_PARTS', message: /block elsewhere.*3DSOLID/ },
  ]);
});

t.test('layers and units that look wrong have suggestions', async (t) => {
  const french = dxf([room(5, 'Cotes'), room(3, 'Murs')]);
  await refuses(t, read(french), 'UNREADABLE_MAP', /"Cotes", "Murs"/);
  await refuses(t, read(french, 'layer=Mur'), 'INVALID_REQUEST', /"Cotes", "Murs"/);
  t.equal((await followed(french, 'cellSize=1'))[0].picture, '###/#.#/###');

  const unnamed = dxf([room(3, '0'), line(0, 1.5, 3, 1.5, 'New'), room(2, 'Tables')]);
  t.equal((await followed(unnamed, 'cellSize=0.6'))[1].picture, '#####/#...#/#####/#...#/#####', 'all but furniture');
  const tiny = dxf([room(3, 'Murs')], { units: 4 });
  t.match((await followed(tiny, 'cellSize=1'))[0], { picture: '###/#.#/###', warned: { length: 0 } }, 'and the units');

  const inches = dxf([room(500), room(600, 'S-STEM-WALL'), line(0, 250, 500, 250, 'A-GLAZ')], { units: 4 });
  const { warned, warnings } = await read(inches, 'cellSize=0.1');
  t.same(warned, ['AMBIGUOUS_LAYERS', 'DOUBTFUL_UNITS']);
  t.equal(warnings[0].suggestions[0].options, 'cellSize=0.1&layer=A-WALL&layer=A-GLAZ&metersPerUnit=0.0254');
});

t.test('an endless type is cut short, and endless spaces are one', async (t) => {
  const [{ type }] = recordsOf(Buffer.from(`0\n${'X'.repeat(1000)}\n`), STANDARD_LIMITS);
  t.equal(type.length, 255);
  t.equal(spelt(`Room^J${' '.repeat(2e7)}204`), 'Room 204');
});

t.test('what is damaged, endless or huge is refused', async (t) => {
  const nested = (depth, copies) =>
    dxf(['INSERT 8 wall 2 b0'], {
      blocks: Object.fromEntries(
        Array.from({ length: depth }, (_, at) => [`b${at}`, [room(1), ...Array(copies).fill(`INSERT 2 b${at + 1}`)]]),
      ),
    });
  await refuses(
    t,
    read(dxf(['INSERT 2 a'], { blocks: { a: ['INSERT 2 b'], b: ['INSERT 2 a'] } })),
    'UNREADABLE_MAP',
    /itself/,
  );
  await refuses(t, read(nested(40, 1)), 'UNREADABLE_MAP', /nested/);
  await refuses(t, read(nested(12, 10)), 'LIMIT_EXCEEDED', /blocks/);
  await refuses(t, read(dxf(['INSERT 2 a 70 1e9 71 1e9'], { blocks: { a: [room(1)] } })), 'LIMIT_EXCEEDED', /blocks/);
  await refuses(t, read(dxf([room(5)]), 'cellSize=1e-6', { uploadBytes: 1000, cells: 10 }), 'LIMIT_EXCEEDED', /cells/);
  await refuses(t, read(dxf(Array(50).fill(room(5))), 'cellSize=1', { cells: 100 }), 'LIMIT_EXCEEDED', /cross/);
  await refuses(t, read(dxf([room(5)]).slice(0, -20)), 'UNREADABLE_MAP', /cut off/);
  await refuses(t, read(dxf([line(0, 'north', 1, 1)])), 'UNREADABLE_MAP', /line 22.*"north"/);
});
