/**
 * What has been worked out from one grid's cells: eroded copies, overlays, regions and indexes, by a key that says all
 * that they depend on. Entries are plain data in shared memory, so what one thread makes serves every thread.
 */
export interface Shelf {
  get(key: string): object | undefined;
  set(key: string, entry: object): void;
}

export function shelved<Entry extends object>(shelf: Shelf, key: string, make: () => Entry): Entry {
  let entry = shelf.get(key) as Entry | undefined;
  if (entry === undefined) {
    entry = make();
    shelf.set(key, entry);
  }
  return entry;
}
