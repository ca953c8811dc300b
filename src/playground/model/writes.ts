import { computed, signal } from '@preact/signals';
import { answerTo, isRefusal, onlyOn, service } from '../api/service.js';
import type { Edits, MapDescription } from '../api/types.js';
import { type Geometry, gridFactsOf } from './geometry.js';
import { dismissRemarks, explain, notify } from './notice.js';
import { hear, mapId, read, type Snapshot, snapshot } from './open-map.js';

/** On a map that others keep changing. */
const MOST_TRIES = 12;
const MOST_UNDOS = 100;

/** Something that the user does to a stored map. */
export interface Change {
  /** Completes "Could not …". */
  readonly verb: string;
  /** The grid that its points are on, if it has any. */
  readonly grid?: Geometry;
  /** The map as it will be. */
  preview?(before: Snapshot): Snapshot;
  /**
   * Writes it, on the condition that the map is still `latest`, and gives the change that undoes it, if one can. It is
   * called again when someone else got in first.
   */
  make(latest: Snapshot): Promise<Change | undefined>;
}

/** A change that makes no sense on the map as it is. Trying again would not help. */
export class Objection extends Error {}

interface Entry {
  readonly id: string;
  readonly change: Change;
}

const unsaved = signal<readonly Entry[]>([]);
const undos = signal<readonly Entry[]>([]);
const jobs = signal(0);
let lastJob: Promise<unknown> = Promise.resolve();

export const isSaving = computed(() => jobs.value > 0);

/** Whether the last change was stored. */
export const isSaved = signal(false);

/** The open map with the changes that are on their way. Controls show this, so one that fails springs back. */
export const expected = computed(() => {
  const waiting = unsaved.value.filter(({ id }) => id === mapId.value);
  return snapshot.value && waiting.reduce((map, { change }) => change.preview?.(map) ?? map, snapshot.value);
});

export const nextUndo = computed(() => undos.value.findLast(({ id }) => id === mapId.value));

/** Runs writes one at a time, in the order in which the user made them. */
export function inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
  jobs.value++;
  const done = lastJob.then(job).finally(() => jobs.value--);
  lastJob = done.catch(() => undefined);
  return done;
}

/** Makes a change to the open map. It resolves when the page shows the outcome, good or bad. */
export function save(change: Change, id = mapId.peek() as string): Promise<void> {
  const entry = { id, change };
  dismissRemarks();
  unsaved.value = [...unsaved.peek(), entry];
  return inTurn(async () => {
    const undoing = await carryOut(entry, () => save(change, id));
    if (undoing) undos.value = [...undos.peek(), { id, change: undoing }].slice(-MOST_UNDOS);
    unsaved.value = unsaved.peek().filter((other) => other !== entry);
  });
}

/** Takes back this page's last change to the open map, even one that is still on its way. */
export function undo(): Promise<void> {
  const id = mapId.peek();
  dismissRemarks();
  return inTurn(async () => {
    const entry = undos.peek().findLast((each) => each.id === id);
    undos.value = undos.peek().filter((other) => other !== entry);
    if (entry) await carryOut(entry, () => save(entry.change, id));
  });
}

/** For when what they would bring back is gone. */
export function forgetUndos(id: string): void {
  undos.value = undos.peek().filter((entry) => entry.id !== id);
}

export async function patch(map: MapDescription, body: Edits): Promise<void> {
  const params = { path: { id: map.id } };
  hear(map.id, (await answerTo(service.PATCH('/v1/maps/{id}', { params, headers: onlyOn(map), body }))).revision);
}

async function carryOut(entry: Entry, retry: () => void): Promise<Change | undefined> {
  isSaved.value = false;
  try {
    const undoing = await makeOnLatest(entry);
    isSaved.value = undoing !== undefined;
    // It is stored even if this fails, and then the map is read as after anyone's change.
    await read(entry.id).catch(() => undefined);
    return undoing;
  } catch (error) {
    notify(`Could not ${entry.change.verb}. ${explain(error)}`, error instanceof Objection ? undefined : retry);
    return undefined;
  }
}

async function makeOnLatest({ id, change }: Entry): Promise<Change | undefined> {
  const shown = snapshot.peek();
  for (let tries = 1; ; tries++) {
    const latest = tries === 1 && shown?.map.id === id ? shown : await read(id);
    if (change.grid && gridFactsOf(change.grid.facts) !== gridFactsOf(latest.map)) {
      throw new Objection('The map has been baked to another size or scale. Look at it, and do that again.');
    }
    try {
      return await change.make(latest);
    } catch (error) {
      if (!isRefusal(error, 'REVISION_MISMATCH') || tries === MOST_TRIES) throw error;
    }
  }
}
