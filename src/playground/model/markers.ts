import { batch, computed, effect, signal, untracked } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { Point } from '../api/types.js';
import { follow } from './follow.js';
import { distanceBetween, Geometry } from './geometry.js';
import { geometry, mapId, read, site, snapshot, subject } from './open-map.js';
import { spotOfPlace } from './places.js';
import { type End, endsNeeded } from './topic.js';

/** Where a marker stands: on a point in its map's units, or on a place by name. */
export interface Spot {
  readonly map: string;
  readonly at: Point | string;
}

export type Ends = { readonly [end in End]?: Spot };

/** The page's own markers are the best two of a lattice of points, this many a side. */
const PROBES_A_SIDE = 7;

const chosen = signal<Ends>({});

/** The markers that the page is to place itself, so that a map opens with a route on it. */
const leftToPage = signal<readonly End[]>([]);

const proposed = follow(
  () => (leftToPage.value.length > 0 ? (site.value?.maps ?? geometry.value) : undefined),
  async (where, signal): Promise<Ends> => {
    const [start, goal] = where instanceof Geometry ? await farApart(where, signal) : await acrossFloors(where, signal);
    return { start, goal };
  },
  subject,
);

export const ends = computed((): Ends => {
  const standIns = leftToPage.value.map((end) => [end, proposed.value?.[end]]);
  return { ...chosen.value, ...Object.fromEntries(standIns) };
});

export const isProposed = computed(() => leftToPage.value.length === 2);

/** The marker that a click places: the first that the user has not, or else the last. */
export const nextEnd = computed(() => endsNeeded().find((end) => !chosen.value[end]) ?? endsNeeded().at(-1));

/** With none given, the page places both. */
export function startWith(given: Ends): void {
  batch(() => {
    chosen.value = given;
    leftToPage.value = given.start || given.goal ? [] : ['start', 'goal'];
  });
}

export function clearEnds(): void {
  batch(() => {
    chosen.value = {};
    leftToPage.value = [];
  });
}

export function moveEnd(end: End, at: Spot['at'], map = mapId.peek() as string): void {
  batch(() => {
    chosen.value = { ...chosen.peek(), [end]: { map, at } };
    leftToPage.value = leftToPage.peek().filter((other) => other !== end);
  });
}

/** Where a marker is on the open map, in its units. */
export function pointOfEnd(end: End): Point | undefined {
  const [grid, spot] = [geometry.value, ends.value[end]];
  if (grid === undefined || spot?.map !== grid.facts.id) return undefined;
  if (typeof spot.at !== 'string') return spot.at;
  const place = snapshot.value?.places.find(({ name }) => name === spot.at);
  return place && grid.pointOf(grid.cellAt(spotOfPlace(grid, place)));
}

/** A marker on the open map, as a question takes it. */
export function whereOf(end: End): Spot['at'] | undefined {
  return pointOfEnd(end) && ends.value[end]?.at;
}

// A bake that only changes the frame leaves the markers on their cells.
let lastGrid: Geometry | undefined;
effect(() => {
  const [before, grid] = [lastGrid, geometry.value];
  lastGrid = grid;
  if (grid === undefined || before?.facts.id !== grid.facts.id) return;
  untracked(() => {
    if (before.facts.width !== grid.facts.width || before.facts.height !== grid.facts.height) return startWith({});
    for (const [end, { map, at }] of Object.entries(chosen.value)) {
      if (map === grid.facts.id && typeof at !== 'string') moveEnd(end as End, grid.pointOf(before.cellOf(at)));
    }
  });
});

/** One on the first floor and one on the last. */
async function acrossFloors(floors: readonly string[], signal: AbortSignal): Promise<(Spot | undefined)[]> {
  const spotOn = async (at: 0 | -1): Promise<Spot | undefined> => {
    const { map } = await read(floors.at(at) as string, signal);
    return (await farApart(new Geometry(map), signal)).at(at);
  };
  return Promise.all([spotOn(0), spotOn(-1)]);
}

/** Two spots in the open that a route joins, as far apart as can be found in one call. */
async function farApart(grid: Geometry, signal: AbortSignal): Promise<Spot[]> {
  const { id, width, height } = grid.facts;
  const across = (cells: number): number[] =>
    Array.from({ length: PROBES_A_SIDE }, (_, at) => Math.floor(((at + 0.5) * cells) / PROBES_A_SIDE));
  const points = across(height).flatMap((y) => across(width).map((x) => ({ x, y })));
  const body = { points, units: 'cells' as const, snap: Math.ceil(grid.longerSide / PROBES_A_SIDE / 2) };
  const answer = await answerTo(service.POST('/v1/maps/{id}/locate', { params: { path: { id } }, body, signal }));
  const usable = answer.points.filter(({ usable }) => usable);
  const pairs = usable.flatMap((one) =>
    usable.filter(({ region }) => region === one.region).map((other) => [one, other]),
  );
  const span = ([one, other]: typeof usable): number => distanceBetween(one.cell, other.cell);
  const [farthest = []] = pairs.sort((one, other) => span(other) - span(one));
  return farthest.map(({ cell }) => ({ map: id, at: grid.pointOf(cell) }));
}
