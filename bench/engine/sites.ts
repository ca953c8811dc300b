import { Cache } from '#src/base/cache.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import type { SiteRequests } from '#src/contract/site-questions.js';
import type { Connector } from '#src/contract/sites.js';
import { cacheMap } from '#src/grid/cached-maps.js';
import type { GridMap } from '#src/grid/grid-map.js';
import { applied, liveMapOf } from '#src/grid/live-map.js';
import type { Point } from '#src/grid/point.js';
import { holdIndexes } from '#src/indexes/cached-indexes.js';
import { findRegions, regionOf } from '#src/movement/regions.js';
import { survey } from '#src/movement/survey.js';
import { answerJson } from '#src/questions/answer-json.js';
import { ask } from '#src/questions/ask.js';
import { siteAnswerJson } from '#src/sites/answer-json.js';
import { askSite } from '#src/sites/ask-site.js';
import { type Building, buildingOf, cacheSite, Site } from '#src/sites/site.js';
import { patched, type SurveyedMap } from '#src/workers/map-tasks.js';
import { surfaceOf } from '../maps/bench-map.js';
import { anyUsableCell, diceOf, doorAt, pointOf } from '../maps/changes.js';
import { city, rooms, squareMap } from '../maps/generated.js';
import { microsecondsInOnePass, timed } from '../measure.js';
import type { Row, Section } from '../section.js';
import { median } from '../service/timing.js';
import { targetOver } from './targets.js';
import { build } from './trial.js';

const SIDE = 1024;
const SHAFTS = { lift: { count: 8, cost: 60, perStop: 6 }, stairs: { count: 8, cost: 0, perStop: 24 } };
const TARGETS = [
  { floors: 20, atMost: 5 },
  { floors: 200, atMost: 10 },
];
const [ROUTES, PASSES, CHECKED_ROUTES] = [1000, 9, 10];
/** The first ones only warm up. */
const [DOORS, WARM_UP_DOORS] = [24, 6];

type Trip = Pick<SiteRequests['route'], 'pathStyle'> & Record<'from' | 'to', Point & { map: string }>;

export const sites: Section = {
  name: 'sites',
  title: `Routes across floors of ${SIDE}×${SIDE}, with ${SHAFTS.lift.count} lifts and ${SHAFTS.stairs.count} stairs`,
  async run({ maps, progress }) {
    const given = maps.filter(({ map }) => map.width === SIDE && map.height === SIDE).slice(0, 1);
    const kinds = [{ name: 'rooms', map: rooms(SIDE, 32) }, given.at(0) ?? { name: 'city', map: city(SIDE) }];
    const results = kinds.flatMap(({ name, map }) => {
      progress(`${name}: sites`);
      const plans = plansOf(map);
      return TARGETS.map(({ floors }) => ({ name, floors, ...measure(new Tower(plans, floors)) }));
    });
    const rows = results.map(
      ({ name, floors, onFloor, across, matrix, afterDoor, doorLag }): Row => ({
        Map: name,
        Floors: floors,
        'One floor, µs': onFloor,
        'Across, µs': across,
        Times: across / onFloor,
        'After a door, ms': afterDoor,
        'Its matrix and a route, ms': matrix,
        Share: doorLag,
      }),
    );
    const targets = TARGETS.flatMap(({ floors, atMost }) => {
      const lags = results.filter((result) => result.floors === floors).map(({ across, onFloor }) => across / onFloor);
      return targetOver(lags, 'most', `Times a route on one floor, across ${floors}`, { atMost });
    });
    const lags = results.map(({ doorLag }) => doorLag);
    return {
      rows,
      targets: [
        ...targets,
        ...targetOver(lags, 'most', "After a door, over its floor's matrix and a route", { atMost: 1 }),
      ],
    };
  },
};

/** A map and its three mirror images, each indexed. Floors take them in turn, since 200 builds would take too long. */
function plansOf(original: GridMap) {
  const cells = surfaceOf(original);
  return [0, 1, 2, 3].map((flips) => {
    const flipped = (place: number, bit: number): number => (flips & bit ? SIDE - 1 - place : place);
    const grid = squareMap(SIDE, (x, y) => !cells.isUsable(cells.lattice.cellAt(flipped(x, 1), flipped(y, 2))));
    const surface = surfaceOf(grid);
    const regions = findRegions(surface, UNMETERED);
    const dice = diceOf(flips);
    const main = median(Array.from({ length: 99 }, () => regionOf(regions, anyUsableCell(surface, dice))));
    return {
      map: { ...liveMapOf(grid), survey: survey(grid) },
      surface,
      index: { key: `${flips}`, family: surface.family, buffer: build(surface).buffer },
      isInside: (cell: number): boolean => surface.isUsable(cell) && regionOf(regions, cell) === main,
    };
  });
}

/** A site that is changed and asked by the service's own code, without its threads and store. Answers are JSON. */
class Tower {
  readonly shafts: Point[];
  private readonly context = { meter: UNMETERED, limits: STANDARD_LIMITS, cache: new Cache() };
  private readonly dice = diceOf(1);
  private building: Building<SurveyedMap>;

