import { readdir, readFile, stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { ensureWithin, type Limits } from '../base/limits.js';
import { invalid } from '../base/refusal.js';

export function withoutExtension(path: string): string {
  return path.slice(0, path.length - extname(path).length);
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(cannotRead(path))).isDirectory();
}

export async function firstFile(paths: readonly string[]): Promise<string | undefined> {
  for (const path of paths) {
    if (await isFile(path)) return path;
  }
  return undefined;
}

/** Leaves out what is hidden. It follows links to files, but not to folders, which could lead in a circle. */
export async function* filesBelow(folder: string): AsyncGenerator<string> {
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(cannotRead(folder))) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.')) continue;
    if (entry.isDirectory()) yield* filesBelow(path);
    else if (await isFile(path)) yield path;
  }
}

/** The paths in one folder, in order, but for what is hidden. */
export async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(cannotRead(folder));
  const files = entries.filter((entry) => !entry.isDirectory() && !entry.name.startsWith('.'));
  return files.map(({ name }) => join(folder, name)).sort();
}

export async function readWithin(path: string, limits: Limits): Promise<Uint8Array> {
  ensureWithin(limits, 'uploadBytes', (await stat(path).catch(cannotRead(path))).size, `bytes in ${path}`);
  return readFile(path).catch(cannotRead(path));
}

async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false;
}

function cannotRead(path: string): (error: NodeJS.ErrnoException) => never {
  return ({ code, message }) => {
    if (code === 'EISDIR') throw invalid(`${path} is a folder. Name a file in it.`);
    throw invalid(code === 'ENOENT' ? `There is no file or folder ${path}.` : `Cannot read ${path}: ${message}.`);
  };
}
