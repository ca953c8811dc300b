import { keyOf, type Profile } from '../movement/profile.js';

/** Raised with each change to an index's layout. An index is a cache, so an older one is rebuilt, not migrated. */
export const INDEX_FORMAT = 5;

/** Where a profile's index is kept, on a shelf and in the store. An empty buffer there says that none fits. */
export function indexKey(profile: Profile): string {
  return `index ${INDEX_FORMAT} ${keyOf(profile)}`;
}
