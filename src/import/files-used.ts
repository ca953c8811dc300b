import { readFile, stat } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { ensureWithin, type Limits } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import { baseNameOf } from './companions.js';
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
    // Maps get renamed in pairs, and the YAML file keeps the picture's old name.
    const { image = 'map.pgm' } = (await import('./ros-settings.js')).readRosSettings(file.bytes);
    await seek(
      image,
      true,
      PICTURE_EXTENSIONS.map((extension) => resolve(`${withoutExtension(path)}.${extension}`)),
    );
  } else if (format.startsWith('tiled-')) {
    const { needed, pictures } = (await import('./tiled/references.js')).referencesOf(file, limits);
    for (const name of needed) await seek(name, true);
    for (const name of pictures) await seek(name, false);
  }
  return used;
}

export function withoutExtension(path: string): string {
  return path.slice(0, path.length - extname(path).length);
}

export async function firstFile(paths: readonly string[]): Promise<string | undefined> {
  for (const path of paths) {
    if ((await stat(path).catch(() => undefined))?.isFile()) return path;
  }
  return undefined;
}

export async function readWithin(path: string, limits: Limits): Promise<Uint8Array> {
  ensureWithin(limits, 'uploadBytes', (await stat(path).catch(cannotRead(path))).size, `bytes in ${path}`);
  return readFile(path).catch(cannotRead(path));
}

export function cannotRead(path: string): (error: NodeJS.ErrnoException) => never {
  return ({ code, message }) => {
    if (code === 'EISDIR') throw invalid(`${path} is a folder. Name a file in it.`);
    throw invalid(code === 'ENOENT' ? `There is no file or folder ${path}.` : `Cannot read ${path}: ${message}.`);
  };
}
