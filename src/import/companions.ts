import { win32 } from 'node:path';
import type { UploadFile } from './reader.js';

/** The last part of a path from any system. */
export function baseNameOf(path: string): string {
  return win32.basename(path);
}

/** The uploaded file that a map names by a path. The path itself is never opened. */
export function findCompanion(files: readonly UploadFile[], path: string): UploadFile | undefined {
  const wanted = baseNameOf(path);
  const loosely = (name: string): string => baseNameOf(name).normalize().toLowerCase();
  return (
    files.find(({ name }) => name === path) ??
    files.find(({ name }) => baseNameOf(name) === wanted) ??
    files.find(({ name }) => loosely(name) === loosely(wanted))
  );
}
