// Places and pins through the service: its calls, its threads and its store.
import sharp from 'sharp';
import t from 'tap';
import { COLORS } from '#src/render/palette.js';
import { at, callsTo, problem, rect, YARD } from '../support/calls.js';
import { eventually } from '../support/eventually.js';
import { newFolder } from '../support/new-folder.js';
import { startApp } from '../support/service.js';
import { tmx } from '../support/uploads.js';
import { pathbake } from './running.js';

t.setTimeout(300_000);

const PINS = 'geo=0,0,10,60&geo=6,0,10.001,60';

const env = { PATHBAKE_DATA: newFolder(t) };
const [call, replica] = (await Promise.all([startApp(t, env), startApp(t, env)])).map(callsTo);

const placesOf = async (id, ask = call) => (await ask('GET', `${id}/places`)).body.places;
const namesIn = async (id, ask) =>
  (await placesOf(id, ask)).map(({ name, imported }) => (imported ? `(${name})` : name));

/** A Tiled map of one row, with a named point in each of its first cells. */
function level(names, width = 4) {
  const objects = names.map(
    (name, x) => `<object id="${x + 1}" name="${name}" x="${10 * x + 5}" y="5"><point/></object>`,
  );
  const layer = `<layer name="walls" width="${width}" height="1"><data encoding="csv">${'0,'.repeat(width - 1)}1</data></layer>`;
  return tmx(
    `<tileset firstgid="1" name="t" tilecount="1"/>${layer}<objectgroup name="things">${objects.join('')}</objectgroup>`,
    { width, height: 1 },
  );
}

t.test('a place is written, read, listed and deleted, and a replica has it too', async (t) => {
  await call('PUT', 'yard', YARD);
  const gate = { at: at(6, 4), yaw: 1.5, label: '<b>Tür\0</b>', data: { seats: [8, null], note: null } };
  t.has(await call('PUT', 'yard/places/gate', gate), {
    status: 201,
    body: { revision: 2, name: 'gate', units: 'cells' },
  });
  t.strictSame((await replica('GET', 'yard/places/gate')).body, { revision: 2, name: 'gate', ...gate, units: 'cells' });
  t.has((await call('PATCH', 'yard', { places: { shed: { shape: rect(0, 0, 2, 0) }, none: null } })).body, {
    places: 2,
  });
  t.same(await namesIn('yard', replica), ['gate', 'shed']);
  t.has((await replica('POST', 'yard/route', { from: 'shed', to: 'gate' })).body, { cost: 9, revision: 3 });
  t.has(await call('DELETE', 'yard/places/gate'), { status: 200, body: { revision: 4 } });
  t.match(await call('GET', 'yard/places/gate'), problem(404, 'NOT_FOUND', /no place "gate"/));
  t.match(await call('POST', 'yard/route', { from: 'shed', to: 'gate' }), problem(400, 'INVALID_REQUEST', /are shed/));
});

t.test('a wrong place is refused, and one at the limits goes through threads and files', async (t) => {
  await call('PUT', 'edge', YARD);
  const nested = (depth) =>
    `{"at":{"x":0,"y":0},"label":"${'🚪'.repeat(256)}","data":${'['.repeat(depth)}${']'.repeat(depth)}}`;
  for (const [body, detail] of [
    [{ label: 'Nowhere' }, /needs "at" or "shape"/],
    [{ at: 'gate' }, /"at" must be an object/],
    [{ at: at(0, 0), label: 'x'.repeat(257) }, /"label"/],
    [{ at: at(0, 0), data: 'é'.repeat(2048) }, /"data" takes more than 4096 bytes/],
    [nested(200_000), /"data" takes more/],
    [{ at: at(0, 0), active: true }, /no field "active"/],
  ])
    t.match(await call('PUT', 'edge/places/a', body), problem(400, 'INVALID_REQUEST', detail));
  t.equal((await call('PUT', 'edge/places/a', nested(2048))).status, 201);
  const { bytes } = await call('GET', 'edge/baked');
  t.equal((await call('PUT', 'edge', bytes)).status, 200);
  t.equal(JSON.stringify((await placesOf('edge', replica))[0].data).length, 4096);
});

