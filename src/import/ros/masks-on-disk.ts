import { basename, dirname, extname, resolve } from 'node:path';
import type { Limits } from '../../base/limits.js';
import { Refusal } from '../../base/refusal.js';
import { filesIn, firstFile, readWithin } from '../disk.js';
import { filesUsedBy, PICTURE_EXTENSIONS } from '../files-used.js';
import { formatOf } from '../formats.js';
import type { OptionPairs } from '../options.js';
import { MASK_KINDS, stemOf } from './roles.js';

/** Nobody chose to send a file that lies on disk, so its name must be a mask's and no more: speedway is another map. */
const MASK_NAME = /^(mask|filter)?(keepout|speed)(mask|filter|zones?|limits?)*\d*$/;

/** The pictures and YAML files of the masks of the ROS map whose YAML file is at `path`. */
export async function masksOnDisk(path: string, options: OptionPairs, limits: Limits): Promise<string[]> {
  const masks = [...(await masksBeside(resolve(path), limits)), ...(await masksNamed(resolve(path), options, limits))];
  const files = new Set<string>();
  for (const mask of masks) {
    const pictures = isYaml(mask) ? await picturesOf(mask, limits) : [];
    if (pictures !== undefined) for (const file of [mask, ...pictures]) files.add(file);
  }
  return [...files];
}

/** depot_keepout belongs to depot. A bare keepout_mask belongs to a ROS map that is the only one in its folder. */
async function masksBeside(path: string, limits: Limits): Promise<string[]> {
  const map = lettersOf(path);
  const isBare = (file: string): boolean => MASK_NAME.test(lettersOf(file));
  const isOwn = (file: string): boolean =>
    lettersOf(file).includes(map) && MASK_NAME.test(lettersOf(file).replace(map, ''));
  if (isBare(path)) return [];
  const beside = (await filesIn(dirname(path))).filter((file) => file !== path && (isPicture(file) || isYaml(file)));
  const own = beside.filter(isOwn);
  const bare = beside.filter(isBare);
  if (bare.length === 0) return own;
  for (const file of beside) {
    if (isYaml(file) && !isBare(file) && !isOwn(file) && (await picturesOf(file, limits))) return own;
  }
  return [...own, ...bare];
}

/** A path in an option starts at the map's folder, or else at the working directory. */
async function masksNamed(path: string, options: OptionPairs, limits: Limits): Promise<string[]> {
  const masks: string[] = [];
  for (const [, name] of options.filter(([option]) => MASK_KINDS.some((kind) => kind === option))) {
    const mask = await firstFile([resolve(dirname(path), name), resolve(name)]);
    if (mask === undefined) continue;
    masks.push(mask);
    for (const file of await filesIn(dirname(mask))) {
      if (!isYaml(file) || file === path) continue;
      if (stemOf(file) === stemOf(mask) || (await picturesOf(file, limits))?.includes(mask)) masks.push(file);
    }
  }
  return masks;
}

/** The picture of a ROS YAML file, if it is there. Other YAML files give undefined. */
async function picturesOf(path: string, limits: Limits): Promise<string[] | undefined> {
  try {
    const file = { name: basename(path), bytes: await readWithin(path, limits) };
    if (formatOf(file.bytes) !== 'ros') return undefined;
    return (await filesUsedBy(path, file, 'ros', limits)).map((used) => used.path);
  } catch (error) {
    // If it is a mask's, its fault is reported when the map is read.
    if (error instanceof Refusal) return [];
    throw error;
  }
}

function isYaml(path: string): boolean {
  return /\.ya?ml$/i.test(path);
}

function isPicture(path: string): boolean {
  return PICTURE_EXTENSIONS.includes(extname(path).slice(1).toLowerCase());
}

function lettersOf(path: string): string {
  return stemOf(path).replace(/[-_. ]/g, '');
}
