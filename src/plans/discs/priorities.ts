import { findPath } from './find-path.js';
import { girthOf } from './floor.js';
import { keepingAside } from './keep-aside.js';
import { NOBODY, type Path } from './moves.js';
import type { Schedule } from './schedule.js';
import type { Trip } from './trip.js';

/** Until an agent has a path, its start is kept free for the time that it takes to drive this many radii. */
const HEAD_START = 4;
const MOST_PROMOTIONS = 5;

/**
 * Plans the agents one after another, each round those before it. One that finds no way is promoted over some of them,
 * and those whom it then meets are planned again. False if that keeps happening to the same one.
 */
export function planByPriority(schedule: Schedule, trips: readonly Trip[], order: readonly number[]): boolean {
  const { traffic } = schedule;
  const promotions = trips.map(() => 0);
  const withdraw = (agent: number): void => {
    const { robot } = trips[agent];
    schedule.withdraw(agent, (HEAD_START * girthOf(robot)) / robot.speed);
  };
  for (const agent of order) withdraw(agent);

  const waiting = order.toReversed();
  for (let agent = waiting.pop(); agent !== undefined; agent = waiting.pop()) {
    const trip = trips[agent];
    schedule.withdraw(agent);
    let path = findPath(trip, traffic);
    if (path === undefined) {
      if (++promotions[agent] > MOST_PROMOTIONS) return false;
      path = promotedPath(trip, schedule, promotions);
      if (path === undefined) return false;
      for (const other of traffic.ownersMet(path, trip.robot.radius)) {
        if (other === NOBODY || schedule.paths[other] === undefined) continue;
        withdraw(other);
        waiting.push(other);
      }
    }
    schedule.assign(agent, path);
  }
  return true;
}

/**
 * Upsets as few others as it can. Mostly it is enough that some wait before they park. Those that have been promoted are
 * spared the longest, or two would push each other out by turns.
 */
function promotedPath(
  trip: Trip,
  { traffic, fixedTraffic }: Schedule,
  promotions: readonly number[],
): Path | undefined {
  const underWay = traffic.only(({ end }) => end < Infinity);
  const promoted = traffic.only(({ owner, end }) => end < Infinity && promotions[owner] > 0);
  return (
    findPath(trip, underWay) ??
    findPath(trip, promoted) ??
    findPath(keepingAside(trip, traffic.rules.largestRadius, 1), fixedTraffic) ??
    findPath(trip, fixedTraffic)
  );
}
