import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, extname, join, relative, sep } from 'node:path';
import { ensureWithin, type Limits } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import type { OptionPairs } from './options.js';
import type { UploadFile } from './reader.js';
import { textOf } from './text.js';

/** A map on disk. */
export interface Found {
  readonly id: string;
  readonly path: string;
}

const MAP_EXTENSION = /\.(png|jpe?g|gif|webp|tiff?|bmp|p[bgpn]m|txt|map|csv|tsv|json|ya?ml|tmx|tmj|pathbake)$/i;

export async function findMaps(path: string): Promise<Found[]> {
  if (!(await stat(path)).isDirectory()) return [{ id: basename(path, extname(path)), path }];
  const paths = (await readdir(path, { recursive: true })).filter((name) => MAP_EXTENSION.test(name)).sort();
  const found = paths.map((name) => ({
    id: relative('.', name).slice(0, -extname(name).length).replaceAll(sep, '.'),
    path: join(path, name),
  }));
  if (new Set(found.map(({ id }) => id)).size < found.length) throw invalid('Two files have the same id.');
  return found;
}

export async function readFound(
  { path }: Found,
  limits: Limits,
): Promise<{ files: UploadFile[]; options: OptionPairs }> {
  ensureWithin(limits, 'uploadBytes', (await stat(path)).size, `bytes in ${path}`);
  const query = await readFile(`${path.slice(0, -extname(path).length)}.options`).then(textOf, () => '');
  return {
    files: [{ name: basename(path), bytes: await readFile(path) }],
    options: [...new URLSearchParams(query.trim())],
  };
}
