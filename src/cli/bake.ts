import { mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import type { Limits } from '../base/limits.js';
import { invalid, Refusal } from '../base/refusal.js';
import type { GridMap } from '../grid/grid-map.js';
import type { Found } from '../import/folder.js';
import { limitsFrom } from '../settings/settings.js';
import { type ImportedFile, importFile } from './map-file.js';
import { ProgressBar } from './progress-bar.js';
import { type UploadFlags, withUploadFlags } from './upload-flags.js';

type Flags = UploadFlags & { readonly out: string };

export function bakeCommand(): Command {
  const command = new Command('bake')
    .summary('bake a map, or a folder of maps, without a server')
    .description(
      'Bake a map, or every map in a folder, to ID.pathbake files that can be uploaded or served with --maps.\n' +
        '3/12.png is map 3.12, and takes its own options from 3/12.options. If any map fails, the exit code is 1.',
    )
    .argument('<path>', 'a map, or a folder of maps')
    .requiredOption('--out <folder>', 'where the baked files go');
  return withUploadFlags(command).action(bakeAll);
}

async function bakeAll(path: string, flags: Flags): Promise<void> {
  const limits = limitsFrom(process.env);
  const { findMaps } = await import('../import/folder.js');
  const maps = await findMaps(path, limits, flags.out);
  if (maps.length === 0) throw invalid(`There is no map in ${path}. See docs/maps.md for the files that are read.`);
  const failures = await bakeEach(maps, flags, limits);
  if (failures === 0) return;
  if (maps.length > 1) console.error(`pathbake: ${failures} of ${maps.length} maps could not be baked.`);
  process.exitCode = 1;
}

/** A map that is refused does not stop the others. Gives their number. */
async function bakeEach(maps: readonly Found[], flags: Flags, limits: Limits): Promise<number> {
  const sizes = await Promise.all(maps.map(async ({ path }) => (await stat(path)).size + 1));
  const total = sizes.reduce((sum, size) => sum + size);
  const bar = new ProgressBar(process.stderr);
  let failures = 0;
  let done = 0;
  try {
    for (const [index, found] of maps.entries()) {
      const onProgress = (share: number): void =>
        bar.update((done + share * sizes[index]) / total, `${found.id} (${index + 1} of ${maps.length})`);
      onProgress(0);
      try {
        const imported = await importFile(found.path, flags, limits, { isOneOfMany: maps.length > 1, onProgress });
        const target = await save(imported.map, flags.out, found.id);
        bar.clear();
        report(found.id, imported, target);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        bar.clear();
        console.error(`pathbake: ${found.path}: ${error.message}`);
        failures++;
      }
      done += sizes[index];
    }
  } finally {
    bar.close();
  }
  return failures;
}

/** Writes beside the target and then renames, so that a bake that is cut short leaves the old file whole. */
async function save(map: GridMap, folder: string, id: string): Promise<string> {
  const { BAKED_EXTENSION, encodeBaked } = await import('../baked/baked-map.js');
  const target = join(folder, id + BAKED_EXTENSION);
  const draft = join(folder, `.${id}.${process.pid}`);
  await mkdir(folder, { recursive: true });
  try {
    await writeFile(draft, encodeBaked(map));
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
  return target;
}

function report(id: string, { map, survey, notes }: ImportedFile, target: string): void {
  const { width, height, source } = map;
  const regions = `${survey.regions} ${survey.regions === 1 ? 'region' : 'regions'}`;
  console.log(
    `${id}: ${width}×${height} ${source.format} (${source.rule}), ${survey.walkableCells} walkable cells in ${regions} -> ${target}`,
  );
  for (const note of notes) console.error(note);
}
