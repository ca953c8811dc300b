import { dirname, resolve } from 'node:path';
import type { Limits } from '../base/limits.js';
import { baseNameOf } from './companions.js';
import { firstFile, withoutExtension } from './disk.js';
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
  const seek = async (name: string, isNeeded: boolean, lastResorts: readonly string[] = []): Promise<void> => {
    const named = [name.replaceAll('\\', '/'), baseNameOf(name)].map((place) => resolve(dirname(path), place));
    const found = await firstFile([...named, ...lastResorts]);
    if (found !== undefined) used.push({ name, path: found, isNeeded });
  };
  if (format === 'ros') {
    const { image } = (await import('./ros-settings.js')).readRosSettings(file.bytes);
    await seek(image, true, namesakePictures(path));
  } else if (format.startsWith('tiled-')) {
    const { needed, pictures } = (await import('./tiled/references.js')).referencesOf(file, limits);
    for (const name of needed) await seek(name, true);
    for (const name of pictures) await seek(name, false);
  }
  return used;
}

/** Where a ROS picture may be once it was renamed along with its YAML file, which keeps the old name inside. */
export function namesakePictures(path: string): string[] {
  return PICTURE_EXTENSIONS.map((extension) => resolve(`${withoutExtension(path)}.${extension}`));
}
