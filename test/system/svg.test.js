import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { misdrawn, randomWalls, SIDE } from '../support/thin-walls.js';
import { followed, png, read, refuses, svg } from '../support/uploads.js';

t.setTimeout(600_000);

const pictureOf = async (body, query = '') => (await read(svg(body), `cellSize=1&${query}`)).picture;

t.test('the world is the view box, texts and named shapes are places, and text is no wall', async (t) => {
  const body = `
    <rect id="outer-walls" x="12" y="20" width="1" height="3"/>
    <g transform="translate(10 20)">
      <text x="0.5" y="3.5" font-size="9">Front<tspan x="0" dy="1">desk</tspan></text>
      <g id="_x32_04" class="room" data-seats="8"><title>&lt;b&gt;Blue&lt;/b&gt;</title><rect x="4" width="3" height="2" fill="#eee"/></g>
      <circle id="circle12" r="1" fill="none"/><text display="none">Hidden</text>
    </g>`;
  const map = await read(svg(body, 'viewBox="10 20 8 4" width="100%"'), 'cellSize=1');
  t.match(map, {
    picture: '..#...../..#...../..#...../........',
    warned: [],
    units: 'world',
    source: { format: 'svg', rule: 'light' },
  });
  t.same(map.frame, { cellSize: 1, origin: { x: 10, y: 20 }, yaw: 0, yAxis: 'down' });
  const [desk, room, ...rest] = map.places;
  t.same([desk.name, desk.at, rest], ['Front-desk', { x: 10.5, y: 23.5 }, []]);
  t.same(
    [room.name, room.label, room.data, room.shape.points[2]],
    ['room.204', '<b>Blue</b>', { seats: '8' }, { x: 17, y: 22 }],
  );
});

t.test('a text that repeats the name of the room round it is no second place', async (t) => {
  const body = `<text x="1" y="1">Toilet</text><rect inkscape:label="Toilet" width="3" height="3" fill="#eee"/>
    <text x="6" y="1">Toilet</text>`;
  t.match((await read(svg(body), 'cellSize=1')).places, {
    length: 2,
    0: { name: 'Toilet', shape: { type: 'polygon' } },
    1: { name: 'Toilet.2', at: { x: 6, y: 1 } },
  });
});

t.test('text is in the encoding that the file declares', async (t) => {
  const file = `<?xml version="1.0" encoding="iso-8859-1"?>${svg('<circle r="1"/><text>Café</text>')}`;
  t.equal((await read(Buffer.from(file, 'latin1'), 'cellSize=1')).places[0].label, 'Café');
});

t.test('a wall closes the cells that it touches, however thin it is', async (t) => {
  const walls = randomWalls(60);
  const drawings = {
    stroke: ([x1, y1, x2, y2]) => `<path d="M${x1} ${y1}L${x2} ${y2}" stroke="navy" stroke-width="0.001"/>`,
    fill: ([x1, y1, x2, y2]) =>
      `<path d="M${x1} ${y1}L${x2} ${y2}${x1 === x2 ? 'h' : 'v'}1e-3L${x1 + 1e-3 * (x1 === x2)} ${y1 + 1e-3 * (x1 !== x2)}z"/>`,
  };
  for (const [name, draw] of Object.entries(drawings)) {
    const body = walls.map((wall, index) => `<g transform="translate(0 ${index * SIDE})">${draw(wall)}</g>`).join('');
    const rows = (await read(svg(body, `viewBox="0 0 ${SIDE} ${walls.length * SIDE}"`), 'cellSize=1')).picture.split(
      '/',
    );
    t.same(
      walls.flatMap((wall, index) => misdrawn(rows.slice(index * SIDE, (index + 1) * SIDE), wall, 0.55)),
      [],
      name,
    );
  }
});

