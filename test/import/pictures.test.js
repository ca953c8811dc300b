import { crc32, deflateSync } from 'node:zlib';
import sharp from 'sharp';
import t from 'tap';
import { bmp, pgm, png, pngChunk, read, refuses, rosYaml } from '../support/uploads.js';

const WHITE_BLACK = { '.': 'ffffff', '#': '000000' };
const binary = (header, hex) => Buffer.concat([Buffer.from(header), Buffer.from(hex, 'hex')]);

t.test('every format and depth gives the same map', async (t) => {
  const source = () => sharp(png('..#/...', WHITE_BLACK)).removeAlpha();
  const files = [
    ['png', await source().png({ palette: true, colours: 2 }).toBuffer()],
    ['png', await source().toColourspace('grey16').png().toBuffer()],
    ['png', await source().toColourspace('rgb16').png().toBuffer()],
    ['jpeg', await source().jpeg().toBuffer()],
    ['jpeg', await source().toColourspace('cmyk').jpeg().toBuffer()],
    ['gif', await source().gif().toBuffer()],
    ['webp', await source().webp().toBuffer()],
    ['tiff', await source().tiff({ compression: 'lzw' }).toBuffer()],
    ['tiff', await source().toColourspace('b-w').tiff({ compression: 'ccittfax4', bitdepth: 1 }).toBuffer()],
    ['tiff', await source().toColourspace('rgb16').tiff({ compression: 'none', bigtiff: true }).toBuffer()],
    ['bmp', bmp('..#/...')],
    ['netpbm', 'P1\n# a comment\n3 2\n001\n000'],
    ['netpbm', '\ufeffP2\r\n3 # wide\r\n2\r\n15\r\n15 8 7\r\n15 15 15\r\n'],
    ['netpbm', 'P3 3 2 1  1 1 1  1 1 1  0 0 0  1 1 1  1 1 1  1 1 1'],
    ['netpbm', binary('P5\r\n3 2\r\n255\r\n', 'ffff00ffffff')],
    ['bmp', bmp('..#/...').fill(0, 2, 6)],
    ['netpbm', binary('P4 3 2\n', '2000')],
    ['netpbm', binary('P5 3 2 1000\n', '03e8020001f003e803e803e8')],
    ['netpbm', binary('P6 3 2 65535\n', `${'ff'.repeat(12)}${'00ff'.repeat(3)}${'ff'.repeat(18)}`)],
  ];
  for (const [index, [format, file]] of files.entries()) {
    t.has(await read(file), { picture: '..#/...', source: { format, rule: 'light' } }, `${index}: ${format}`);
  }
});

t.test('a colour profile does not move pure blue, and EXIF rotation is applied', async (t) => {
  const { icc } = await sharp(await sharp(png('.')).withIccProfile('p3').png().toBuffer()).metadata();
  const plain = png('..#');
  const profile = pngChunk('iCCP', Buffer.concat([Buffer.from('p3\0\0'), deflateSync(icc)]));
  const tagged = Buffer.concat([plain.subarray(0, 33), profile, plain.subarray(33)]);
  t.equal((await read(tagged, 'walkable=0000ff&terrain=red:ff0000:2')).picture, '..r');
  const offBlue = png('.o', { '.': '0000ff', o: '4080c0' });
  const offTagged = Buffer.concat([offBlue.subarray(0, 33), profile, offBlue.subarray(33)]);
  t.equal((await read(offTagged, 'walkable=4080c0')).picture, '#.');
  const turned = await sharp(png('..#/...')).withMetadata({ orientation: 6 }).png().toBuffer();
  t.equal((await read(turned)).picture, '../../.#');
});

t.test('each rule', async (t) => {
  const file = png('bwgdtc', { b: '0000ff', w: 'ffffff', g: '808080', d: '7f7f7f', t: '0000ff7f', c: '00000000' });
  const expected = {
    'walkable=blue': '.#####',
    'walkable=light': '#..#..',
    'walkable=LIGHT&threshold=127': '#.....',
    'walkable=dark': '.##.##',
    'walkable=opaque': '....##',
    'walkable=transparent': '####..',
    'walkable=808080,%23FFFFFF': '#..###',
    'walkable=808080&tolerance=1': '##..##',
    'preset=unity': '.#####',
    'preset=unity&walkable=dark': '.##.##',
  };
  for (const [query, picture] of Object.entries(expected)) t.equal((await read(file, query)).picture, picture, query);
});

