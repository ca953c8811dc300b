import type { Waypoint } from '../fleet.js';
import type { Path } from './moves.js';
import { SafeIntervalSearch, type Visit } from './safe-intervals.js';
import { farthest } from './taut-line.js';
import type { Traffic } from './traffic.js';
import { type Trip, waitUntil } from './trip.js';

/** A path for a trip that meets none of the traffic, and after which the robot can stay for ever. */
export function findPath(trip: Trip, traffic: Traffic, latest = Infinity): Path | undefined {
  if (trip.loneArrival === Infinity) return undefined;
  const lone = trip.lonePath();
  const mayEnd = trip.errand.isRefuge?.(lone[lone.length - 1]) ?? true;
  if (mayEnd && traffic.ownersMet(lone, trip.robot.radius).size === 0) return lone;

  const last = new SafeIntervalSearch(trip, traffic, latest).run();
  if (last === undefined) return undefined;
  const legs = trip.legs.map((): Visit[] => []);
  for (let visit: Visit | undefined = last; visit; visit = visit.before) legs[visit.leg].push(visit);
  const path = [trip.start];
  for (const [leg, visits] of legs.entries()) {
    followWithShortcuts(path, visits.reverse(), trip, traffic);
    waitUntil(path, path[path.length - 1].t + trip.legs[leg].dwell);
  }
  return path;
}

/** Drives straight to the farthest visit that it can be at in time. To be early is safe within the same interval. */
function followWithShortcuts(path: Waypoint[], visits: readonly Visit[], trip: Trip, traffic: Traffic): void {
  const { navigator, speed } = trip.robot;
  for (let at = 0; at < visits.length - 1; ) {
    const { point, safeUntil } = visits[at];
    const now = path[path.length - 1].t;
    const departureTo = ({ point: to, safeFrom }: Visit, time: number): number =>
      traffic.firstFree(trip.conflictsOn(point, to, now, traffic), Math.max(now, safeFrom - time));
    let departure: number | undefined;
    const isShortcut = (to: number): boolean => {
      const { arrival, safeUntil: closes } = visits[to];
      const time = navigator.floor.costOf(point, visits[to].point, trip.meter) / speed;
      const due = Math.min(arrival + traffic.rules.instant / 1024, closes);
      const leaves = now + time <= due ? departureTo(visits[to], time) : Infinity;
      if (leaves > safeUntil || leaves + time > due) return false;
      departure = leaves;
      return true;
    };
    at = farthest(at + 1, visits.length - 1, isShortcut);
    const next = visits[at];
    const time = navigator.floor.costOfClear(point, next.point, trip.meter) / speed;
    // Rounding must not make it miss the gap that the search has found.
    waitUntil(path, departure ?? Math.min(departureTo(next, time), next.arrival - time));
    trip.drive(path, next.point);
  }
}
