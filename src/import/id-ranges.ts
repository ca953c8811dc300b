import { invalid } from '../base/refusal.js';

/** The ids from `first` to `last`, both included. */
export interface IdRange {
  readonly first: number;
  readonly last: number;
}

/** Reads `7` or `1-4`. */
export function parseRange(text: string): IdRange | undefined {
  const [, first, last = first] = /^(\d{1,10})(?:\s*-\s*(\d{1,10}))?$/.exec(text.trim()) ?? [];
  return Number(first) <= Number(last) ? { first: Number(first), last: Number(last) } : undefined;
}

/** The last of some items, sorted by `first`, that starts at or before an id. */
export function lastFrom<Item extends { readonly first: number }>(
  items: readonly Item[],
  id: number,
): Item | undefined {
  let low = -1;
  for (let high = items.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (items[middle].first <= id) low = middle;
    else high = middle - 1;
  }
  return items[low];
}

/** The terrain codes that options give to ranges of ids. A range costs the same however long it is. */
export class CodesById {
  private readonly runs: { first: number; last: number; code: number }[] = [];

  constructor(codes: Iterable<readonly [IdRange, number]>) {
    for (const [{ first, last }, code] of [...codes].sort(([one], [other]) => one.first - other.first)) {
      const run = this.runs.at(-1);
      if (run === undefined || run.last < first) this.runs.push({ first, last, code });
      else if (run.code === code) run.last = Math.max(run.last, last);
      else throw invalid(`Option terrain gives ${first} to two terrains.`);
    }
  }

  get(id: number): number | undefined {
    const run = lastFrom(this.runs, id);
    return run && id <= run.last ? run.code : undefined;
  }
}