t.test('auto says which way it read a picture, and warns where there is another', async (t) => {
  const colours = { ...WHITE_BLACK, b: '0000ff', n: '0000fe', c: '00000000' };
  const cases = [
    ['bb#', 'blue', []],
    ['bb.', 'blue', ['AMBIGUOUS_COLORS']],
    ['bbn', 'blue', ['NEAR_MISS_COLORS']],
    ['..c', 'opaque', []],
    ['cc#', 'light', ['AMBIGUOUS_COLORS']],
    ['...', 'light', ['NO_WALLS']],
    ['.#.#.', 'light', ['FRAGMENTED']],
    [`${'#'.repeat(99)}b`, 'blue', []],
    [`b${'.'.repeat(100)}`, 'light', []],
  ];
  for (const [picture, rule, warned] of cases) {
    const map = await read(png(picture, colours));
    t.same([map.source.rule, map.warned], [rule, warned], picture.slice(0, 9));
  }
  const missed = await read(png('bb/bn', colours));
  t.match(missed.warnings, [{ message: /0000fe, at 1,1 /, suggestions: [{ options: /tolerance=1$/ }] }]);
  t.equal(missed.picture, '../.#');
});

t.test('terrains come before the rule, and their pixels do not sway auto', async (t) => {
  const file = png('.bgh#', { ...WHITE_BLACK, b: '0000ff', g: '808080', h: '8a8a8a' });
  const map = await read(
    file,
    'terrain=water:0000ff:blocked&terrain=road:808080:0.5&terrain=hill:909090:2&tolerance=12',
  );
  t.equal(map.picture, '.wrh#');
  t.same(map.terrains.slice(2), [
    { name: 'water', cost: null },
    { name: 'road', cost: 0.5 },
    { name: 'hill', cost: 2 },
  ]);
});

t.test('only a lossy file gets a tolerance unasked', async (t) => {
  const source = () => sharp(png('..', { '.': '0808f0' })).removeAlpha();
  for (const lossy of [source().jpeg(), source().webp(), source().tiff({ compression: 'jpeg' })]) {
    t.equal((await read(await lossy.toBuffer())).picture, '..');
  }
  for (const exact of [source().png(), source().webp({ lossless: true }), source().tiff({ compression: 'lzw' })]) {
    await refuses(t, read(await exact.toBuffer()), 'NO_WALKABLE_CELLS', /0808f0 \(100%\)/);
  }
});

t.test('shrinking keeps the worst terrain, and starts at the origin', async (t) => {
  const colours = { ...WHITE_BLACK, m: '804000', r: '00ff00', w: '00ffff' };
  const query = 'terrain=mud:804000:3&terrain=road:00ff00:0.5&terrain=water:00ffff:blocked&pixelsPerCell=2';
  t.equal((await read(png('r.rrm.mww#./..rr.......', colours), query)).picture, '.rmw#.');
  t.equal((await read(png('././#', colours), 'pixelsPerCell=2')).picture, './#');
  t.equal((await read(png('#/./.', colours), 'pixelsPerCell=2&yAxis=up')).picture, './#');
  t.has(await read(png('.'.repeat(8)), 'pixelsPerCell=2', { side: 4 }), { width: 4 });
});

t.test('minWallPixels keeps exactly the blocked pixels that lie in a blocked square of that side', async (t) => {
  const [width, height] = [23, 17];
  const range = (length) => [...Array(length).keys()];
  const rows = range(height).map((y) => range(width).map((x) => (crc32(`${x * y},${x}`) % 11 === 0 ? '.' : '#')));
  for (const side of [1, 2, 3, 4, 18]) {
    const anyOffset = (test) => range(side).some((dy) => range(side).some((dx) => test(dx, dy)));
    const isSquare = (x, y) => !anyOffset((dx, dy) => rows[y + dy]?.[x + dx] !== '#');
    const kept = (x, y) => (anyOffset((dx, dy) => isSquare(x - dx, y - dy)) ? '#' : '.');
    const map = await read(png(rows.map((row) => row.join('')).join('/'), WHITE_BLACK), `minWallPixels=${side}`);
    t.equal(map.picture, rows.map((row, y) => row.map((_, x) => kept(x, y)).join('')).join('/'), `side ${side}`);
  }
});

