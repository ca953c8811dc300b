import { deflateSync, gzipSync } from 'node:zlib';
import t from 'tap';
import { Lattice } from '#src/grid/lattice.js';
import { followed, png, read, refuses, tmx, zstd } from '../support/uploads.js';

const FLIPPED = 0xf0000000;
const bytesOf = (ids) => Buffer.from(Uint32Array.from(ids).buffer);
const layer = (name, csv) => `<layer name="${name}"><data encoding="csv">${csv}</data></layer>`;
const packed = (bytes, compression) =>
  `<layer name="walls"><data encoding="base64" compression="${compression}">\n ${bytes.toString('base64')}\n</data></layer>`;
const property = (name, value) => `<properties><property name="${name}" value="${value}"/></properties>`;
const chunk = (x, y, csv, size = 2) => `<chunk x="${x}" y="${y}" width="${size}" height="${size}">${csv}</chunk>`;
const objects = (body, attributes = '') => `<objectgroup name="Collision" ${attributes}>${body}</objectgroup>`;
const json = (fields) => JSON.stringify({ width: 3, height: 2, tilewidth: 10, tileheight: 10, ...fields });

/** Id 1 is plain, 2 collides, 3 costs 3, 4 has a shape, 5 is water and 6 costs 0.5. */
const TILES = `
  <tile id="0">${property('collides', false)}</tile>
  <tile id="1">${property('Collides', true)}</tile>
  <tile id="2">${property('cost', 3)}</tile>
  <tile id="3"><objectgroup><object x="1" y="1" width="2" height="2"/></objectgroup></tile>
  <tile id="4">${property('water', true)}</tile>
  <tile id="5">${property('cost', 0.5)}</tile>`;
const TILESET = `<tileset firstgid="1" name="t" tilewidth="10" tileheight="10">${TILES}</tileset>`;

t.test('every layer encoding gives the same map', async (t) => {
  const ids = [0, 0, FLIPPED + 7, 0, 0, 0];
  const bytes = bytesOf(ids);
  const base64 = { name: 'Walls', type: 'tilelayer', encoding: 'base64' };
  const files = [
    tmx(layer('WALLS', `\n0,0,${ids[2]},\n0,0,0\n`)),
    tmx(`<layer name="walls"><data><tile/><tile gid="0"/><tile gid="${ids[2]}"/><tile/><tile/><tile/></data></layer>`),
    tmx(packed(bytes, '')),
    tmx(packed(gzipSync(bytes), 'gzip')),
    tmx(packed(deflateSync(bytes), 'zlib')),
    tmx(packed(zstd([8, bytes.subarray(8)]), 'zstd')),
    `\n${tmx(`<group name="a"><group name="b">${layer('collisions', ids)}</group></group>`)}`,
    json({ layers: [{ name: 'collision', type: 'tilelayer', visible: false, data: ids }] }),
    json({
      layers: [
        { type: 'group', layers: [{ ...base64, compression: 'zlib', data: deflateSync(bytes).toString('base64') }] },
      ],
    }),
  ];
  for (const file of files)
    t.has(await read(file), { picture: '..#/...', source: { format: 'tiled', rule: 'layer' }, units: 'cells' });
});

t.test('a layer that marks the way is offered as floor, with the tiles under it', async (t) => {
  const file = tmx(layer('Level', '1,2,1,1,3,1') + layer('Waypoints', `0,9,0,0,${FLIPPED + 9},0`));
  t.has((await followed(file))[0], { picture: '#.#/#.#' });
});

t.test('what blocks: the first rule that applies', async (t) => {
  const ground = layer('ground', '1,2,3,4,5,1');
  const trees = layer('trees', '0,0,0,0,0,1');
  const cases = [
    [ground, '', '.#c/#..', 'property'],
    [ground + layer('walls', '1,0,0,0,0,0'), '', '#.c/...', 'layer'],
    [`${ground}<group name="walls">${trees}</group>`, '', '.#c/#..', 'property'],
    [`${ground}<group name="walls">${trees}</group>`, 'layer=walls', '..c/..#', 'layer'],
    [ground + trees + layer('walls', '1,0,0,0,0,0'), 'layer=Trees', '..c/..#', 'layer'],
    [ground + trees + layer('walls', '1,0,0,0,0,0'), 'layer=trees&layer=walls', '#.c/..#', 'layer'],
    [ground, 'property=water', '..c/.#.', 'property'],
    [layer('a', '1,2,3,0,1,1') + layer('b', '0,0,0,0,5,2'), 'walkable=1,2,3', '..c/##.', 'tiles'],
    [layer('a', '1,2,0,0,0,0'), 'walkable=0,1', '.#./...', 'tiles'],
    [ground, 'terrain=river:5,2:blocked', '.rc/#r.', 'property'],
    [
      `${ground}<layer name="a">${property('solid', true)}<data encoding="csv">1,0,0,0,0,0</data></layer>`,
      '',
      '##c/#..',
      'property',
    ],
    [
      `${ground}<objectgroup><object x="15" y="15">${property('solid', 1)}</object><object gid="2" x="0" y="10"/><object x="25" y="15"/></objectgroup>`,
      '',
      '##c/##.',
      'property',
    ],
  ];
  for (const [body, query, picture, rule] of cases)
    t.has(await read(tmx(TILESET + body), query), { picture, source: { rule } });
});

