import { dirname, resolve } from 'node:path';
import type { Limits } from '../base/limits.js';
import { baseNameOf } from './companions.js';
import { firstFile, readWithin, withoutExtension } from './disk.js';
import type { Format } from './formats.js';
import type { UploadFile } from './reader.js';

export const PICTURE_EXTENSIONS = [
  'pgm',
  'png',
  'bmp',
  'ppm',
  'pbm',
  'pnm',
  'jpg',
  'jpeg',
  'gif',
  'webp',
  'tif',
  'tiff',
];

/** A file on disk that another names. */
export interface UsedFile {
  /** As the other file spells it. */
  readonly name: string;
  readonly path: string;
  /** The map cannot be read without it. A tileset's picture is used, but not needed. */
  readonly isNeeded: boolean;
}

/** The files on disk that a file names. Only files read from disk come here: an upload's paths are never opened. */
export async function filesUsedBy(path: string, file: UploadFile, format: Format, limits: Limits): Promise<UsedFile[]> {
  const used: UsedFile[] = [];
  const seek = async (
    name: string,
    isNeeded: boolean,
    lastResorts: readonly string[] = [],
    namedIn = path,
  ): Promise<string | undefined> => {
    const named = [name.replaceAll('\\', '/'), baseNameOf(name)].map((place) => resolve(dirname(namedIn), place));
    const found = await firstFile([...named, ...lastResorts]);
    const isRepeat = namedIn !== path && used.some((other) => other.path === found);
    if (found !== undefined && !isRepeat) used.push({ name, path: found, isNeeded });
    return found;
  };
  if (format === 'ros') {
    const { image } = (await import('./ros/settings.js')).readRosSettings(file.bytes);
    await seek(image, true, namesakePictures(path));
  } else if (format.startsWith('tiled-')) {
    const { referencesOf } = await import('./tiled/references.js');
    const { tilesets, templates, pictures } = referencesOf(file, limits);
    for (const name of tilesets) await seek(name, true);
    for (const name of templates) {
      const found = await seek(name, true);
      if (found === undefined) continue;
      // A template may take its tile from a tileset that the map does not have.
      const template = { name, bytes: await readWithin(found, limits) };
      for (const tileset of referencesOf(template, limits).tilesets) await seek(tileset, true, [], found);
    }
    for (const name of pictures) await seek(name, false);
  } else if (format === 'ldtk') {
    const { openProject, referencesOf } = await import('./ldtk/project.js');
    const { levels, pictures } = referencesOf(openProject(file, limits));
    for (const name of levels) await seek(name, true);
    for (const name of pictures) await seek(name, false);
  }
  return used;
}

/** Where a ROS picture may be once it was renamed along with its YAML file, which keeps the old name inside. */
export function namesakePictures(path: string): string[] {
  return PICTURE_EXTENSIONS.map((extension) => resolve(`${withoutExtension(path)}.${extension}`));
}
