import t from 'tap';
import { followed, ldtk, read, refuses, tmx } from '../support/uploads.js';

const WALLS = '<layer name="walls" width="3" height="2"><data encoding="csv">0,0,0,0,0,1</data></layer>';
const withObjects = (objects, attributes) =>
  tmx(`${WALLS}<objectgroup name="things">${objects}</objectgroup>`, attributes);
const namesOf = ({ places }) => places.map(({ name }) => name);
const corners = ({ shape }) => shape.points.flatMap(({ x, y }) => [x, y]);

t.test('named Tiled objects are places, in the frame of the map', async (t) => {
  const map = withObjects(`
    <object name="hero" type="spawn" x="5" y="15"><point/><properties>
      <property name="lives" type="int" value="3"/><property name="cry" value="1"/>
      <property name="kit" type="class"><properties><property name="lamp" type="bool" value="true"/></properties></property>
    </properties></object>
    <object name="way out!" x="10" y="0" width="20" height="10"/><object x="0" y="0"/><object name="odd" x="left"/>`);
  const [hero, exit, ...rest] = (await read(map)).places;
  const data = { lives: 3, cry: '1', kit: { lamp: true } };
  t.strictSame(hero, { name: 'spawn.hero', at: { x: 0, y: 1 }, label: 'hero', data, units: 'cells', imported: true });
  t.same(
    [exit.name, exit.label, corners(exit), rest],
    ['way-out-', 'way out!', [0.5, -0.5, 2.5, -0.5, 2.5, 0.5, 0.5, 0.5], []],
  );
  t.match((await read(map, 'cellSize=10&yAxis=up')).places[0], { at: { x: 5, y: 5 }, units: 'world' });
});

t.test('a place keeps its hex when the map is turned over', async (t) => {
  const hexes = { orientation: 'hexagonal', staggeraxis: 'y', staggerindex: 'odd', hexsidelength: 6 };
  const map = withObjects('<object name="camp" x="20" y="13"><point/></object>', hexes);
  for (const [yAxis, y] of [
    ['down', 1],
    ['up', 0],
  ]) {
    const [{ at }] = (await read(map, `yAxis=${yAxis}`)).places;
    t.ok(Math.hypot(at.x - 1, at.y - y) < 1e-9, yAxis);
  }
});

t.test('an object has the name, class and properties of its template', async (t) => {
  const properties = (pairs) =>
    `<properties>${pairs.map((pair) => `<property name="${pair[0]}" value="${pair[1]}"/>`).join('')}</properties>`;
  const { places } = await read({
    'map.tmx': withObjects(`<object template="door.tx" x="0" y="0">${properties(['bz'])}</object>`),
    'door.tx': `<template><object name="oak" class="door" width="10" height="10">${properties(['ax', 'by'])}</object></template>`,
  });
  t.match(places, [{ name: 'door.oak', data: { a: 'x', b: 'z' }, shape: { type: 'polygon' } }]);
});

t.test("repeats are numbered round the file's own names", async (t) => {
  const long = 'n'.repeat(200);
  const names = ['dock', 'dock', 'dock.2', 'dock', 'Вход', '«Bar»', long, long];
  const map = await read(withObjects(names.map((name) => `<object name="${name}"/>`).join('')));
  t.same(namesOf(map), [
    'Bar-',
    'dock',
    'dock.2',
    'dock.3',
    'dock.4',
    `${long.slice(0, 126)}.2`,
    long.slice(0, 128),
    'place',
  ]);
  t.same([map.places.at(-1).label, map.warned], ['Вход', []]);
});

t.test('what passes a limit is left out with a warning', async (t) => {
  const map = await read(
    withObjects(`
      <object name="a" width="10" height="10"><properties><property name="p" value="${'é'.repeat(2100)}"/></properties></object>
      <object name="b${' '.repeat(300)}" width="10" height="10"/><object name="c"/>`),
    '',
    { features: 2, shapePoints: 6 },
  );
  t.same(
    map.places.map((place) => Object.keys(place).slice(1, -2)),
    [['shape', 'label'], ['at']],
  );
  t.same(map.places[1].at, { x: 0, y: 0 });
  t.match(map.warnings, [{ code: 'PLACES_LEFT_OUT', message: /data.*"a".*shapes.*"b".*labels.*"b".*first 2.*"c"/ }]);
});

t.test("an LDtk level's entities are places", async (t) => {
  const project = JSON.parse(ldtk({ Cave: { Walls: [0, 0, 0, 0, 0, 1] } }));
  const fieldInstances = [
    { __identifier: 'Name', __value: 'north' },
    { __identifier: 'locked', __value: true },
  ];
  project.levels[0].layerInstances.push({
    __type: 'Entities',
    entityInstances: [
      { __identifier: 'Player', px: [8, 32], __pivot: [0.5, 1], width: 16, height: 32 },
      { __identifier: 'Exit', px: [16, 0], __pivot: [0, 0], width: 32, height: 16, fieldInstances },
      { __identifier: 'Player', px: 'nowhere' },
    ],
  });
  const [exit, player, ...rest] = (await read(JSON.stringify(project))).places;
  t.same([exit.name, exit.at, exit.data], ['Exit.north', undefined, { Name: 'north', locked: true }]);
  t.same(corners(exit), [0.5, -0.5, 2.5, -0.5, 2.5, 0.5, 0.5, 0.5]);
  t.same([player.name, player.at, rest], ['Player', { x: 0, y: 1 }, []]);
});

t.test('option geo pins a map, and tells of pins that disagree', async (t) => {
  const grid = '#....\n.....\n.....\n';
  const query = (...pins) => pins.map((pin) => `geo=${pin}`).join('&');
  const good = ['0,0,10,60', '4,0,10.001,60', '0,2,10,59.99975', '4,2,10.001,59.99975'];
  const map = await read(grid, query(...good));
  t.same([map.geo.metersPerCell.toFixed(1), map.warned], ['13.9', []]);
  t.equal((await read(grid, `cellSize=2&${query(...good)}`)).geo.metersPerCell.toFixed(1), '27.9', 'in world units');
  const [stretched] = (await read(grid, `cellSize=2&${query(...good)}`)).warnings;
  t.match(stretched, { code: 'DOUBTFUL_UNITS', message: /one world unit is 13.9 m/ });
  t.same((await read(grid, `cellSize=14&${query('0,0,10,60', '56,0,10.001,60')}`)).warned, [], 'in metres');
  for (const pins of [
    [...good, '2,1,10.0006,59.999875'],
    good.map((pin) => pin.replace(/([^,]+),([^,]+)$/, '$2,$1')),
  ]) {
    t.same((await read(grid, query(...pins))).warned, ['POOR_GEO_FIT']);
    t.same(
      (await followed(grid, query(...pins))).map(({ geo }) => geo),
      [map.geo],
    );
  }
  await refuses(t, read(grid, query(good[0])), 'INVALID_REQUEST', /two or more/);
  await refuses(t, read(grid, query(good[0], '4,0,10,91')), 'INVALID_REQUEST', /latitude/);
});