t.test('the topmost cost shows, and what blocks stays', async (t) => {
  const map = await read(tmx(TILESET + layer('low', '3,3,2,1,1,1') + layer('high', '6,1,6,0,0,0')));
  t.equal(map.picture, 'cc#/...');
  t.same(map.terrains.slice(2), [
    { name: 'cost-3', cost: 3 },
    { name: 'cost-0.5', cost: 0.5 },
  ]);
  t.same(map.terrainCells, [3, 1, 1, 1]);
});

t.test('a map that does not say what blocks is refused with what it has', async (t) => {
  const file = tmx(
    `<tileset firstgid="1"><tile id="0">${property('wet', true)}</tile></tileset>${layer('Ground', '1,1,1,1,1,1')}`,
  );
  await refuses(t, read(file), 'UNREADABLE_MAP', /"Ground".*"wet".*layer=NAME/);
  await refuses(t, read(file, 'layer=Rock'), 'INVALID_REQUEST', /"Rock".*"Ground"/);
  await refuses(t, read(file, 'property=dry'), 'INVALID_REQUEST', /"dry".*"wet"/);
  await refuses(t, read(file, 'layer=Ground&property=wet'), 'INVALID_REQUEST', /one of them/);
  await refuses(t, read(file, 'walkable=blue'), 'INVALID_REQUEST', /tile ids/);
  await refuses(t, read(file, 'layer=Ground'), 'NO_WALKABLE_CELLS', /rule was layer/);
});

t.test('tilesets in other files', async (t) => {
  const map = tmx(`<tileset firstgid="11" source="..\\art\\Set.tsx"/>${layer('a', '11,11,12,11,11,11')}`);
  const tilesets = [
    `<tileset name="t">${TILES}</tileset>`,
    JSON.stringify({ type: 'tileset', tiles: [{ id: 1, properties: [{ name: 'solid', type: 'bool', value: true }] }] }),
    JSON.stringify({ grid: { orientation: 'isometric' }, tiles: [{ id: 1, properties: { solid: true } }] }),
    JSON.stringify({ tilecount: 2, tileproperties: { 1: { collision: 'true' } } }),
    JSON.stringify({ tilecount: 2, tiles: { 1: { objectgroup: { objects: [{}] } } } }),
  ];
  for (const tileset of tilesets)
    t.equal((await read({ 'set.tsx': tileset, 'art.png': png('.'), map })).picture, '..#/...');
  await refuses(t, read(map), 'UNREADABLE_MAP', /"Set.tsx".*curl -F/);
  await refuses(t, read(map.replace('<layer', `${TILESET}<layer`)), 'UNREADABLE_MAP', /"Set.tsx"/);
  t.has(await read(map, 'walkable=11'), { picture: '..#/...', warned: ['MISSING_FILES'] });
  await refuses(t, read({ map, other: map }), 'INVALID_REQUEST', /"other"/);
});

t.test('one file does not pass for two tilesets of the same base name', async (t) => {
  const sets = '<tileset firstgid="1" source="cave/set.tsx"/><tileset firstgid="11" source="wood/set.tsx"/>';
  const map = tmx(sets + layer('a', '1,2,1,11,12,11'));
  const cave = `<tileset name="t">${TILES}</tileset>`;
  await refuses(t, read({ map, 'set.tsx': cave }), 'INVALID_REQUEST', /"cave.set.tsx" and "wood.set.tsx"/);
  t.equal((await read({ map, 'set.tsx': cave, 'wood/set.tsx': '<tileset name="w"/>' })).picture, '.#./...');
});

