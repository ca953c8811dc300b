import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { readFound } from '#src/import/folder.js';
import { importMap } from '#src/import/import-map.js';
import { needs, shared } from '../support/needs.js';
import { read } from '../support/uploads.js';

const options = needs(shared, 'the public maps in ../shared');
const at = (...path) => join(shared, 'data', ...path);
const expectedIn = (folder) => JSON.parse(readFileSync(at(folder, 'expected.json')));

async function fromDisk(path, pairs = []) {
  const { files } = await readFound({ id: 'map', path }, STANDARD_LIMITS);
  return importMap(files, pairs, STANDARD_LIMITS);
}

t.test('pictures', options, async (t) => {
  const wrong = [];
  for (const { file, options, width, height, least, most } of expectedIn('images')) {
    const map = await read(readFileSync(at('images', file)), options);
    if (map.width !== width || map.height !== height || map.walkableCells < least || map.walkableCells > most)
      wrong.push(file);
  }
  t.same(wrong, []);
});

t.test('ROS maps, with the picture found beside the YAML file', options, async (t) => {
  for (const { folder, yaml, width, height, resolution, origin, mode, free, occupied, unknown } of expectedIn('ros')) {
    const { map, survey } = await fromDisk(at('ros', folder, yaml));
    const [x, y, yaw] = origin;
    t.has(
      map,
      { width, height, frame: { cellSize: resolution, origin: { x, y }, yaw }, source: { rule: mode } },
      folder,
    );
    if (mode === 'trinary') t.same(survey.terrainCells, [free, occupied, unknown]);
    else t.same([survey.walkableCells, survey.terrainCells[1]], [free + unknown, occupied]);
  }
});

t.test('Tiled maps, by their own rule and by the named one', options, async (t) => {
  for (const { folder, map, width, height, blocked, layer, property } of expectedIn('tiled')) {
    for (const pairs of [[], [layer ? ['layer', layer] : ['property', property]]]) {
      const imported = await fromDisk(at('tiled', folder, map), pairs);
      t.has(
        imported,
        { map: { width, height }, survey: { walkableCells: width * height - blocked } },
        `${map} ${pairs}`,
      );
    }
  }
});

t.test('one Tiled layer in every encoding', options, async (t) => {
  const names = readdirSync(at('tiled', 'rs-tiled')).filter((name) => /^tiled_(csv|base64(_[a-z]+)?)\.tmx$/.test(name));
  const grids = new Set();
  for (const name of names) {
    const { map } = await fromDisk(at('tiled', 'rs-tiled', name), [['layer', 'Tile Layer 1']]);
    grids.add(map.codes.join(''));
  }
  t.same([names.length, grids.size], [6, 1]);
});
