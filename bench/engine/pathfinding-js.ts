import PathFinding from 'pathfinding';
import type { Surface } from '#src/movement/surface.js';
import { usableRows } from '../maps/moving-ai.js';
import { mean, timed } from '../measure.js';
import { checkCost } from './check.js';
import type { Solved } from './trial.js';

/** Microseconds a route for its A*. It needs a fresh copy of the grid for each, which is not counted. */
export function timePathFindingJs(surface: Surface, solved: readonly Solved[]): number {
  const walls = usableRows(surface).map((row) => row.map((usable) => +!usable));
  const finder = new PathFinding.AStarFinder({ diagonalMovement: PathFinding.DiagonalMovement.OnlyWhenNoObstacles });
  const times = solved.map((expected) => {
    const { from, to } = expected.pair;
    const grid = new PathFinding.Grid(walls);
    const { ms, result: path } = timed(() => finder.findPath(from.x, from.y, to.x, to.y, grid));
    checkCost('PathFinding.js', surface, expected, path.length > 0 ? lengthOf(path) : Infinity);
    return 1000 * ms;
  });
  return mean(times);
}

function lengthOf(path: readonly number[][]): number {
  return path.slice(1).reduce((sum, [x, y], before) => sum + Math.hypot(x - path[before][0], y - path[before][1]), 0);
}
