export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The figures of this many runs, one after another. */
export async function repeat(times: number, measure: (run: number) => Promise<number>): Promise<number[]> {
  const figures: number[] = [];
  for (let run = 0; run < times; run++) figures.push(await measure(run));
  return figures;
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.floor(share * (values.length - 1))];
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}