t.test("a tile object without a size has its tile's", async (t) => {
  const pictures =
    '<tile id="0"><image width="10" height="10"/></tile><tile id="1"><image width="20" height="20"/></tile>';
  const collection = `<tileset firstgid="1" tilewidth="20" tileheight="20">${pictures}</tileset>`;
  for (const size of ['', 'width="0" height="0"']) {
    const object = objects(`<object gid="1" x="10" y="20" ${size}/>`);
    for (const tileset of [TILESET, collection]) t.equal((await read(tmx(tileset + object))).picture, '.../.#.');
    await refuses(t, read(tmx(`<tileset firstgid="1" source="a.tsx"/>${object}`)), 'UNREADABLE_MAP', /"a.tsx"/);
  }
});

t.test('objects block the cells that they overlap', async (t) => {
  const cases = {
    '<object x="10" y="0" width="20.001" height="10"/>': '.##./..../..../....',
    '<object x="5" y="5" width="6" height="1"/>': '##../..../..../....',
    '<object x="20" y="10" width="20" height="10" rotation="90"/>': '..../.#../.#../....',
    '<object x="15" y="25"><point/></object>': '..../..../.#../....',
    '<object x="6" y="6" width="28" height="28"><ellipse/></object>': '.##./####/####/.##.',
    '<object x="10" y="10"><polygon points="0,0 20,0 0,20"/></object>': '..../.##./.#../....',
    '<object x="5" y="5"><polyline points="0,0 20,0 20,20"/></object>': '###./..#./..#./....',
    '<object x="20" y="0"><polyline points="0,0 0,20"/></object>': '.##./.##./..../....',
    '<object gid="1" x="10" y="30" width="10" height="20"/>': '..../.#../.#../....',
    '<object x="-50" y="-50" width="60" height="60"/>': '#.../..../..../....',
  };
  const size = { width: 4, height: 4 };
  for (const [object, picture] of Object.entries(cases))
    t.equal((await read(tmx(objects(object), size))).picture, picture, object);
  const moved = `<group offsetx="10">${objects('<object x="5" y="5"/>', 'offsety="10"')}</group>`;
  t.equal((await read(tmx(moved))).picture, '.../.#.');
  const centred = '<tileset firstgid="1" objectalignment="center"/>';
  t.equal(
    (await read(tmx(centred + objects('<object gid="1" x="15" y="5" width="10" height="10"/>')))).picture,
    '.#./...',
  );
  const fromJson = json({
    layers: [
      {
        name: 'walls',
        objects: [
          {
            x: 0,
            y: 0,
            polygon: [
              { x: 0, y: 0 },
              { x: 20, y: 0 },
              { x: 0, y: 10 },
            ],
          },
        ],
      },
    ],
  });
  t.equal((await read(fromJson)).picture, '##./...');
});

t.test('an object takes its shape and its tile from its template', async (t) => {
  const map = tmx(objects('<object template="parts/crate.tx" x="10" y="0"/>'));
  t.equal(
    (await read({ map, 'crate.tx': '<template><object width="20" height="10"/></template>' })).picture,
    '.##/...',
  );
  await refuses(t, read(map), 'UNREADABLE_MAP', /"crate.tx"/);
  const files = {
    map: tmx(
      '<tileset firstgid="21" source="set.tsx"/><objectgroup><object template="rock.tx" x="0" y="20"/></objectgroup>',
    ),
    'set.tsx': `<tileset name="t">${TILES}</tileset>`,
    'rock.tx':
      '<template><tileset firstgid="1" source="../set.tsx"/><object gid="2" width="10" height="10"/></template>',
  };
  t.equal((await read(files)).picture, '.../#..');
});

t.test("a template's properties say what blocks, unless an object overrides them", async (t) => {
  const crate = (x, body = '') => `<object template="crate.tx" x="${x}" y="0">${body}</object>`;
  const map = tmx(`<objectgroup>${crate(0)}${crate(20, property('solid', false))}</objectgroup>`);
  const template = `<template><object width="10" height="10">${property('solid', true)}</object></template>`;
  for (const query of ['', 'property=solid']) {
    t.has(await read({ map, 'crate.tx': template }, query), { picture: '#../...', source: { rule: 'property' } });
  }
  await refuses(t, read(tmx(`<objectgroup>${crate(0)}</objectgroup>`)), 'UNREADABLE_MAP', /"crate.tx".*curl -F/);
});

t.test('many objects share a large template without each copying it', async (t) => {
  const names = Array.from({ length: 20_000 }, (_, index) => [`p${index}`, index]);
  const properties = Object.fromEntries([...names, ['solid', true]]);
  const crate = JSON.stringify({ type: 'template', object: { ...properties, properties, width: 10, height: 10 } });
  const map = json({ layers: [{ objects: names.map(() => ({ template: 'crate.tj', x: 10, y: 0 })) }] });
  t.equal((await read({ map, 'crate.tj': crate })).picture, '.#./...');
});

