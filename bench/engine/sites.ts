import { city, rooms } from '../maps/generated.js';
import { microsecondsInOnePass, timed } from '../measure.js';
import type { Row, Section } from '../section.js';
import { median } from '../service/timing.js';
import { targetOver } from './targets.js';
import { plansOf, SHAFTS, SIDE, Tower, type Trip } from './tower.js';

const TARGETS = [
  { floors: 20, atMost: 5 },
  { floors: 200, atMost: 10 },
];
const [ROUTES, PASSES, CHECKED_ROUTES] = [1000, 7, 10];
/** The first ones only warm up. */
const [DOORS, WARM_UP_DOORS] = [19, 4];

export const sites: Section = {
  name: 'sites',
  title: `Routes across floors of ${SIDE}×${SIDE}, with ${SHAFTS.lift.count} lifts and ${SHAFTS.stairs.count} stairs`,
  method:
    'Floors take a map and its three mirror images in turn, and every lift and staircase serves them all. Routes join random points and are timed up to their JSON, without HTTP; a sample is checked against a search without a heuristic. For the last columns a door shuts across the route, on its first or last floor, and the figures are medians.',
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