t.test('minWallPixels counts every blocked terrain, comes before shrinking, and is offered as a cure', async (t) => {
  const file = png('f#.f.m.#/f#.f.m.#', { ...WHITE_BLACK, f: 'b4b4b4', m: '804000' });
  const query = 'terrain=furniture:b4b4b4:blocked&terrain=mud:804000:3&minWallPixels=2';
  t.equal((await read(file, query)).picture, 'f#...m../f#...m..');
  t.equal((await read(file, `${query}&pixelsPerCell=2`)).picture, '#.m.');
  const wide = '.'.repeat(12);
  const doors = png(Array(24).fill(`####${wide}#${wide}#${wide}####`).join('/'), WHITE_BLACK);
  t.match((await read(doors)).warnings, [{ code: 'FRAGMENTED', suggestions: [{ options: 'minWallPixels=2' }] }]);
  t.match((await read('.#.#.\n.#.#.')).warnings, [{ code: 'FRAGMENTED', message: /`moves`\.$/ }]);
});

t.test('auto warns of grey areas that it took for floor beside white', async (t) => {
  const colours = { ...WHITE_BLACK, g: 'b4b4b4', p: 'e0e0e0', t: 'e0b080', u: 'cdcdcd', f: 'fefefe' };
  const stripes = (row) => png(Array(8).fill(row).join('/'), colours);
  const furnished = stripes('#.........ggggg');
  for (const file of [furnished, await sharp(furnished).jpeg().toBuffer()]) {
    t.match((await read(file)).warnings, [
      { code: 'GREY_READ_AS_FLOOR', suggestions: [{ options: /threshold=2[12]\d/ }] },
    ]);
  }
  t.match((await read(stripes('#ffuuuuuuuuuuuu'))).warnings, [{ code: 'GREY_READ_AS_FLOOR', message: /ROS.*YAML/ }]);

  for (const query of ['threshold=218', 'walkable=light', 'terrain=rug:b4b4b4:2', 'terrain=open:b4b4b4:1']) {
    t.same((await read(furnished, query)).warned, [], query);
  }
  const blurred = sharp(stripes('####..........')).resize(56).blur(3);
  const harmless = {
    'a grey floor': stripes('#..gggggggggggg'),
    'a pale floor': stripes('#.........ppppp'),
    'a coloured room': stripes('#.........ttttt'),
    'antialiased edges': stripes('#g....g#g....g#'),
    'a blurred edge': await blurred.png().toBuffer(),
    'a speck': stripes(`#gggg${'.'.repeat(200)}`),
  };
  for (const [name, file] of Object.entries(harmless)) t.same((await read(file)).warned, [], name);
});

t.test('only the first frame of an animation is read, with a warning', async (t) => {
  const frames = [png('.#', WHITE_BLACK), png('#.', WHITE_BLACK)];
  const file = await sharp(frames, { join: { animated: true } })
    .gif()
    .toBuffer();
  t.has(await read(file), { picture: '.#', warned: ['FIRST_FRAME_ONLY'] });
});

t.test('a damaged picture is refused, never padded', async (t) => {
  const noise = Array.from({ length: 40 }, (_, y) =>
    Array.from({ length: 40 }, (_, x) => '.#'[((x * y) % 7) & 1]).join(''),
  );
  const whole = png(noise.join('/'));
  const files = [
    whole,
    bmp(noise.join('/')),
    pgm([[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]]),
    binary('P5 9 9 255\n', 'ff'.repeat(81)),
  ];
  for (const format of ['jpeg', 'gif', 'webp', 'tiff']) files.push(await sharp(whole).toFormat(format).toBuffer());
  for (const file of files)
    await refuses(t, read(file.slice(0, Math.floor(file.length * 0.8))), 'UNREADABLE_MAP', /cut off/);
  const sentWithD = whole.filter((byte) => byte !== 10 && byte !== 13);
  await refuses(t, read(sentWithD), 'UNREADABLE_MAP', /--data-binary/);
  await refuses(t, read(sentWithD.subarray(0, 5)), 'UNREADABLE_MAP', /--data-binary/);
});