t.test('an infinite map spans its chunks', async (t) => {
  const body = `${layer('walls', chunk(-2, -1, '1,0,0,0') + chunk(2, 0, '0,0,0,1'))}${layer('empty', '')}${objects('<object x="5" y="5"/>')}`;
  const file = tmx(body, { infinite: 1 });
  t.has(await read(file), { picture: '#...../..#.../.....#', source: { offset: { x: -2, y: -1 } } });
  t.has(await read(file, 'yAxis=up'), { picture: '.....#/..#.../#.....', source: { offset: { x: -2, y: 1 } } });
});

t.test('isometric maps are square grids, and staggered ones are refused', async (t) => {
  const shape = { orientation: 'isometric', tilewidth: 20 };
  t.has(await read(tmx(objects('<object x="10" y="0" width="20" height="10"/>'), shape)), {
    picture: '.##/...',
    kind: 'square',
  });
  t.equal(
    (await read(tmx(objects('<object gid="1" x="20" y="20" width="20" height="40"/>'), shape))).picture,
    '.../.#.',
  );
  await refuses(
    t,
    read(tmx(layer('walls', '0,0,0,0,0,1'), { orientation: 'staggered' })),
    'UNSUPPORTED_FORMAT',
    /"staggered"/,
  );
});

t.test('hexes keep the neighbours and the places that Tiled draws', async (t) => {
  for (const [axis, index, start, yAxis] of ['x', 'y'].flatMap((axis) =>
    ['odd', 'even'].flatMap((index) =>
      [0, -3].flatMap((start) => ['down', 'up'].map((yAxis) => [axis, index, start, yAxis])),
    ),
  )) {
    const shifted = (line) => (Math.abs(line % 2) === 1) === (index === 'odd');
    const centre = (x, y) =>
      axis === 'y'
        ? { x: 40 * x + (shifted(y) ? 40 : 20), y: 30 * y + 20 }
        : { x: 30 * x + 20, y: 40 * y + (shifted(x) ? 40 : 20) };
    const middle = centre(start + 1, start + 1);
    const tiles = Array.from({ length: 16 }, (_, at) => centre(start + (at % 4), start + (at >> 2)));
    const ring = tiles.map(({ x, y }) => Number(Math.abs(Math.hypot(x - middle.x, y - middle.y) - 38) < 3));
    const shape = {
      orientation: 'hexagonal',
      tilewidth: 40,
      tileheight: 40,
      hexsidelength: 20,
      staggeraxis: axis,
      staggerindex: index,
      infinite: 1,
    };
    const mark = objects(`<object x="${middle.x - 8}" y="${middle.y - 8}" width="16" height="16"/>`);
    const map = await read(
      tmx(layer('a', chunk(start, start, ring, 4)) + mark, shape),
      `yAxis=${yAxis}&terrain=ring:1:2`,
    );
    const lattice = new Lattice(map);
    const wall = map.codes.indexOf(2);
    const around = Array.from(lattice.offsetsAt(wall), (offset) => map.terrains[map.codes[wall + offset] - 1]?.name);
    t.same([map.terrainCells, around], [[9, 1, 6], Array(6).fill('ring')], `${axis} ${index} ${start} ${yAxis}`);
  }
});

t.test('a tile layer that is drawn elsewhere gets a warning', async (t) => {
  t.same((await read(tmx(`<group offsety="-10">${layer('walls', '1,0,0,0,0,0')}</group>`))).warned, ['LAYER_OFFSET']);
});

t.test('damage is named', async (t) => {
  const faults = [
    [tmx(layer('walls', '0,0,1,0,0')), /"walls" has 5 tiles/],
    [tmx(layer('walls', '0,0,1,0,0,0,0')), /"walls" has more/],
    [tmx(layer('walls', '0,0,x,0,0,0')), /"x" for tile 3/],
    [tmx(packed(deflateSync(Buffer.alloc(24)).subarray(0, 6), 'zlib')), /zlib data/],
    [tmx(packed(zstd([20]), 'zstd')), /zstd data/],
    [tmx(packed(Buffer.alloc(24), 'lzma')), /gzip, zlib or zstd/],
    [tmx(layer('walls', '0,0,0,0,0,0')).slice(0, -20), /XML.*line 3/],
    [tmx('', { width: 'wide' }), /width.*"wide"/],
    [json({ layers: [7] }), /not an object/],
  ];
  for (const [file, message] of faults) await refuses(t, read(file), 'UNREADABLE_MAP', message);
});

