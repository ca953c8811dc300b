import { Cache } from '#src/base/cache.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import type { SiteRequests } from '#src/contract/site-questions.js';
import type { Connector } from '#src/contract/sites.js';
import { cacheMap } from '#src/grid/cached-maps.js';
import type { GridMap } from '#src/grid/grid-map.js';
import { applied, liveMapOf } from '#src/grid/live-map.js';
import type { Point } from '#src/grid/point.js';
import { squareMap } from '#src/grid/square-map.js';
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
import { median } from '../service/timing.js';
import { build } from './trial.js';

export const SIDE = 1024;
export const SHAFTS = { lift: { count: 8, cost: 60, perStop: 6 }, stairs: { count: 8, cost: 0, perStop: 24 } };

export type Trip = Pick<SiteRequests['route'], 'pathStyle'> & Record<'from' | 'to', Point & { map: string }>;

/** A map and its three mirror images, each indexed. Floors take them in turn, since 200 builds would take too long. */
export function plansOf(original: GridMap) {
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
export class Tower {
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
