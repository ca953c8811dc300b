import t from 'tap';
import { Ruler } from '#src/grid/frame.js';
import { Globe } from '#src/grid/globe.js';
import { Lattice } from '#src/grid/lattice.js';
import { followed, geojson, read, refuses } from '../support/uploads.js';

/** Metres east and north of 10° E 60° N, where a degree is 55,800 m of longitude and 111,412 m of latitude. */
const at = (x, y) => [10 + x / 55_800.002, 60 + y / 111_412.287];
const ring = (x1, y1, x2, y2, place = at) => [
  place(x1, y1),
  place(x2, y1),
  place(x2, y2),
  place(x1, y2),
  place(x1, y1),
];
const box = (x1, y1, x2, y2, properties) => ['Polygon', [ring(x1, y1, x2, y2)], properties];
const pictureOf = async (features, query = '') => (await read(geojson(features), `cellSize=1&${query}`)).picture;

t.test('it is pinned by itself, with metres for its world', async (t) => {
  const properties = { name: 'Main hall', seats: [8] };
  const map = await read(
    geojson([box(0, 0, 5.5, 3.5, properties), ['Point', at(1.5, 2.5), { name: { en: 'Desk' } }]]),
    'cellSize=1',
  );
  t.match(map, { picture: '.....#/.....#/.....#/######', units: 'world', warned: [], geo: { metersPerCell: 1 } });
  const [desk, hall] = map.places;
  t.same([desk.name, desk.at.x.toFixed(3), desk.at.y.toFixed(3)], ['Desk', '1.500', '2.500']);
  t.same([hall.name, hall.data, hall.shape.points.length], ['Main-hall', properties, 4]);
  const onPlane = new Ruler(new Lattice(map), map.frame, 'world').toPlane(desk.at);
  const { x, y } = new Globe(map.geo, map.frame.yAxis).fromPlane(onPlane);
  t.ok(Math.hypot(x - at(1.5, 2.5)[0], y - at(1.5, 2.5)[1]) < 1e-11);
});

t.test('floors join, and holes and gaps close cells however thin they are', async (t) => {
  t.equal(await pictureOf([box(0, 0, 2.4, 1.5), box(2.405, 0, 5.5, 1.5)]), '.....#/######', 'a seam of rounding');
  t.equal(await pictureOf([box(0, 0, 2.2, 1.5), box(2.25, 0, 5.5, 1.5)]), '..#..#/######', 'a gap');
  const holed = ['Polygon', [ring(0, 0, 3.5, 4.5), ring(0.2, 1.1, 1.8, 1.101), ring(1.2, 3.2, 2.8, 3.8).reverse()]];
  t.equal(await pictureOf([holed]), '...#/##.#/...#/.###/####');
  t.equal(await pictureOf([holed, box(1.2, 3.2, 2.8, 3.8)]), '...#/##.#/...#/...#/####', 'a hole that is filled');
});

t.test('lines and marked polygons block', async (t) => {
  const features = [['LineString', [at(0, 0), at(0.5, 2.5)]], box(2.1, 0.1, 4.5, 1.9, { Kind: 'Pool', wet: true })];
  for (const property of ['kind:pool', 'wet'])
    t.equal(await pictureOf(features, `property=${property}`), '#.###/#.###/#....');
  await refuses(t, read(geojson(features), 'property=dry'), 'INVALID_REQUEST', /"kind", "wet"/);
});

t.test('with no floor, the map has room for its points', async (t) => {
  const points = [at(-1.5, 0.5), at(2.5, 2.5)].map((point) => ['Point', point]);
  t.equal(await pictureOf([['LineString', [at(0, 0), at(0.5, 1.5)]], ...points]), '..#../..#../.....');
});

t.test('one suggestion picks a level, and gives rooms their walls and doors', async (t) => {
  const door = at(3.5, 2.5);
  const office = ['Polygon', [[at(0, 0), at(3.5, 0), door, at(3.5, 4.5), at(0, 4.5)]], { indoor: 'room', level: '1' }];
  const file = geojson([
    office,
    box(3.5, 0, 6.5, 4.5, { level: '0;1' }),
    ['Point', door, { door: 'no' }],
    box(0, 0, 9.5, 1.5, { level: '-1-0' }),
  ]);
  t.same((await read(file, 'cellSize=1')).warned, ['SEVERAL_LEVELS']);
  const [first] = await followed(file, 'cellSize=1');
  t.same([first.picture, first.warned], ['####..#/#..#..#/#.....#/#..#..#/#######', []]);
  t.equal((await read(file, 'cellSize=1&level=-1')).width, 10);
  await refuses(t, read(file, 'level=7'), 'INVALID_REQUEST', /"1", "0"/);
});

t.test('no suggestion seals rooms that have no doors', async (t) => {
  const shops = [0, 2, 4].map((x) => box(x, 0, x + 2, 2.5, { indoor: 'room', name: x === 0 ? 'Bakery' : 'NULL' }));
  const map = await read(geojson([...shops, ['Point', at(0, 1), { entrance: 'main' }]]), 'cellSize=1');
  t.same([map.warned, map.places.map(({ name }) => name)], [[], ['Bakery']]);
});

t.test('other coordinates', async (t) => {
  const flat = (x, y) => [x + 500_000, y + 6_000_000];
  const planar = await read(geojson([['Polygon', [ring(0, 0, 3, 1.5, flat)]]]), 'cellSize=1');
  t.match(planar, { picture: '.../###', warned: ['DOUBTFUL_UNITS'], frame: { origin: { x: 500_000, y: 6_000_000 } } });
  t.equal(planar.geo, undefined);
  const small = geojson([['Polygon', [ring(0, 0, 3, 1.5, (x, y) => [x, y])]]]);
  t.equal((await followed(small, 'cellSize=1'))[0].picture, '.../###');
  const mercator = (x, y) => [1_113_194.9 + 2 * x, 8_399_737.9 + 2 * y];
  const crs = { type: 'name', properties: { name: 'urn:ogc:def:crs:EPSG::3857' } };
  const { width, geo } = await read(geojson([['Polygon', [ring(0, 0, 9.5, 2, mercator)]]], { crs }), 'cellSize=1');
  t.same([width, geo.anchor.x.toFixed(5), geo.anchor.y.toFixed(5)], [10, '10.00000', '60.00000']);
});

t.test('what is damaged or deeply nested is refused', async (t) => {
  await refuses(t, read(geojson([box(0, 0, 1, 1), ['LineString', [[1, '2']]]])), 'UNREADABLE_MAP', /Feature 2.*"2"/);
  await refuses(t, read(geojson([['Point', at(0, 0)]])), 'UNREADABLE_MAP', /no line or polygon/);
  const hollow = geojson([box(0, 0, 1, 1)]).replace('[', `[${'0,'.repeat(1000)}`);
  await refuses(t, read(hollow, '', { uploadBytes: 2 ** 16 }), 'LIMIT_EXCEEDED', /parts/);
  const nested = `${'{"type":"GeometryCollection","geometries":['.repeat(5000)}{"type":"Polygon","coordinates":[]}${']}'.repeat(5000)}`;
  await refuses(t, read(nested), 'UNREADABLE_MAP', /nested/);
  const deep = geojson([box(0, 0, 2.5, 2.5, { name: 'a', deep: 0 })]).replace(
    '"deep":0',
    `"deep":${'['.repeat(1e5)}${']'.repeat(1e5)}`,
  );
  t.same((await read(deep, 'cellSize=1')).warned, ['PLACES_LEFT_OUT']);
});