t.test('what would unpack to far more than it weighs is refused first', async (t) => {
  const zeros = Buffer.alloc(2 ** 24);
  const streams = [
    [gzipSync(zeros), 'gzip'],
    [deflateSync(zeros), 'zlib'],
    [zstd(Array(50_000).fill(2 ** 17), 0xa0), 'zstd'],
  ];
  for (const [bytes, kind] of streams)
    await refuses(t, read(tmx(packed(bytes, kind))), 'UNREADABLE_MAP', /does not unpack to its 24 bytes/);

  const tooMuch = (file, setting, limits) => refuses(t, read(file, '', limits), 'LIMIT_EXCEEDED', setting);
  await tooMuch(
    tmx(layer('walls', chunk(-1e6, 0, '0,0,0,0') + chunk(1e6, 1e6, '0,0,0,0')), { infinite: 1 }),
    /MAX_CELLS/,
  );
  await tooMuch(tmx(packed(zeros.subarray(0, 9), 'zlib').repeat(3), { width: 4000, height: 4000 }), /MAX_UPLOAD_MB/);
  await tooMuch(tmx('<a/>'.repeat(200)), /MAX_UPLOAD_MB/, { uploadBytes: 10_000 });
  await tooMuch(tmx(objects('<object width="99" height="99"/>'.repeat(99))), /MAX_CELLS/, { cells: 100 });

  await tooMuch(tmx(objects('<object><polygon points="0,0 1,0 1,1 0,1"/></object>')), /SHAPE_POINTS/, {
    shapePoints: 3,
  });
  const entities = '<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b SYSTEM "missing.txt">]>';
  await refuses(t, read(tmx(layer('&a;&b;', '')).replace('<map', `${entities}<map`)), 'UNREADABLE_MAP', /entity/i);
  await refuses(
    t,
    read(tmx('<group>'.repeat(50_000) + '</group>'.repeat(50_000))),
    'UNREADABLE_MAP',
    /nested too deeply/,
  );
  await refuses(t, read(`${'{"layers":['.repeat(50_000)}${']}'.repeat(50_000)}`), 'UNREADABLE_MAP', /32 groups/);
});

t.test('where the rules disagree, a warning offers the others', async (t) => {
  const file = tmx(TILESET + layer('ground', '1,2,1,4,1,1') + layer('Collision', '0,0,1,0,0,0'));
  t.has(await read(file), { picture: '..#/...', warned: ['AMBIGUOUS_COLLISIONS'] });
  t.has((await followed(file))[0], { picture: '.##/#..', warned: [] });
});

t.test('a trigger among objects that are named as obstacles is warned of', async (t) => {
  const box = (name, x, y) => `<object name="${name}" x="${x}" y="${y}" width="10" height="10"/>`;
  const withThird = (name) => tmx(objects(box('Obstacle', 0, 0) + box('obstacle', 10, 0) + box(name, 20, 10)));
  t.has(await read(withThird('exit')), { picture: '##./..#', warned: ['AMBIGUOUS_COLLISIONS'] });
  t.has((await followed(withThird('exit')))[0], { picture: '##./...', warned: [] });
  t.same((await read(withThird('wall'))).warned, []);
});

t.test("a class property counts, and an object's own false wins over its tile's true", async (t) => {
  const inClass = `<tileset firstgid="1" name="t" tilewidth="10" tileheight="10"><tile id="1"><properties>
    <property name="physics" type="class">${property('solid', true)}</property></properties></tile></tileset>`;
  t.equal((await read(tmx(inClass + layer('ground', '1,2,1,1,1,1')))).picture, '.#./...');
  const crates = `<objectgroup><object gid="2" x="0" y="10"/><object gid="2" x="10" y="10">${property('collides', false)}</object></objectgroup>`;
  t.equal((await read(tmx(TILESET + layer('ground', '1,1,1,1,1,1') + crates))).picture, '#../...');
});

t.test('a property for one side of a tile is named, and not used', async (t) => {
  const tiles = `<tileset firstgid="1" name="t" tilewidth="10" tileheight="10">
    <tile id="1">${property('collides', true)}</tile><tile id="2">${property('ge_collide_up', true)}</tile></tileset>`;
  const map = await read(tmx(tiles + layer('ground', '1,2,3,1,1,1')));
  t.match(map, { picture: '.#./...', warnings: [{ code: 'UNUSED_PROPERTIES', message: /ge_collide_up/ }] });
});
