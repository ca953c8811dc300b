import { basename, dirname, extname, relative, resolve, sep } from 'node:path';
import { BAKED_EXTENSION } from '../baked/baked-map.js';
import { type Limits, STANDARD_LIMITS } from '../base/limits.js';
import { invalid, Refusal } from '../base/refusal.js';
import { StoreOptionsSchema } from '../contract/maps.js';
import { filesBelow, firstFile, isFolder, readWithin, withoutExtension } from './disk.js';
import { filesUsedBy, namesakePictures, PICTURE_EXTENSIONS } from './files-used.js';
import { type Format, formatOf } from './formats.js';
import type { OptionPairs } from './options.js';
import type { UploadFile } from './reader.js';
import { LINE_END, textOf } from './text.js';

/** A map on disk. */
export interface Found {
  readonly id: string;
  readonly path: string;
}

const MAP_EXTENSIONS = [...PICTURE_EXTENSIONS, 'txt', 'map', 'csv', 'tsv', BAKED_EXTENSION.slice(1)];

/** Files that may name others, or be no map at all. Their bytes tell. */
const DOCUMENT_EXTENSIONS = ['yaml', 'yml', 'json', 'xml', 'tmx', 'tmj', 'tsx', 'tsj', 'tx', 'tj'];

const MAP_DOCUMENTS: readonly Format[] = ['ros', 'json-grid', 'tiled-xml', 'tiled-json'];

/**
 * The first release passed these over, so a folder may hold them for other reasons, such as a plan's SVG beside its
 * PNG. Only an `.options` file makes one a map.
 */
const OPT_IN_EXTENSIONS = ['svg', 'dxf', 'geojson', 'npy', 'ldtk'];
const OPT_IN_DOCUMENTS: readonly Format[] = ['svg', 'geojson', 'ldtk'];

const PROSE = /^(readme|licen[cs]e|copying|credits|notes|changelog)\.txt$/i;

/** The map in a file, or the maps in a folder and those below it, by id. The baked files in `output` are left out. */
export async function findMaps(path: string, limits: Limits = STANDARD_LIMITS, output?: string): Promise<Found[]> {
  if (!(await isFolder(path))) return [{ id: idOf(basename(path)), path }];
  const found = (await mapFilesBelow(path, limits))
    .filter((file) => output === undefined || !isBakedInto(output, file))
    .map((file) => ({ id: idOf(relative(path, file)), path: file }))
    .sort((one, other) => (one.id < other.id ? -1 : Number(one.id > other.id)));
  const clash = found.findIndex(({ id }, index) => id === found[index + 1]?.id);
  if (clash < 0) return found;
  throw invalid(
    `${found[clash].path} and ${found[clash + 1].path} would both be map ${found[clash].id}. Rename or move one.`,
  );
}

/** A map's file, the files that it needs, and the options in its `.options` file, over which those `given` win. */
export async function readFound(
  { path }: Pick<Found, 'path'>,
  limits: Limits,
  given: OptionPairs = [],
): Promise<{ files: UploadFile[]; options: OptionPairs; saved: OptionPairs }> {
  const file = { name: basename(path), bytes: await readWithin(path, limits) };
  const optionsPath = await firstFile(optionsPlacesOf(path));
  const saved = optionsPath ? pairsIn(textOf(await readWithin(optionsPath, limits))) : [];
  const options = [...saved.filter(([name]) => !given.some(([flag]) => flag === name)), ...given];
  const format = formatOf(file.bytes);
  const needed = (await filesUsedBy(path, file, format, limits)).filter(({ isNeeded }) => isNeeded);
  const masks =
    format === 'ros' ? await (await import('./ros/masks-on-disk.js')).masksOnDisk(path, options, limits) : [];
  const further = masks.filter((mask) => needed.every((used) => used.path !== mask));
  const files = [file];
  for (const used of [...needed, ...further.map((mask) => ({ name: relative(dirname(path), mask), path: mask }))]) {
    // Two files in different folders may share a base name, and then only their whole paths tell them apart.
    const name = files.some((other) => other.name === basename(used.path)) ? used.name : basename(used.path);
    files.push({ name, bytes: await readWithin(used.path, limits) });
  }
  return { files, options, saved };
}