t.test('a plain Netpbm file must have exactly its samples', async (t) => {
  const faults = {
    'P1 3 2 0 0 1   0 0   ': /6 samples, and it has 5/,
    'P2 2 1 255 255 0 255 0': /2 samples, and it has 4/,
    'P2 2 1 15 255 0': /sample 1 is not a number from 0 to 15/,
    'P2 2 1 255 255 x 0': /sample 2/,
  };
  for (const [file, message] of Object.entries(faults)) await refuses(t, read(file), 'UNREADABLE_MAP', message);
});

t.test('a harmless flaw in a header is let pass, but not a picture hidden inside a BMP', async (t) => {
  const jpeg = await sharp(png('..#/...', WHITE_BLACK)).jpeg().toBuffer();
  const frame = jpeg.indexOf('ffc0', 0, 'hex');
  const padded = Buffer.concat([jpeg.subarray(0, frame), Buffer.alloc(2), jpeg.subarray(frame)]);
  t.has(await read(padded), { picture: '..#/...', warned: ['FLAWED_PICTURE'] });
  const wrapper = Buffer.concat([bmp('.').subarray(0, 54).fill(5, 30, 31), png('.', undefined, 20_000)]);
  await refuses(t, read(wrapper), 'UNREADABLE_MAP', /wraps a PNG/);
});

t.test('a picture past the limits is refused by its header', async (t) => {
  for (const side of [12_000, 100_000]) {
    for (const file of [
      png('.', undefined, side),
      bmp('.', side),
      `P5 ${side} ${side} 255\n\0`,
      `P1\n#\n${side}\n${side}\n0`,
    ]) {
      await refuses(t, read(file), 'LIMIT_EXCEEDED', /PATHBAKE_MAX_CELLS/);
    }
  }
  await refuses(t, read(png('.....'), '', { side: 4 }), 'LIMIT_EXCEEDED', /PATHBAKE_MAX_SIDE/);
});

t.test('an option that the picture or its rule cannot use is refused', async (t) => {
  const faults = {
    'layer=walls': /layer does not apply to a picture/,
    'walkable=green': /RRGGBB/,
    'terrain=mud:~:3': /RRGGBB/,
    'walkable=blue&threshold=9': /threshold applies to/,
    'walkable=light&tolerance=9': /tolerance applies to/,
  };
  for (const [query, message] of Object.entries(faults))
    await refuses(t, read(png('.#'), query), 'INVALID_REQUEST', message);
});

