// One way of timing for all that is compared: the same pairs, each answered once, after the same warm-up on others.
import type { Pair } from '../maps/bench-map.js';
import { chance } from '../maps/noise.js';
import { mean, spread } from '../measure.js';
import { median } from '../service/timing.js';

const HEATS = 5;
export const WARM_UP_MS = 100;

/** No pair is in two heats, or in a heat and the warm-up. */
export interface Course {
  readonly heats: readonly (readonly Pair[])[];
  readonly warmUp: readonly Pair[];
}

export interface Lap {
  readonly pair: Pair;
  readonly microseconds: number;
  /** `Infinity` when there is no route. */
  readonly cost: number;
}

/** Warms up for `WARM_UP_MS`, then answers each pair of the heat once. It gives nothing if it has to give up. */
export type Runner = (heat: readonly Pair[], warmUp: readonly Pair[]) => Promise<Lap[] | undefined>;

export interface Finish {
  /** For a route, in the median heat, so that one pause of the machine does not count. */
  readonly microseconds: number;
  readonly laps: readonly Lap[];
}

/** Deals up to `count` pairs, evenly spread over the scenario, into heats. At least half are left to warm up on. */
export function layCourse(scenario: readonly Pair[], count: number): Course {
  const pairs = [...new Map(scenario.map((pair) => [endsOf(pair), pair])).values()];
  const timed = spread(pairs, Math.min(count, Math.ceil(pairs.length / 2)));
  const heatCount = Math.min(HEATS, timed.length);
  return {
    heats: Array.from({ length: heatCount }, (_, heat) => timed.filter((_, place) => place % heatCount === heat)),
    // A scenario is sorted by length, and a slow runner gets through only the first few.
    warmUp: shuffled(pairs.filter((pair) => !timed.includes(pair))),
  };
}

/** The same either way round, as the way back reads the same data. */
function endsOf({ from, to }: Pair): string {
  return [`${from.x},${from.y}`, `${to.x},${to.y}`].sort().join(' ');
}

function shuffled<Item>(items: readonly Item[]): Item[] {
  const lots = items.map((item, place) => ({ item, lot: chance(place, 0, 0) }));
  return lots.sort((one, other) => one.lot - other.lot).map(({ item }) => item);
}

/** The runners take turns at each heat, so that a change in the machine's speed falls on all. */
export async function race(runners: readonly Runner[], { heats, warmUp }: Course): Promise<(Finish | undefined)[]> {
  const records: (Lap[][] | undefined)[] = runners.map(() => []);
  for (const heat of heats) {
    for (const [lane, runner] of runners.entries()) {
      const laps = records[lane] && (await runner(heat, warmUp));
      if (laps) records[lane]?.push(laps);
      else records[lane] = undefined;
    }
  }
  return records.map((record) => record && finishOf(record));
}

/** Gives each runner the same time on the warm-up pairs, for what takes longer to reach its speed than a heat allows. */
export async function rehearse(runners: readonly Runner[], { warmUp }: Course, ms: number): Promise<void> {
  const rounds = Math.ceil(ms / WARM_UP_MS);
  for (const runner of runners) {
    const end = performance.now() + ms;
    for (let round = 0; performance.now() < end; round++)
      await runner([], warmUp.slice(Math.floor((round * warmUp.length) / rounds)));
  }
}

function finishOf(heats: readonly Lap[][]): Finish {
  return { microseconds: median(heats.map(microsecondsALap)), laps: heats.flat() };
}

export function microsecondsALap(laps: readonly Lap[]): number {
  return mean(laps.map(({ microseconds }) => microseconds));
}

/** A pathfinder in this process. Only the search that `prepare` gives is timed. */
export interface Pathfinder<Answer> {
  prepare(pair: Pair): () => Answer;
  /** Throws when the answer is no route between the pair. */
  costOf(answer: Answer, pair: Pair): number;
}

export function runnerOf<Answer>({ prepare, costOf }: Pathfinder<Answer>, now = () => performance.now()): Runner {
  const answer = (pair: Pair): { pair: Pair; microseconds: number; found: Answer } => {
    const search = prepare(pair);
    const start = now();
    const found = search();
    return { pair, microseconds: 1000 * (now() - start), found };
  };
  return async (heat, warmUp) => {
    const end = now() + WARM_UP_MS;
    for (let turn = 0; warmUp.length > 0 && now() < end; turn++) answer(warmUp[turn % warmUp.length]);
    // Checks wait for the end of the heat, or they would push the pathfinder's data out of the caches.
    return heat.map(answer).map(({ found, ...lap }) => ({ ...lap, cost: costOf(found, lap.pair) }));
  };
}
