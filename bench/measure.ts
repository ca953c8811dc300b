const LEAST_PASSES = 3;
const REPEAT_FOR_MS = 500;

export function timed<Result>(work: () => Result): { ms: number; result: Result } {
  const start = performance.now();
  const result = work();
  return { ms: performance.now() - start, result };
}

export function microsecondsInOnePass<Item>(items: readonly Item[], work: (item: Item) => unknown): number {
  const start = performance.now();
  for (const item of items) work(item);
  return (1000 * (performance.now() - start)) / items.length;
}

/** Microseconds an item, in the fastest of several passes over them all: other processes can only add time. */
export function microsecondsEach<Item>(items: readonly Item[], work: (item: Item) => unknown): number {
  const end = performance.now() + REPEAT_FOR_MS;
  let fastest = Infinity;
  for (let passes = 0; passes < LEAST_PASSES || performance.now() < end; passes++) {
    fastest = Math.min(fastest, microsecondsInOnePass(items, work));
  }
  return fastest;
}

export async function fastestMs(work: () => unknown, passes = 5): Promise<number> {
  let fastest = Infinity;
  for (let pass = 0; pass < passes; pass++) {
    const start = performance.now();
    await work();
    fastest = Math.min(fastest, performance.now() - start);
  }
  return fastest;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(mean(values.map(Math.log)));
}

/** At most `count` of the items, evenly spread. */
export function spread<Item>(items: readonly Item[], count: number): Item[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / length)]);
}
