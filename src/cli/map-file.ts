import type { Limits } from '../base/limits.js';
import { UploadOptionsSchema } from '../contract/upload-options.js';
import type { GridMap } from '../grid/grid-map.js';
import type { Imported } from '../import/import-map.js';
import type { UploadFlags } from './upload-flags.js';

/** Reads a map from disk, with the files that it uses and its `.options` file, and tells how far it has got. */
export async function importFile(
  path: string,
  flags: UploadFlags,
  limits: Limits,
  onProgress?: (share: number) => void,
): Promise<Imported> {
  // Loaded late, so that the other commands start without the readers.
  const [{ readFound }, { importMap }] = await Promise.all([
    import('../import/folder.js'),
    import('../import/import-map.js'),
  ]);
  const { files, options } = await readFound({ path }, limits);
  const names = Object.keys(UploadOptionsSchema.properties) as (keyof UploadFlags)[];
  const given = names.flatMap((name) => (flags[name] ?? []).map((value) => [name, value] as const));
  const kept = options.filter(([name]) => !given.some(([flag]) => flag === name));
  return importMap(files, [...kept, ...given], limits, onProgress);
}

/** A baked file's warnings are another's text, so no control character of theirs reaches the terminal. */
export function printWarnings(path: string, { warnings }: GridMap): void {
  for (const { code, message } of warnings)
    console.error(`${path}: warning ${code}: ${message}`.replace(/\p{Cc}/gu, ' '));
}