/** The `.options` file that a map has, or where it would go. */
export async function optionsFileOf(path: string): Promise<string> {
  const places = optionsPlacesOf(path);
  return (await firstFile(places)) ?? places[0];
}

function optionsPlacesOf(path: string): string[] {
  return [`${withoutExtension(path)}.options`, `${path}.options`];
}

/** A query string, which may be spread over lines, with comments. */
function pairsIn(text: string): OptionPairs {
  const lines = text.split(LINE_END).map((line) => line.trim());
  const query = lines.filter((line) => line !== '' && !line.startsWith('#')).join('&');
  // One copied from an upload's URL may have options of storing, which say nothing about the map.
  return [...new URLSearchParams(query)].filter(([name]) => !Object.hasOwn(StoreOptionsSchema.properties, name));
}

async function mapFilesBelow(folder: string, limits: Limits): Promise<string[]> {
  const files: Inspected[] = [];
  for await (const path of filesBelow(folder)) files.push(await inspect(path, limits));
  // An `.options` file that two files could have belongs to the one that needs none.
  const taken = new Set(files.filter(({ role }) => role === 'map').map(({ path }) => withoutExtension(path)));
  const heeded = files.filter(({ role, path }) => role !== 'opted-in' || !taken.has(withoutExtension(path)));
  const used = new Set(heeded.flatMap(({ uses }) => uses));
  return heeded.filter(({ role, path }) => role !== 'other' && !used.has(resolve(path))).map(({ path }) => path);
}

function isBakedInto(output: string, file: string): boolean {
  return extname(file) === BAKED_EXTENSION && resolve(dirname(file)) === resolve(output);
}

/** `3/12.png` is `3.12`. What an id cannot hold becomes a dash. */
export function idOf(path: string): string {
  const dotted = withoutExtension(path).replaceAll(sep, '.').normalize('NFD').replace(/\p{M}/gu, '');
  return (
    dotted
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[._-]+/, '')
      .slice(0, 128) || 'map'
  );
}

interface Inspected {
  readonly path: string;
  readonly role: 'map' | 'opted-in' | 'other';
  /** The files that it names, which are no maps of their own. */
  readonly uses: readonly string[];
}

async function inspect(path: string, limits: Limits): Promise<Inspected> {
  const extension = extname(path).slice(1).toLowerCase();
  const passedOver: Inspected = { path, role: 'other', uses: [] };
  if (MAP_EXTENSIONS.includes(extension))
    return PROSE.test(basename(path)) ? passedOver : { ...passedOver, role: 'map' };
  const isOptIn = OPT_IN_EXTENSIONS.includes(extension);
  if (!isOptIn && !DOCUMENT_EXTENSIONS.includes(extension)) return passedOver;
  const hasOptions = (await firstFile(optionsPlacesOf(path))) !== undefined;
  if (isOptIn && !hasOptions) return passedOver;
  const { format, uses } = await contentOf(path, limits);
  if (isOptIn || (format && OPT_IN_DOCUMENTS.includes(format))) {
    return hasOptions ? { path, role: 'opted-in', uses } : passedOver;
  }
  const isMap = /\.tm[xj]$/i.test(path) || format === undefined || MAP_DOCUMENTS.includes(format);
  return { path, role: isMap ? 'map' : 'other', uses };
}

/** A document's format, unless it cannot be opened, and the files that it uses. */
async function contentOf(path: string, limits: Limits): Promise<{ format?: Format; uses: string[] }> {
  let format: Format | undefined;
  try {
    const file = { name: basename(path), bytes: await readWithin(path, limits) };
    format = formatOf(file.bytes);
    return { format, uses: (await filesUsedBy(path, file, format, limits)).map((used) => used.path) };
  } catch (error) {
    // A damaged map is reported when it is read, so that it does not stop the others.
    if (!(error instanceof Refusal)) throw error;
    return { format, uses: format === 'ros' ? namesakePictures(path) : [] };
  }
}
