import { type Dice, shuffle } from '../dice.js';
import { findPath } from './find-path.js';
import { keepingAside } from './keep-aside.js';
import { NOBODY, type Path } from './moves.js';
import type { Schedule } from './schedule.js';

const LARGEST_GROUP = 4;
/** A smaller share of an agent's time is not worth gaining. */
const NEGLIGIBLE = 1e-6;

/**
 * Large neighbourhood search: plans a late agent again together with some who are in its way, and keeps what is cheaper.
 * It goes on until nobody is late or the meter stops it, and hands each better plan to `onBetter`.
 */
export function improve(schedule: Schedule, dice: Dice, onBetter: (paths: Path[]) => void): void {
  const { trips, traffic, meter } = schedule;
  const delayOf = (agent: number): number =>
    trips[agent].errand.goal ? schedule.costOf(agent) - trips[agent].loneArrival * (1 + NEGLIGIBLE) : 0;
  for (let sweep = 0; ; sweep++) {
    meter.spend(trips.length);
    const late = [...trips.keys()].filter((agent) => delayOf(agent) > 0);
    if (late.length === 0) return;
    late.sort((one, other) => delayOf(other) - delayOf(one));
    // The first sweep takes each alone, which is quick and undoes the waits for starts that were kept free.
    for (const agent of sweep === 0 ? late : late.slice(0, 1 + dice(late.length))) {
      const trip = trips[agent];
      const met = [...traffic.ownersMet(trip.lonePath(), trip.robot.radius)];
      const others = shuffle(
        met.filter((other) => other !== agent && other !== NOBODY),
        dice,
      );
      const group = [agent, ...others.slice(0, sweep === 0 ? 0 : dice(LARGEST_GROUP))];
      if (dice(4) === 0) shuffle(group, dice);
      const side = group.length > 1 && dice(2) === 0 ? 2 * dice(2) - 1 : 0;
      if (replan(schedule, group, side)) onBetter([...schedule.paths] as Path[]);
    }
  }
}

/**
 * In this order, but for those without a goal, who come last. Unless `side` is 0, the first keeps to that side for the
 * second. Leaves all as it was unless that lowers the cost.
 */
function replan(schedule: Schedule, group: readonly number[], side: number): boolean {
  const { trips, traffic } = schedule;
  const before = group.map((agent) => schedule.paths[agent] as Path);
  const busy = group.filter((agent) => trips[agent].errand.goal);
  let slack = busy.reduce(
    (sum, agent) => sum + schedule.costOf(agent) * (1 - NEGLIGIBLE) - trips[agent].loneArrival,
    0,
  );
  for (const agent of group) schedule.withdraw(agent);
  const isCheaper = [...busy, ...group.filter((agent) => !busy.includes(agent))].every((agent) => {
    const { errand, loneArrival } = trips[agent];
    const trip =
      side && agent === group[0] ? keepingAside(trips[agent], trips[group[1]].robot.radius, side) : trips[agent];
    const path = findPath(trip, traffic, errand.goal ? loneArrival + slack : Infinity);
    if (path === undefined) return false;
    schedule.assign(agent, path);
    if (errand.goal) slack -= schedule.costOf(agent) - loneArrival;
    return slack > 0;
  });
  if (!isCheaper) for (const [at, agent] of group.entries()) schedule.assign(agent, before[at]);
  return isCheaper;
}