t.test('one wall with a door, however it is written', async (t) => {
  const stubs = 'M2.5 0V1M2.5 3V4';
  const bodies = {
    'thick strokes': `<path d="${stubs}" stroke="#000"/>`,
    'a door painted over it':
      '<rect x="2" width="1" height="100%"/><rect x="1" y="1" width="3" height="2" fill="white"/>',
    'under a faint grid': `<path d="${stubs}" stroke="#000"/><path d="M0 .5H8" stroke="#fafafa" stroke-width=".9"/>`,
    CSS: `<style>/* } */ @media print { path { stroke: none } } :root { --ink: rgb(9, 9, 9) } path { fill: none; stroke: #fff }
      g > [data-kind="wall"], .x { stroke: var(--ink) !important; stroke-width: 1e-3px } path:hover { stroke: none }</style>
      <g><path data-kind="wall" style="stroke: white" d="${stubs}"/></g><path d="M5 0V4"/>`,
    symbols: `<symbol id="s" viewBox="0 0 100 100"><path d="M50 0V100" stroke="currentColor"/></symbol>
      <g color="black"><use href="#s" x="2" width="1" height="1"/><use href="#s" transform="translate(2 3)" width="1" height="1"/></g>`,
    'a clip':
      '<defs><path id="p" d="M0 0H8V1H0zM0 3H8V4H0z"/></defs><clipPath id="c"><use href="#p"/></clipPath><rect x="2.4" width=".01" height="4" clip-path="url(\'#c\')"/>',
    'an embedded picture': `<image x="2" width="1" height="4" href="data:image/png;base64,${png('#/././#', { '#': '000000', '.': 'ffffff' }).toString('base64')}"/>`,
  };
  for (const [name, body] of Object.entries(bodies))
    t.equal(await pictureOf(body), '..#...../......../......../..#.....', name);
  const illustrator = `<?xml version="1.0"?><!DOCTYPE svg [<!ENTITY st0 "stroke:#000;">]>${svg(`<path style="&st0;" d="${stubs}"/>`, 'width="8px" height="4px"')}`;
  t.equal((await read(illustrator, 'cellSize=1')).picture, '..#...../......../......../..#.....', 'entities');
});

t.test('layers, colours and paper sizes have suggestions', async (t) => {
  const layers = `<g inkscape:label="Walls" id="layer1"><rect width="8" height="1"/></g><g id="labels"><text x="1" y="2">Hall</text></g>
    <g id="furniture"><rect id="sofa" y="3" width="2" height="1"/></g><g id="old" style="display:none"><rect width="1" height="4"/></g>`;
  t.same((await read(svg(layers), 'cellSize=1')).warned, ['AMBIGUOUS_LAYERS']);
  t.match((await followed(svg(layers), 'cellSize=1'))[0], {
    picture: '########/......../......../........',
    places: { length: 1, 0: { name: 'Hall' } },
  });
  t.equal(await pictureOf(layers, 'layer=OLD&layer=layer1'), '########/#......./#......./#.......');
  await refuses(
    t,
    read(svg(layers), 'layer=roof&cellSize=1'),
    'INVALID_REQUEST',
    /"Walls", "labels", "furniture", "old"/,
  );

  const faint = svg('<path d="M2.5 0V3" stroke="silver" stroke-width=".1"/>');
  t.equal((await followed(faint, 'cellSize=1'))[0].picture, '..#...../..#...../..#...../........');

  const paper = svg('<rect width="1" height="1"/>', 'width="200mm" height="10cm" viewBox="0 0 8 4"');
  t.match(await read(paper, 'cellSize=0.025'), { width: 8, warned: ['DOUBTFUL_UNITS'] });
  t.equal((await followed(paper, 'cellSize=0.25'))[0].width, 80, 'at 1:100');
});

t.test('a suggestion keeps the walls, the doors in them and the names of the rooms', async (t) => {
  const plan = `<g id="rooms"><rect x="2" width="1" height="4"/><g id="walls"><rect width="1" height="1"/></g></g>
    <g id="doors"><path d="M1 1.5H4" stroke="white"/></g>
    <g id="labels"><rect x="7" y="3" width="1" height="1"/><text x="5" y="1">Hall</text></g>`;
  t.match(await followed(svg(plan), 'cellSize=1'), {
    length: 1,
    0: { picture: '#.#...../......../..#...../..#.....', places: [{ name: 'Hall' }] },
  });
  const storey = (id, x, fill = 'black') => `<g id="${id}"><rect x="${x}" width="1" height="4" fill="${fill}"/></g>`;
  const storeys = await followed(
    svg(storey('floor1-button', 7, 'white') + storey('floor1', 0) + storey('floor2', 1)),
    'cellSize=1',
  );
  t.same(
    storeys.map(({ picture }) => picture.slice(0, 8)),
    ['#.......', '.#......'],
    'a button is no storey',
  );
});

t.test('one suggestion cures several doubts', async (t) => {
  const unstyled = `<polygon class="background" points="0,0 8,0 8,4 0,4"/><g class="walls"><line x1="2.5" x2="2.5" y2="3"/>
    <polyline points="0.5,0 0.5,3.5 7.5,3.5 7.5,0"/></g>`;
  t.match((await followed(svg(unstyled, 'viewBox="0 0 9 4"'), 'cellSize=1'))[0], {
    picture: '#.#....#./#.#....#./#.#....#./########.',
  });
  const white = svg('<rect x="10" width="1" height="30" fill="white"/>', 'width="80mm" viewBox="0 0 80 40"');
  const [cured] = await followed(white);
  t.same([cured.source.rule, cured.warned], ['transparent', []]);
});

