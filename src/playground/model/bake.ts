import { type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { sourceFiles } from '../api/downloads.js';
import { answerTo, isRefusal, onlyOn, Refused, service } from '../api/service.js';
import type { MapDescription, Suggestion } from '../api/types.js';
import { areAlike, FEATURE_LISTS } from './features.js';
import { visit } from './library.js';
import { explain } from './notice.js';
import { hear, mapId, read, type Snapshot } from './open-map.js';
import { changesBetween, type OptionChanges, readOptionsFile, withChanges } from './options.js';
import { noteUpload } from './pictures.js';
import { nameFrom } from './words.js';
import { type Change, forgetUndos, inTurn, isSaved, patch, save } from './writes.js';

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

/** The files that name others, and so give the map its name. */
const LEADING = /\.(ya?ml|tmx|tmj|ldtk)$/i;
/** Those, and the files that are no map without one of them. */
const INCOMPLETE = /\.(ya?ml|tmx|tmj|ldtkl?|tsx|tsj|tx|tj)$/i;

/** The question that an upload waits on, while there is one. */
export const consultation = signal<Consultation>();

/** Cancels the upload that is under way, while there is one. */
export const baking = signal<AbortController>();

/** Bakes files as a new map, or adds them to an upload that was refused for want of them. */
export async function bakeFiles(given: readonly File[]): Promise<void> {
  const optionsFile = given.find(({ name }) => /\.options$/i.test(name));
  const asking = consultation.peek();
  const held = asking && (lacksFiles(asking) || (optionsFile && given.length === 1)) ? asking.upload : undefined;
  const byName = new Map([...(held?.files ?? []), ...given].map((file) => [file.name, file]));
  const files = [...byName.values()].filter((file) => file !== optionsFile);
  if (files.length === 0) throw new Error('Choose the file of a map too: a picture, a drawing, a ROS or a Tiled map.');
  const options = optionsFile ? await readOptionsFile(optionsFile) : (held?.options ?? '');
  const leader = files.find(({ name }) => LEADING.test(name)) ?? files[0];
  const id = held?.files.includes(leader) ? held.id : (nameFrom(leader.name.replace(/\.[^.]*$/, '')) ?? 'map');
  asking?.answer(held && { ...held, id, files, options });
  if (held === undefined) await inTurn(() => storeAsNew({ id, files, options }));
}

export function lacksFiles({ upload, obstacle }: Consultation): boolean {
  return obstacle.kind === 'refused' && obstacle.isNew && upload.files.some(({ name }) => INCOMPLETE.test(name));
}

/** A bake that has not begun. It takes in later changes, so that five clicks on an arrow are not five bakes. */
let nextBake: { readonly id: string | undefined; readonly changes: Signal<OptionChanges> } | undefined;

/** Bakes the open map's source again. The options that are not named stay as they are stored. */
export function rebake(changes: OptionChanges): void {
  if (nextBake && nextBake.id === mapId.peek()) {
    nextBake.changes.value = new Map([...nextBake.changes.peek(), ...changes]);
    return;
  }
  const bake = { id: mapId.peek(), changes: signal(changes) };
  nextBake = bake;
  inTurn(async () => {
    if (nextBake === bake) nextBake = undefined;
  });
  save(rebaking(bake.changes));
}

function rebaking(changes: ReadonlySignal<OptionChanges>): Change {
  const optionsOf = ({ source }: MapDescription): string => withChanges(source.options, changes.value);
  return {
    verb: 'bake the map again',
    preview: ({ map, ...rest }) => ({ ...rest, map: { ...map, source: { ...map.source, options: optionsOf(map) } } }),
    async make({ map }) {
      const { id, source } = map;
      let next: Upload | undefined = { id, files: await sourceFiles(id, source.files), options: optionsOf(map) };
      while (next) {
        const upload: Upload = next;
        try {
          const baked = await send(upload, map);
          return baked && rebaking(signal(changesBetween(baked.source.options, source.options)));
        } catch (error) {
          if (!(error instanceof Refused) || !isAboutUpload(error)) throw error;
          const { suggestions } = error;
          const isLossy = error.code === 'WOULD_DISCARD';
          next = await consult(upload, isLossy ? { kind: 'lossy', stored: map, suggestions } : refusal(error, false));
        }
      }
      return undefined;
    },
  };
}

async function storeAsNew(first: Upload): Promise<void> {
  for (let next: Upload | undefined = first; next; ) {
    const upload: Upload = next;
    try {
      const stored = await lookUp(upload.id);
      if (stored && !isAgreed(upload, stored.map)) next = await consult(upload, { kind: 'taken', stored: stored.map });
      else return await replace(upload, stored);
    } catch (error) {
      if (!isRefusal(error, 'REVISION_MISMATCH')) next = await consult(upload, refusal(error, true));
    }
  }
}

async function replace(upload: Upload, stored: Snapshot | undefined): Promise<void> {
  if ((await send(upload, stored?.map)) === undefined) return;
  const latest = await read(upload.id);
  if (stored && !upload.keepsFeatures) await removeLeftovers(stored, latest);
  isSaved.value = true;
  if (upload.id !== mapId.peek()) await visit({ id: upload.id });
}

/** The service keeps a map's features through an upload. A baked file brings its own, which are left alone. */
async function removeLeftovers(before: Snapshot, after: Snapshot): Promise<void> {
  if (after.map.source.files.some((name) => name.endsWith('.pathbake'))) return;
  const removals = FEATURE_LISTS.flatMap((list) => {
    const old = new Map(before[list].map((feature) => [feature.name, feature]));
    const left = after[list].filter((feature) => !('imported' in feature) && areAlike(feature, old.get(feature.name)));
    return left.length > 0 ? [[list, Object.fromEntries(left.map(({ name }) => [name, null]))]] : [];
  });
  if (removals.length > 0) await patch(after.map, Object.fromEntries(removals));
}

/** By a list, because asking for a map that is not there would be an error. */
async function lookUp(id: string): Promise<Snapshot | undefined> {
  const { maps } = await answerTo(service.GET('/v1/maps', { params: { query: { prefix: id, limit: 1 } } }));
  return maps[0]?.id === id ? read(id) : undefined;
}

/** Leave to overwrite a map holds while what the user was told of it is true. */
function isAgreed({ overwrites }: Upload, stored: MapDescription): boolean {
  return (['id', 'edited', ...FEATURE_LISTS] as const).every((fact) => overwrites?.[fact] === stored[fact]);
}

function isAboutUpload({ code = '' }: Refused): boolean {
  return /^(INVALID_REQUEST|WOULD_DISCARD|LIMIT_EXCEEDED|UNREADABLE_MAP|NO_WALKABLE_CELLS)$/.test(code);
}

function refusal(error: unknown, isNew: boolean): Obstacle {
  const suggestions = error instanceof Refused ? error.suggestions : [];
  return { kind: 'refused', problem: explain(error), suggestions, isNew };
}

async function consult(upload: Upload, obstacle: Obstacle): Promise<Upload | undefined> {
  const next = await new Promise<Upload | undefined>((answer) => (consultation.value = { upload, obstacle, answer }));
  consultation.value = undefined;
  return next;
}

/** Gives nothing if the user cancels it. The service stores no upload whose caller has hung up. */
async function send(upload: Upload, stored: MapDescription | undefined): Promise<MapDescription | undefined> {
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