t.test('ROS', async (t) => {
  const ros = (keys, rows, query) => read({ 'b.pgm': pgm(rows), 'a.yaml': rosYaml(keys) }, query);

  t.test('trinary: the frame, and row 0 at the bottom', async (t) => {
    const map = await ros({ image: '/etc/passwd', origin: '[-1.5, 2., 0.5]' }, [
      [0, 205, 89],
      [254, 206, 90],
    ]);
    t.has(map, { picture: '..u/#u#', moves: 8, units: 'world', source: { format: 'ros', rule: 'trinary' } });
    t.same(map.frame, { cellSize: 0.05, origin: { x: -1.5, y: 2 }, yaw: 0.5, yAxis: 'up' });
    t.same([map.terrains[2], map.warned], [{ name: 'unknown', cost: null }, []]);
  });

  t.test('negate, thresholds that are met exactly, and transparency', async (t) => {
    for (const negate of [1, true, 'True', 'yes']) t.equal((await ros({ negate }, [[0, 255]])).picture, '.#');
    t.equal((await ros({ free_thresh: '0.', occupied_thresh: 1 }, [[255, 254, 1, 0]])).picture, '.uu#');
    t.equal((await read({ y: rosYaml(), p: png('.t', { '.': 'ffffff', t: 'fffffffe' }) })).picture, '.u');
  });

  t.test('scale and raw grade the cells', async (t) => {
    const scale = await ros({ mode: 'Scale', free_thresh: 0.2, occupied_thresh: 0.6 }, [[255, 153, 0]]);
    t.same([scale.picture, scale.terrains[3]], ['.g#', { name: 'grade-50', cost: 3 }]);
    const raw = await ros({ mode: 'RAW', free_thresh: undefined }, [[0, 25, 100, 101]]);
    t.same([raw.picture, raw.terrains[3]], ['.g#u', { name: 'grade-25', cost: 2 }]);
  });

  t.test('grey 205 follows the file, with a warning', async (t) => {
    t.has(await ros({ free_thresh: 0.25 }, [[205, 0]]), { picture: '.#', warned: ['UNKNOWN_READ_AS_FREE'] });
  });

  t.test('shrinking keeps metres', async (t) => {
    const map = await ros({}, [[0], [255], [255], [255]], 'pixelsPerCell=3');
    t.has(map, { picture: './#', frame: { cellSize: 0.15, origin: { x: -1.5, y: 2 } } });
  });

  t.test('YAML as people and other tools write it', async (t) => {
    const plain = rosYaml();
    const files = [
      `%YAML:1.0\n---\n${plain}`,
      `\ufeff# saved\r\n${plain.replaceAll('\n', '\r\n')}`,
      plain.replaceAll('\n', '\r'),
      plain.replace('[-1.5, 2, 0.]', '\n- -1.5\n- "2"\n- 0').replace('0.05', '5e-2').replace('negate: 0', 'mode:'),
      `{${plain.trim().replaceAll('\n', ', ')}}`,
      JSON.stringify({ resolution: 0.05, origin: [-1.5, 2, 0], occupied_thresh: 0.65, free_thresh: 0.196 }),
    ];
    for (const yaml of files) {
      t.has(await read({ yaml, image: pgm([[255, 0]]) }), {
        picture: '.#',
        frame: { cellSize: 0.05, origin: { x: -1.5, y: 2 } },
      });
    }
  });

  t.test('faults are named', async (t) => {
    await refuses(t, read(rosYaml()), 'UNREADABLE_MAP', /curl -F yaml=@map.yaml -F image=@map.pgm/);
    await refuses(t, read(rosYaml().replaceAll('\n', '')), 'UNREADABLE_MAP', /--data-binary/);
    const faults = [
      [{ resolution: undefined }, /has no resolution/],
      [{ resolution: '0,05' }, /resolution as "0,05"/],
      [{ origin: '[0, 0, -nan]' }, /origin as "\[0, 0, -nan\]"/],
      [{ origin: '[0, 0' }, /line \d/],
      [{ mode: 'binary' }, /trinary, scale, raw/],
      [{ negate: 2 }, /negate/],
      [{ free_thresh: 0.7 }, /free_thresh/],
      [{ occupied_thresh: 65 }, /occupied_thresh/],
    ];
    for (const [keys, message] of faults) await refuses(t, ros(keys, [[255]]), 'UNREADABLE_MAP', message);
    await refuses(t, ros({}, [[255]], 'walkable=dark'), 'INVALID_REQUEST', /does not apply to a ROS map/);
    await refuses(t, ros({}, [[255]], 'grid=hex-odd-r'), 'INVALID_REQUEST', /its grid is square/);
  });

  t.test('YAML that would unpack to far more than it weighs is refused', async (t) => {
    const laughs = { a0: '&a0 [x, x]' };
    for (let level = 1; level < 40; level++) laughs[`a${level}`] = `&a${level} [*a${level - 1}, *a${level - 1}]`;
    await refuses(t, ros(laughs, [[255]]), 'UNREADABLE_MAP', /alias/);
    await refuses(t, ros({ deep: '['.repeat(30_000) }, [[255]]), 'UNREADABLE_MAP', /YAML/);
    await refuses(t, ros({ long: 'x'.repeat(70_000) }, [[255]]), 'LIMIT_EXCEEDED', /65536/);
  });
});
