import type { Meter } from '../../base/meter.js';
import { pointBetween } from '../../grid/point.js';
import type { Body, Dependency, Waypoint } from '../fleet.js';
import { MoveGrid } from './move-grid.js';
import { type Move, moveOf, movesOf, type Path } from './moves.js';
import { distanceBetweenSegments } from './segments.js';
import type { TrafficRules } from './traffic.js';

/**
 * Makes paths that keep a headway safe at any pace, as an action dependency graph (Hönig et al., 2019). A robot may stop
 * anywhere on a move, so moves that touch the same ground must not overlap in time. Those that do are halved until they
 * do not, which the headway ensures. Each move then waits for the earlier ones that it touches.
 */
export function withPrecedence(
  paths: readonly Path[],
  bodies: readonly Body[],
  rules: TrafficRules,
  meter: Meter,
): Path[] {
  const touch = (one: Move, other: Move): boolean =>
    distanceBetweenSegments(one, other) < one.radius + other.radius - 2 * rules.noise;
  const filed = (all: readonly Path[]): [Move[][], MoveGrid] => {
    const moves = all.map((path, agent) => movesOf(path, bodies[agent].radius, agent));
    const grid = new MoveGrid(rules.size, rules.largestRadius, meter);
    for (const own of moves) grid.add(own);
    return [moves, grid];
  };

  const cuts = paths.map((path) => new Map(path.map((point) => [point.t, point])));
  const separate = (one: Move, other: Move): void => {
    meter.spend(1);
    if (one.end <= other.start || other.end <= one.start || !touch(one, other)) return;
    const [longer, shorter] = drivingTime(one) >= drivingTime(other) ? [one, other] : [other, one];
    // No plan that keeps its headway gets here, and the validator rejects one that does.
    if (drivingTime(longer) < rules.headway / 8) return;
    const { from, to, start, end, radius, owner } = longer;
    const middle = { ...pointBetween(from, to, 0.5), t: (start + end) / 2 };
    cuts[owner].set(middle.t, middle);
    separate(moveOf({ x: from.x, y: from.y, t: start }, middle, radius, owner, 0), shorter);
    separate(moveOf(middle, { x: to.x, y: to.y, t: end }, radius, owner, 0), shorter);
  };
  const [whole, wholeGrid] = filed(paths);
  for (const move of whole.flat()) {
    for (const other of wholeGrid.near(move.from, move.to, move.start))
      if (other.owner < move.owner) separate(move, other);
  }

  const cut = cuts.map((points) => [...points.values()].sort((one, other) => one.t - other.t));
  const [parts, grid] = filed(cut);
  return cut.map((path, agent) => {
    const ordered: Waypoint[] = [...path];
    const awaited = new Map<number, number>();
    for (const move of parts[agent].filter(drivingTime)) {
      const news = new Set<number>();
      for (const other of grid.near(move.from, move.to, 0)) {
        const { owner, index, end } = other;
        if (owner === agent || end > move.start || index <= (awaited.get(owner) ?? 0) || !touch(move, other)) continue;
        awaited.set(owner, index);
        news.add(owner);
      }
      const after = Array.from(news, (owner): Dependency => ({ agent: owner, point: awaited.get(owner) as number }));
      if (after.length > 0)
        ordered[move.index] = { ...path[move.index], after: after.sort((one, other) => one.agent - other.agent) };
    }
    return ordered;
  });
}

function drivingTime({ speedX, speedY, duration }: Move): number {
  return speedX === 0 && speedY === 0 ? 0 : duration;
}
