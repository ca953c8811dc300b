import { signal } from '@preact/signals';
import { answerTo, Refused, service } from '../api/service.js';
import { sourceFiles } from '../api/source-files.js';
import { showMap } from './library.js';
import { explain } from './notice.js';
import { map } from './open-map.js';

export interface Upload {
  readonly id: string;
  readonly files: readonly File[];
  /** As a query string. */
  readonly options: string;
  /** What it may overwrite: nothing, a map's cells, or also the edits, zones and links that it would lose. */
  readonly replaces: 'nothing' | 'cells' | 'all';
}

export interface FailedUpload extends Upload {
  readonly problem: string;
  /** True when only the stored map was in the way. */
  readonly clashes: boolean;
}

export const isBaking = signal(false);

/** Counts this page's uploads, which may replace a source by another of the same name. */
export const uploadCount = signal(0);

/** Kept, so that the user can change its id or options and try again. */
export const failedUpload = signal<FailedUpload>();

/** Bakes files as a new map. One that ends in `.options` gives the options, as it does on the command line. */
export async function bakeFiles(given: readonly File[]): Promise<void> {
  const optionsFile = given.find(({ name }) => name.endsWith('.options'));
  const files = given.filter((file) => file !== optionsFile);
  if (files.length === 0) throw new Error('Choose the file of a map too: a picture, a drawing, a ROS or a Tiled map.');
  const main = files.find(({ name }) => /\.(ya?ml|tmx|tmj)$/i.test(name)) ?? files[0];
  await bake({ id: idFor(main.name), files, options: (await optionsFile?.text()) ?? '', replaces: 'nothing' });
}

/** Bakes the open map's source again. */
export async function rebake(options: string): Promise<void> {
  const shown = map.peek();
  if (shown === undefined) return;
  await bake({ id: shown.id, files: await sourceFiles(shown.id, shown.source.files), options, replaces: 'cells' });
}

export async function bake(upload: Upload): Promise<void> {
  isBaking.value = true;
  try {
    showMap(await answerTo(send(upload)));
    uploadCount.value++;
    failedUpload.value = undefined;
  } catch (error) {
    const code = error instanceof Refused ? error.code : undefined;
    const isTaken = code === 'REVISION_MISMATCH';
    const problem = isTaken
      ? `There is a map called ${upload.id} already. Rename yours, or replace it.`
      : explain(error);
    failedUpload.value = { ...upload, problem, clashes: isTaken || code === 'WOULD_DISCARD' };
  } finally {
    isBaking.value = false;
  }
}

function send({ id, files, options, replaces }: Upload) {
  const form = new FormData();
  for (const file of files) form.append('file', file);
  const query = new URLSearchParams(options.trim());
  if (replaces === 'all') query.set('force', 'true');
  return service.PUT('/v1/maps/{id}', {
    params: { path: { id } },
    querySerializer: () => query.toString(),
    headers: replaces === 'nothing' ? { 'If-None-Match': '*' } : {},
    body: form,
  });
}

function idFor(fileName: string): string {
  const stem = fileName.replace(/\.[^.]*$/, '').normalize('NFD');
  const words = stem.replace(/\p{Mark}/gu, '').match(/[A-Za-z0-9][\w.-]*/g);
  return words?.join('-').slice(0, 128) ?? 'map';
}