  constructor(
    private readonly plans: ReturnType<typeof plansOf>,
    readonly floors: number,
  ) {
    const { cache } = this.context;
    const maps = Array.from({ length: floors }, (_, floor) => {
      const { map, index } = plans[floor % plans.length];
      const cached = cacheMap(cache, { ...map, id: `${floor}`, revision: 1 });
      holdIndexes(cache, cached.id, new Map([['', index]]));
      return cached;
    });
    const connectors: Record<string, Connector> = {};
    for (const [kind, { count, ...fare }] of Object.entries(SHAFTS)) {
      for (let shaft = 0; shaft < count; shaft++) {
        const point = this.pointInside(plans);
        const stops = maps.map(({ id }) => ({ map: id, ...point }));
        connectors[`${kind}.${shaft}`] = { stops, ...fare, oneWay: false, active: true };
      }
    }
    this.shafts = Object.values(connectors).map(({ stops: [{ x, y }] }) => ({ x, y }) as Point);
    const site = new Site({ id: 'tower', revision: 1, maps: maps.map(({ id }) => id), connectors, updatedAt: '' });
    this.building = buildingOf(cacheSite(cache, site), maps);
  }

  /** Between two floors, or on one. */
  trip(isAcross: boolean): Trip {
    const first = this.dice(this.floors);
    const last = isAcross ? (first + 1 + this.dice(this.floors - 1)) % this.floors : first;
    const [from, to] = [first, last].map((floor) => ({
      map: `${floor}`,
      ...this.pointInside([this.plans[floor % this.plans.length]]),
    }));
    return { from, to };
  }

  across(trip: Trip): string {
    return siteAnswerJson('route', askSite(this.building, 'route', trip, this.context));
  }

  onFloor(trip: Trip): string {
    return answerJson('route', ask(this.building.maps[Number(trip.from.map)], 'route', trip, this.context));
  }

  matrixOf(floor: number): void {
    ask(this.building.maps[floor], 'matrix', { sources: this.shafts }, this.context);
  }

  /** By a search of all stops, with no heuristic. */
  costOf({ from, to }: Trip): number | null {
    return askSite(this.building, 'matrix', { sources: [from], targets: [to] }, this.context).costs[0][0];
  }

  /** Moves a floor's one door to a point, or takes it away. */
  setDoor(floor: number, at?: Point): void {
    const { site, maps } = this.building;
    const { surface } = this.plans[floor % this.plans.length];
    const request = { zones: { door: at ? doorAt(surface, surface.lattice.cellAt(at.x, at.y)) : null } };
    const { change, survey } = patched(maps[floor], request, this.context);
    const map = cacheMap(this.context.cache, {
      ...applied(maps[floor], change),
      survey,
      revision: maps[floor].revision + 1,
    });
    this.building = buildingOf(site, maps.with(floor, map));
  }

  private pointInside(plans: Tower['plans']): Point {
    const [{ surface }] = plans;
    for (;;) {
      const cell = anyUsableCell(surface, this.dice);
      if (plans.every(({ isInside }) => isInside(cell))) return pointOf(surface, cell);
    }
  }
}

function measure(tower: Tower) {
  const [walks, trips] = [false, true].map((isAcross) => Array.from({ length: ROUTES }, () => tower.trip(isAcross)));
  const passes = Array.from({ length: PASSES }, () => ({
    onFloor: microsecondsInOnePass(walks, (trip) => tower.onFloor(trip)),
    across: microsecondsInOnePass(trips, (trip) => tower.across(trip)),
  }));
  const [onFloor, across] = (['onFloor', 'across'] as const).map((side) =>
    Math.min(...passes.map((pass) => pass[side])),
  );
  for (const trip of trips.slice(0, CHECKED_ROUTES)) check(tower, trip, tower.across(trip));

  const doors = trips
    .slice(0, DOORS)
    .map((trip, at) => shutDoor(tower, trip, at))
    .slice(WARM_UP_DOORS);
  const [afterDoor, matrix] = [median(doors.map(({ route }) => route)), median(doors.map(({ allowed }) => allowed))];
  return { onFloor, across, afterDoor, matrix, doorLag: median(doors.map(({ route, allowed }) => route / allowed)) };
}

/**
 * Milliseconds for the first route after a door shuts across it, on its first or its last floor by turns, and for
 * that floor's matrix and the same route again after another such door.
 */
function shutDoor(tower: Tower, trip: Trip, turn: number): { route: number; allowed: number } {
  const { map, path } = JSON.parse(tower.across({ ...trip, pathStyle: 'cells' })).parts.at(turn % 2 === 0 ? 0 : -1);
  const floor = Number(map);
  tower.setDoor(floor, path[Math.floor(path.length / 3)]);
  const first = timed(() => tower.across(trip));
  check(tower, trip, first.result);
  tower.setDoor(floor, path[Math.floor((2 * path.length) / 3)]);
  const matrix = timed(() => tower.matrixOf(floor));
  tower.setDoor(floor);
  tower.across(trip);
  return { route: first.ms, allowed: matrix.ms + timed(() => tower.across(trip)).ms };
}

function check(tower: Tower, trip: Trip, answer: string): void {
  const [cost, wanted] = [JSON.parse(answer).cost ?? Infinity, tower.costOf(trip) ?? Infinity];
  if (Math.abs(cost - wanted) > 1e-9 * Math.min(cost, wanted))
    throw new Error(`${JSON.stringify(trip)} costs ${cost}, not ${wanted}.`);
}
