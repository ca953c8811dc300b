import type { BoundedChange } from '../../changes/feature-change.js';
import type { Warning } from '../../grid/grid-map.js';
import { applied } from '../../grid/live-map.js';
import { NO_SPANS } from '../../grid/spans.js';
import type { Change, FeatureName } from '../../store/store.js';
import type { Patched } from '../../workers/map-tasks.js';
import { encodeSpans, kindOf, type Outline, summaryOf, toStored } from '../maps/outline.js';

/** A change to the store, and what the map is after it. */
export interface Draft {
  readonly change: Change;
  readonly after: Omit<Outline, 'head'>;
  /** What a copy is made of. */
  readonly original?: Outline;
  /** For the writer alone. */
  readonly warnings?: readonly Warning[];
}

/** The log is cut back at each revision that is a multiple of this, and at a change that is much of all the edits. */
const CHECKPOINT_EVERY = 256;
const LARGE_CHANGE = 1024;

/** The draft of a change to a map that stays what it is. */
export function draftOf(
  before: Outline,
  { change, bounds, warnings, survey = before.survey, fold }: BoundedChange & Partial<Patched>,
): Draft {
  const changed = { ...applied(before, change), survey };
  const after = fold ? { ...changed, base: fold.base, edits: NO_SPANS, isCopy: false } : changed;
  const { cells, features, fields } = change;
  const written = features.flatMap(({ list, feature }) => (feature ? toStored(kindOf(list), feature) : []));
  const removed = features.filter(({ feature }) => !feature).map(({ list, name }): FeatureName => [kindOf(list), name]);
  const isLarge = cells.length > Math.max(LARGE_CHANGE, after.edits.length / 8);
  const log = fold
    ? { reset: { grid: { digest: fold.base.digest, bytes: fold.grid } }, droppedIndexes: 'all' as const }
    : {
        cells: encodeSpans(cells),
        checkpoint: isLarge || (before.revision + 1) % CHECKPOINT_EVERY === 0 ? encodeSpans(after.edits) : undefined,
        droppedIndexes: removed.filter(([kind]) => kind === 'profile').map(([, name]) => name),
      };
  const type = fields.edited || features.length === 0 ? 'grid' : written.length > 0 ? 'put-feature' : 'delete-feature';
  const summary = fields.edited ? summaryOf(after) : undefined;
  return {
    after,
    warnings,
    change: { type, summary, written, removed, bounds: JSON.stringify(bounds), expiresAt: firstExpiry(after), ...log },
  };
}

/** In ms since 1970. */
export function firstExpiry({ zones }: Pick<Outline, 'zones'>): number | undefined {
  let first: string | undefined;
  for (const { expiresAt } of zones)
    if (expiresAt !== undefined && (first === undefined || expiresAt < first)) first = expiresAt;
  return first === undefined ? undefined : Date.parse(first);
}
