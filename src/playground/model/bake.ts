import { answerTo, isRefusal, service } from '../api/service.js';
import { areAlike, FEATURE_LISTS } from './features.js';
import { visit } from './library.js';
import { mapId, read, type Snapshot } from './open-map.js';
import { readOptionsFile } from './options.js';
import { type Consultation, consult, consultation, isAgreed, refusal, send, type Upload } from './upload.js';
import { nameFrom } from './words.js';
import { inTurn, isSaved, patch } from './writes.js';

/** The files that name others, and so give the map its name. */
const LEADING = /\.(ya?ml|tmx|tmj|ldtk)$/i;
/** Those, and the files that are no map without one of them. */
const INCOMPLETE = /\.(ya?ml|tmx|tmj|ldtkl?|tsx|tsj|tx|tj)$/i;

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