t.test('nothing that it names is opened or fetched', async (t) => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close());
  const folder = t.testdir({
    'black.svg': svg('<rect id="r" width="8" height="4"/>'),
    'black.css': 'rect { fill: black !important }',
  });
  writeFileSync(join(folder, 'black.png'), png('#', { '#': '000000' }));
  for (const base of [pathToFileURL(folder).href, `http://127.0.0.1:${server.address().port}`]) {
    const body = `<style>@import url(${base}/black.css);</style><rect width="1" height="1"/><rect x="2" width="6" height="4" fill="none"/>
      <image href="${base}/black.png" width="8" height="4"/><use href="${base}/black.svg#r"/>
      <rect width="8" height="4" fill="url(${base}/black.svg#r)"/><xi:include href="${base}/black.svg"/>`;
    const map = await read(`<?xml-stylesheet href="${base}/black.css"?>${svg(body)}`, 'cellSize=1');
    t.same([map.picture, map.warned], ['#......./......../......../........', ['SKIPPED_PARTS']]);
    await refuses(
      t,
      read(`<!DOCTYPE svg [<!ENTITY e SYSTEM "${base}/black.svg">]>${svg('&e;')}`),
      'UNREADABLE_MAP',
      /entity/,
    );
  }
  t.equal(requests, 0);
});

t.test('what the file says once is not multiplied by nesting or by inheritance', async (t) => {
  const walls = '<rect width="1" height="1"/>'.repeat(600);
  const picture = '#......./......../......../........';
  const inherited = `<g fill-opacity="1.${'0'.repeat(1e6)}">${walls}</g>`;
  t.has(await read(svg(inherited), 'cellSize=1'), { picture, warned: ['SKIPPED_PARTS'] });
  const nested = `${'<style>'.repeat(95)}${' '.repeat(6e6)}${'</style>'.repeat(95)}`;
  t.equal(await pictureOf(nested + walls), picture);
});

t.test('what is huge, deeply nested or refers to itself is refused', async (t) => {
  const chain = (length, link) => Array.from({ length }, (_, at) => link(`a${at}`, `#a${at + 1}`)).join('');
  const refusals = [
    ['<g id="a"><use href="#a"/></g>', 'UNREADABLE_MAP', /"a" refers to itself/],
    ['<style>circle { fill: url(#p) }</style><pattern id="p"><circle r="1"/></pattern>', 'UNREADABLE_MAP', /itself/],
    [`${'<g>'.repeat(200)}${'</g>'.repeat(200)}`, 'UNREADABLE_MAP', /nested/],
    [`${'<g>'.repeat(1e5)}${'</g>'.repeat(1e5)}`, 'UNREADABLE_MAP', /nested/],
    [chain(5000, (id, next) => `<use id="${id}" href="${next}"/>`), 'UNREADABLE_MAP', /nested/],
    [chain(12, (id, next) => `<g id="${id}">${`<use href="${next}"/>`.repeat(10)}</g>`), 'LIMIT_EXCEEDED', /refers to/],
    [
      chain(12, (id, next) => `<mask id="${id}">${`<path mask="url(${next})"/>`.repeat(10)}</mask>`),
      'LIMIT_EXCEEDED',
      /refers to/,
    ],
    ...[
      `<text id="a">${'word '.repeat(2e4)}</text>`,
      `<g id="a">${'<desc/>'.repeat(1e4)}</g>`,
      `<g id="a" data-name="${'x'.repeat(1e5)}"/>`,
    ].map((undrawn) => [undrawn + '<use href="#a"/>'.repeat(200), 'LIMIT_EXCEEDED', /refers to/]),
    [`<style>svg{--a:${'x'.repeat(1e6)}} g{fill:var(--a)}</style>${'<g/>'.repeat(50)}`, 'LIMIT_EXCEEDED', /styles/],
    [`<path d="M0 0${'h1'.repeat(1e6)}"/>`, 'LIMIT_EXCEEDED', /points/],
    [`<style>${'a{b:c;d:e}'.repeat(2e5)}</style>`, 'LIMIT_EXCEEDED', /styles/],
    [
      `<style>a ${'g '.repeat(20)}{ fill: red }</style>${'<g>'.repeat(90)}${'</g>'.repeat(90)}`,
      'LIMIT_EXCEEDED',
      /styles/,
    ],
  ];
  for (const [body, code, message] of refusals)
    await refuses(t, read(svg(body), '', { uploadBytes: 2 ** 24 }), code, message);
  await refuses(t, read(svg('', 'viewBox="0 0 1e300 1"')), 'UNREADABLE_MAP', /farther/);
  // It would take many minutes.
  const veils = svg('<circle r="9" opacity=".1" stroke="red"/>'.repeat(20_000));
  await refuses(t, read(veils, '', { writeMs: 3000 }), 'LIMIT_EXCEEDED', /over 500 ms/);
});
