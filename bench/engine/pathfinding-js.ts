import PathFinding from 'pathfinding';
import type { Surface } from '#src/movement/surface.js';
import { usableRows } from '../maps/moving-ai.js';
import { runnerOf } from './race.js';
import type { Rival } from './trial.js';

export const PATHFINDING_JS = 'PathFinding.js';

/** Its A*. It needs a fresh copy of the grid for each route, which is not timed. */
export function pathFindingJs(surface: Surface): Rival {
  const walls = usableRows(surface).map((row) => row.map((usable) => +!usable));
  const finder = new PathFinding.AStarFinder({ diagonalMovement: PathFinding.DiagonalMovement.OnlyWhenNoObstacles });
  const runner = runnerOf({
    prepare({ from, to }) {
      const grid = new PathFinding.Grid(walls);
      return () => finder.findPath(from.x, from.y, to.x, to.y, grid);
    },
    costOf: (path) => (path.length > 0 ? lengthOf(path) : Infinity),
  });
  return { name: PATHFINDING_JS, runner };
}

function lengthOf(path: readonly number[][]): number {
  return path.slice(1).reduce((sum, [x, y], before) => sum + Math.hypot(x - path[before][0], y - path[before][1]), 0);
}
