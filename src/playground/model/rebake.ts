import { type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { sourceFiles } from '../api/downloads.js';
import { Refused } from '../api/service.js';
import type { MapDescription } from '../api/types.js';
import { mapId } from './open-map.js';
import { changesBetween, type OptionChanges, withChanges } from './options.js';
import { consult, refusal, send, type Upload } from './upload.js';
import { type Change, inTurn, save } from './writes.js';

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

function isAboutUpload({ code = '' }: Refused): boolean {
  return /^(INVALID_REQUEST|WOULD_DISCARD|LIMIT_EXCEEDED|UNREADABLE_MAP|NO_WALKABLE_CELLS)$/.test(code);
}
