import { Refusal } from '../base/refusal.js';
import type { Warning } from '../grid/grid-map.js';
import type { GridSize } from '../grid/lattice.js';
import type { Survey } from '../movement/survey.js';
import type { Reading, Symptom, UploadFile } from './reader.js';
import { quoteAll } from './wording.js';

export function ensureWalkable(reading: Reading, { walkableCells }: Survey): void {
  if (walkableCells > 0) return;
  const refusal = new Refusal('NO_WALKABLE_CELLS', `No cell is walkable. ${reading.describeContent()}`);
  throw refusal.suggesting(...(reading.suggestFor?.('NO_WALKABLE_CELLS') ?? []));
}

/** What looks wrong with a map of any format. Its reader knows which other readings would cure it. */
export function* symptomWarnings(
  reading: Reading,
  { width, height }: GridSize,
  { walkableCells, regions, largestRegion }: Survey,
  companions: readonly UploadFile[],
): Generator<Warning> {
  const warning = (code: Symptom, message: string): Warning => ({
    code,
    message,
    suggestions: reading.suggestFor?.(code),
  });
  const unused = companions.filter((file) => !reading.used?.includes(file)).map(({ name }) => name);
  if (unused.length > 0) {
    yield warning('UNUSED_FILES', `These files came with the map, but were not used: ${quoteAll(unused)}.`);
  }
  if (walkableCells === width * height) {
    yield warning('NO_WALLS', 'Every cell is walkable. If the map has walls, say what is floor with `walkable`.');
  }
  if (largestRegion < walkableCells / 2) {
    yield warning(
      'FRAGMENTED',
      `The walkable cells fall into ${regions} regions, and the largest holds only ${largestRegion} of ` +
        `${walkableCells}. If they should be joined, look at the map's image and at \`walkable\` and \`moves\`.`,
    );
  }
}