t.test('any feature that was read can be written back as it is', async (t) => {
  await call('PUT', 'back', YARD);
  const features = {
    zones: { shape: rect(1, 1), blocked: true, expiresInMs: 3_600_000 },
    links: { from: at(2, 2), to: at(4, 2), cost: 3 },
    places: { at: at(0, 0), data: false },
    profiles: { moves: 8 },
  };
  const kept = ({ revision, index, ...rest }) => rest;
  for (const [list, feature] of Object.entries(features)) {
    await call('PUT', `back/${list}/a`, feature);
    const { body } = await call('GET', `back/${list}/a`);
    t.strictSame(kept((await call('PUT', `back/${list}/a`, body)).body), kept(body), list);
    await call('PATCH', 'back', { [list]: { b: body } });
    t.strictSame(kept((await call('GET', `back/${list}/b`)).body), { ...kept(body), name: 'b' });
  }
  const door = (expiresAt) => call('PUT', 'back/zones/a', { shape: rect(1, 1), blocked: true, expiresAt });
  for (const time of ['tomorrow', '2027-13-01T00:00:00Z', '9999-01-01T00:00:00Z'])
    t.match(await door(time), problem(400, 'INVALID_REQUEST', /"expiresAt" must/));
  await door('1970-01-01T00:00:00Z');
  await eventually('it expires', async () => (await call('GET', 'back/zones/a')).status === 404);
});

t.test('a zone or place that is wholly off the map is kept, with a warning to its writer', async (t) => {
  await call('PUT', 'off', YARD);
  const warned = (message) => ({ warnings: [{ code: 'OFF_THE_MAP', message }] });
  const zone = await call('PUT', 'off/zones/far', { shape: rect(7, 0, 90, 90), blocked: true });
  t.match(zone, { status: 201, body: warned(/"zones.far" lies wholly off the map in cells units\./) });
  const places = { a: { at: at(-1, 0) }, b: { at: at(0, 0) }, c: { shape: rect(0, 9) } };
  t.match((await call('PATCH', 'off', { places })).body, warned(/"places.a".*as do 1 more/));
  t.strictSame((await call('GET', 'off')).body.warnings, []);
  t.notOk((await call('PUT', 'off/zones/far', { shape: rect(6, 0, 90, 90), blocked: true })).body.warnings);
});

