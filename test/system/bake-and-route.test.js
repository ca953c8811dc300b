import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { ProgressBar } from '#src/cli/progress-bar.js';
import { findMaps, readFound } from '#src/import/folder.js';
import { ROOT } from '../support/manual.js';
import { MAIN } from '../support/service.js';
import { png, read, refuses, rosYaml, tmx } from '../support/uploads.js';

const PGM = 'P2 2 1 255 255 0\n';
const LEVEL = tmx(
  '<tileset firstgid="1" source="../art/set.tsx"/><layer><data encoding="csv">1,2,2,2,2,2</data></layer>',
);
const SET =
  '<tileset><image source="set.png"/><tile id="0"><properties><property name="solid" value="true"/></properties></tile></tileset>';

function pathbake(cwd, line) {
  return new Promise((resolve) => {
    execFile(process.execPath, [MAIN, ...line.split(' ')], { cwd }, (error, out, err) =>
      resolve({ code: error?.code ?? 0, out, err }),
    );
  });
}

t.test("a folder's maps are named by their paths, and what they use is no map", async (t) => {
  const folder = t.testdir({
    3: { '12.png': png('.#'), '12.options': '\ufeff# Unity\r\npreset=unity&center=1,2\r\nmoves=8&wait=index\r\n' },
    art: { 'set.tsx': SET, 'set.png': png('.') },
    levels: { 'Café one.TMX': LEVEL },
    robot: {
      'a.yaml': rosYaml({ image: '/home/me/scan.pgm' }),
      'scan.pgm': PGM,
      'b.yaml': rosYaml(),
      'b.pgm': PGM,
      'params.yaml': 'speed: 3',
    },
    'grid.json': '[[0]]',
    'package.json': '{"name":"game"}',
    'README.txt': 'Maps',
    'town.map.scen': 'version 1',
    '.hidden.png': png('.'),
  });
  const maps = await findMaps(folder);
  t.same(
    maps.map(({ id }) => id),
    ['3.12', 'grid', 'levels.Cafe-one', 'robot.a', 'robot.b'],
  );
  const uploads = await Promise.all(maps.map((found) => readFound(found, STANDARD_LIMITS)));
  t.same(
    uploads.map(({ files }) => files.map(({ name }) => name).join()),
    ['12.png', 'grid.json', 'Café one.TMX,set.tsx', 'a.yaml,scan.pgm', 'b.yaml,b.pgm'],
  );
  t.same(uploads[0].options, [
    ['preset', 'unity'],
    ['center', '1,2'],
    ['moves', '8'],
  ]);
  await refuses(t, readFound(maps[0], { ...STANDARD_LIMITS, uploadBytes: 9 }), 'LIMIT_EXCEEDED', /12.png/);
});

t.test('two files with one id are an error', async (t) => {
  await refuses(
    t,
    findMaps(t.testdir({ 3: { '12.png': '' }, '3.12.txt': '' })),
    'INVALID_REQUEST',
    /both be map 3\.12/,
  );
});

t.test('bake writes each map that it can, and fails if any could not be', async (t) => {
  const cwd = t.testdir({
    maps: {
      3: { '12.png': png('.#/..'), '12.options': 'preset=unity&cellSize=9' },
      'bad.txt': '.?\n',
      'open.txt': '..\n',
    },
  });
  t.match(await pathbake(cwd, 'bake maps --out maps --cell-size 0.5 --yAxis down'), {
    code: 1,
    out: /^3\.12: 2×2 png \(blue\), 3 walkable cells in 1 region -> maps.3\.12\.pathbake\nopen: /,
    err: /^pathbake: maps.bad\.txt: Unknown symbol.*\n(.*in maps.bad\.options.*\n){2}.*open\.txt: warning NO_WALLS.*\n.*1 of 3 maps/,
  });
  t.same(readdirSync(join(cwd, 'maps')).sort(), ['3', '3.12.pathbake', 'bad.txt', 'open.pathbake', 'open.txt']);
  const baked = await read(readFileSync(join(cwd, 'maps', '3.12.pathbake')));
  t.has(baked, { picture: '.#/..', frame: { cellSize: 0.5, origin: { x: -0.5, y: -0.5 }, yAxis: 'down' } });
  t.equal(
    (await findMaps(join(cwd, 'maps'), STANDARD_LIMITS, join(cwd, 'maps'))).length,
    3,
    'its own output is not baked again',
  );
  t.match(await pathbake(cwd, 'bake maps/3/12.png --out new/er'), { code: 0, out: /12\.pathbake/, err: /^$/ });
});

t.test('route answers as the API does, and draws', async (t) => {
  const cwd = t.testdir({ 'map.txt': '.~.\n...\n' });
  const found = await pathbake(
    cwd,
    'route map.txt --from -3,0 --to -1,0 --origin -3.5,-0.5 --terrain mud:~:9 --image a.png --scale 8',
  );
  t.equal(found.code, 0);
  t.has(JSON.parse(found.out), { status: 'found', cost: 4, units: 'world' });
  t.has(await sharp(join(cwd, 'a.png')).metadata(), { width: 24, height: 16 });
});

t.test('route takes the names of places', async (t) => {
  const { out } = await pathbake(join(ROOT, 'maps/hotel'), 'route 1.svg --from lobby --to reception');
  t.has(JSON.parse(out), { status: 'found', units: 'world' });
  t.equal(JSON.parse(out).cost.toFixed(6), '12.000000');
});

t.test('exit codes: 1 for a refusal, 2 for bad usage, 3 for no route', async (t) => {
  const cwd = t.testdir({ 'map.txt': '.#.\n', empty: {} });
  const cases = {
    'route map.txt --from 0,0 --to 2,0': { code: 3, out: /"status":"unreachable"/ },
    'route map.txt --from 0,0 --to 2,': { code: 2, err: /x,y/ },
    'route map.txt --from 0,0 --to door': { code: 1, err: /names "door"/ },
    'route none.txt --from 0,0 --to 2,0': { code: 1, err: /^pathbake: There is no file or folder none.txt.\n$/ },
    'bake map.txt --out out --moves 5': { code: 2, err: /4, 6, 8/ },
    'bake empty --out out': { code: 1, err: /no map/ },
  };
  for (const [line, expected] of Object.entries(cases)) t.match(await pathbake(cwd, line), expected, line);
});

t.test('the progress bar shows only on a terminal, and only for long work', async (t) => {
  const drawn = (isTTY, patienceMs) => {
    const writes = [];
    const bar = new ProgressBar({ isTTY, write: (text) => writes.push(text) }, patienceMs);
    bar.update(0.5, 'town');
    bar.close();
    return writes;
  };
  t.same(drawn(true, 0), [`\r\x1b[K${'█'.repeat(12)}${'░'.repeat(12)}  50% town`, '\r\x1b[K']);
  t.same(drawn(false, 0), []);
  t.same(drawn(true, 3_600_000), []);
});
