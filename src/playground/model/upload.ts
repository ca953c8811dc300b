// Sends files to the service, and asks the user when something stands in the way.
import { signal } from '@preact/signals';
import { answerTo, onlyOn, Refused, service } from '../api/service.js';
import type { MapDescription, Suggestion } from '../api/types.js';
import { FEATURE_LISTS } from './features.js';
import { explain } from './notice.js';
import { hear, mapId } from './open-map.js';
import { withChanges } from './options.js';
import { noteUpload } from './pictures.js';
import { forgetUndos } from './writes.js';

export interface Upload {
  readonly id: string;
  readonly files: readonly File[];
  /** As a query string. */
  readonly options: string;
  /** The stored map that the user has agreed to overwrite, as it was when they were asked. */
  readonly overwrites?: MapDescription;
  readonly keepsFeatures?: boolean;
}

/** What stands in the way of an upload: a map of that name, work that would be lost, or a fault of the files. */
export type Obstacle = { readonly suggestions?: readonly Suggestion[] } & (
  | { readonly kind: 'taken' | 'lossy'; readonly stored: MapDescription }
  | { readonly kind: 'refused'; readonly problem: string; readonly isNew: boolean }
);

export interface Consultation {
  readonly upload: Upload;
  readonly obstacle: Obstacle;
  /** With the upload to try next, or with none to give up. */
  answer(next?: Upload): void;
}

/** The question that an upload waits on, while there is one. */
export const consultation = signal<Consultation>();

/** Cancels the upload that is under way, while there is one. */
export const baking = signal<AbortController>();

/** Leave to overwrite a map holds while what the user was told of it is true. */
export function isAgreed({ overwrites }: Upload, stored: MapDescription): boolean {
  return (['id', 'edited', ...FEATURE_LISTS] as const).every((fact) => overwrites?.[fact] === stored[fact]);
}

export function refusal(error: unknown, isNew: boolean): Obstacle {
  const suggestions = error instanceof Refused ? error.suggestions : [];
  return { kind: 'refused', problem: explain(error), suggestions, isNew };
}

export async function consult(upload: Upload, obstacle: Obstacle): Promise<Upload | undefined> {
  const next = await new Promise<Upload | undefined>((answer) => (consultation.value = { upload, obstacle, answer }));
  consultation.value = undefined;
  return next;
}

/** Gives nothing if the user cancels it. The service stores no upload whose caller has hung up. */
export async function send(upload: Upload, stored: MapDescription | undefined): Promise<MapDescription | undefined> {
  const { id, files, options } = upload;
  const form = new FormData();
  for (const file of files) form.append('file', file);
  const isForced = stored !== undefined && isAgreed(upload, stored);
  const cancel = new AbortController();
  baking.value = cancel;
  try {
    const baked = await answerTo(
      service.PUT('/v1/maps/{id}', {
        params: { path: { id } },
        querySerializer: () => withChanges(options, new Map(isForced ? [['force', ['true']]] : [])),
        headers: stored ? onlyOn(stored) : { 'If-None-Match': '*' },
        body: form,
        signal: cancel.signal,
      }),
    );
    if (isForced) forgetUndos(id);
    if (id === mapId.peek()) noteUpload(baked.revision);
    hear(id, baked.revision);
    return baked;
  } catch (error) {
    if (cancel.signal.aborted) return undefined;
    throw error;
  } finally {
    baking.value = undefined;
  }
}