t.test("a new upload replaces the last one's places, and keeps those of callers", async (t) => {
  await call('PUT', 'level', level(['hero', 'key', 'door']));
  t.same(await namesIn('level', replica), ['(door)', '(hero)', '(key)']);
  t.equal((await call('PUT', 'level', level(['hero', 'key', 'door'], 5))).status, 200, 'they do not mind a new size');
  const { body: door } = await call('GET', 'level/places/door');
  await call('PATCH', 'level', { places: { door, mine: { at: at(0, 0) } } });
  await call('PUT', 'level', level(['door', 'exit', 'hero'], 5));
  for (const ask of [call, replica]) {
    t.same(await namesIn('level', ask), ['door', '(exit)', '(hero)', 'mine']);
    t.same((await ask('POST', 'level/matrix', { sources: ['mine'], targets: ['door', 'hero'] })).body.costs, [[2, 2]]);
  }
  t.match(
    await call('PUT', 'level', level([], 6)),
    problem(409, 'WOULD_DISCARD', /move the map's zones, links and places/),
  );

  await call('PUT', 'twin', level(['other']));
  t.equal((await call('PUT', 'twin?copyOf=level')).status, 200);
  t.strictSame(await placesOf('twin', replica), await placesOf('level'));
  await call('PUT', 'twin/places/extra', { at: at(0, 0) });
  const { bytes } = await call('GET', 'level/baked');
  t.match(await call('PUT', 'twin', bytes), problem(409, 'WOULD_DISCARD', /lose place "extra"/));
  await call('PUT', 'twin?force=true', bytes);
  t.same(await placesOf('twin', replica), await placesOf('level'));
});

t.test("callers' places count toward the limit on zones and links, and an upload's do not", async (t) => {
  const small = callsTo(await startApp(t, { PATHBAKE_MAX_ZONES_AND_LINKS: '2' }));
  await small('PUT', 'level', level(['a', 'b']));
  await small('PUT', 'level/zones/z', { shape: rect(0, 0), cost: 2 });
  t.equal((await small('PUT', 'level/places/c', { at: at(0, 0) })).status, 201);
  t.match(await small('PUT', 'level/places/d', { at: at(0, 0) }), problem(413, 'LIMIT_EXCEEDED', /places: 3/));
  t.has(await small('PUT', 'level', level(['a', 'b', 'e'])), { status: 200, body: { places: 3 } });
  t.has(await small('PUT', 'again', (await small('GET', 'level/baked')).bytes), { status: 201, body: { places: 3 } });
});

t.test('a place in world units stays where it is when the map is framed anew', async (t) => {
  await call('PUT', 'scan?cellSize=1', YARD);
  await call('PUT', 'scan/places/dock', { at: at(2.5, 0.5) });
  t.match(await call('PUT', 'scan?cellSize=1&origin=-2,0', YARD), problem(409, 'WOULD_DISCARD', /reframe=true/));
  await call('PUT', 'scan?cellSize=1&origin=-2,0&reframe=true', YARD);
  t.same((await call('POST', 'scan/locate', { points: ['dock'] })).body.points[0].cell, at(4, 0));
});

t.test('pins are described and stored, and features in geo units hold a map to them', async (t) => {
  const { geo } = (await call('PUT', `pinned?${PINS}`, YARD)).body;
  t.equal(geo.metersPerCell.toFixed(2), '9.30');
  const compass = ([lon, lat]) => (lat > 59.9999 ? 'N' : 'S') + (lon > 10.0005 ? 'E' : 'W');
  t.same(geo.corners.map(compass), ['NW', 'NE', 'SE', 'SW']);
  await call('PATCH', 'pinned', { edits: [{ shape: rect(3, 1), terrain: 'open' }] });
  t.strictSame((await replica('GET', 'pinned')).body.geo, geo);
  t.strictSame((await call('PUT', 'unbaked', (await call('GET', 'pinned/baked')).bytes)).body.geo, geo);

  await call('PUT', `moving?${PINS}`, YARD);
  await call('PUT', 'moving/zones/gate', { shape: rect(10.001, 60, 10.00101, 60.00001), blocked: true, units: 'geo' });
  // The padding sends the question to a thread, which must hear of each change of pins.
  const ask = (request) => call('POST', 'moving/locate', JSON.stringify(request) + ' '.repeat(10_000));
  const gated = async () => (await ask({ points: [at(3, 0), at(6, 0)] })).body.points.map(({ usable }) => !usable);
  t.same(await gated(), [false, true]);
  const moved = 'moving?geo=0,0,10,60&geo=3,0,10.001,60';
  t.match(await call('PUT', moved, YARD), problem(409, 'WOULD_DISCARD', /changing its pins.*reframe=true/));
  await call('PUT', `${moved}&reframe=true`, YARD);
  t.same(await gated(), [true, false]);
  t.match(await call('PUT', 'moving?reframe=true', YARD), problem(409, 'WOULD_DISCARD', /"gate" is in geo units/));
  await call('PUT', 'moving?force=true', YARD);
  t.same(await gated(), [false, false]);
  t.match(await ask({ points: [], units: 'geo' }), problem(400, 'INVALID_REQUEST', /pinned/));
});

t.test('a picture takes names, and marks the very points of a route in world units', async (t) => {
  await call('PUT', 'drawn?cellSize=1', YARD);
  await call('PUT', 'drawn/places/gate', { at: at(6.05, 4.05) });
  const { bytes } = await call('GET', 'drawn/image?from=0.5,4.5&to=gate&scale=40');
  const { data, info } = await sharp(bytes).raw().toBuffer({ resolveWithObject: true });
  const isGoal = (x, y) => data.readUIntBE((y * info.width + x) * info.channels, 3) === COLORS.route;
  t.same([isGoal(242, 162), isGoal(260, 180)], [true, false]);
  t.match(await call('GET', 'drawn/image?from=gat&to=gate'), problem(400, 'INVALID_REQUEST', /are gate/));
});

t.test('a backup has the places and the pins', async (t) => {
  await call('PUT', `saved?${PINS}`, level(['hero']));
  await call('PUT', 'saved/places/gate', { at: at(10, 60), units: 'geo', label: 'Tür', data: [1] });
  const out = newFolder(t);
  t.has(await pathbake(['backup', '--data', env.PATHBAKE_DATA, '--out', out]), { status: 0 });
  const restored = callsTo(await startApp(t, { PATHBAKE_DATA: out }));
  t.strictSame(await placesOf('saved', restored), await placesOf('saved'));
  t.has((await restored('POST', 'saved/route', { from: 'gate', to: 'hero', units: 'geo' })).body, { status: 'found' });
});
