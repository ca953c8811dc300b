import { effect, signal } from '@preact/signals';
import { eventsOf } from '../api/events.js';
import { isRefusal } from '../api/service.js';
import { pause } from '../api/transport.js';
import { follow, reload } from './follow.js';
import { forgetMap } from './library.js';
import { hear, map, mapId, news, read } from './open-map.js';
import { noteUpload } from './pictures.js';
import { isSaving } from './writes.js';

const RECONNECT_MS = 1000;

/** A map that never stops changing is read no more often than this. */
const READ_EVERY_MS = 100;

/** True while the page would not hear of a change. */
export const isCutOff = signal(false);

/** Keeps the open map as it is stored, whoever changes it. */
export function keepMapFresh(): void {
  // A browser opens only six connections to a host, so a tab that is out of sight gives up its stream.
  const isInSight = signal(!document.hidden);
  document.addEventListener('visibilitychange', () => (isInSight.value = !document.hidden));
  effect(() => {
    const leaving = new AbortController();
    if (mapId.value && isInSight.value) listen(mapId.value, leaving.signal);
    return () => leaving.abort();
  });

  follow(
    () => {
      const isStale = map.value && news.value?.id === map.value.id && news.value.revision > map.value.revision;
      // A write reads the map when it is done.
      return isStale && !isSaving.value ? news.value : undefined;
    },
    ({ id }, signal) => read(id, signal).then(() => pause(READ_EVERY_MS)),
  );
}

async function listen(id: string, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      for await (const event of eventsOf(id, signal)) {
        if (event === 'deleted') return forgetMap(id);
        if (isCutOff.peek()) reload();
        isCutOff.value = false;
        const wasMissed = event.bounds === undefined && event.revision > (map.peek()?.revision ?? 0);
        if (wasMissed || event.bounds === null) noteUpload(event.revision);
        hear(id, event.revision);
      }
    } catch (error) {
      if (signal.aborted) return;
      if (isRefusal(error, 'MAP_NOT_FOUND')) return forgetMap(id);
      isCutOff.value = true;
      // The user has declined to give a key, and is not to be asked every second.
      if (isRefusal(error, 'UNAUTHORIZED')) return;
    }
    await pause(RECONNECT_MS);
  }
}
