import type { Point } from '../grid/point.js';
import { Corner } from './rounding.js';
import type { WallBits } from './wall-bits.js';

/** No point of a pocket is farther from its corner along either axis. */
export const POCKET_REACH = 16;

/** A direction that is nearer than this to a pocket's rim is taken to pass it. */
const MARGIN = 1e-3;

/**
 * The open rectangle between an outer corner and the next step of its wall. A slanting wall is a stair of them. A line
 * that bends round the corner into the pocket can only end there, so few routes need that corner.
 *
 *     . . . . # #
 *     . p p p # #      p  the pocket of corner c, three cells deep and two high
 *     .cp p p # #
 *     . # # # # #
 */
export interface Pocket {
  /** Unit vectors: along the wall from the corner, and away from the wall. */
  readonly along: Point;
  readonly away: Point;
  readonly depth: number;
  readonly height: number;
}

/** The pockets of an outer corner, but for those with a cell that `isWayOut`. */
export function pocketsAt(walls: WallBits, corner: Point, isWayOut: (cell: number) => boolean): Pocket[] {
  const { lattice } = walls;
  const { x, y } = (Corner.at(walls, lattice.cellAt(corner.x + 0.5, corner.y + 0.5)) as Corner).wallward;
  const sides = [
    { along: { x, y: 0 }, away: { x: 0, y: -y } },
    { along: { x: 0, y }, away: { x: -x, y: 0 } },
  ];
  return sides.flatMap(({ along, away }) => {
    const cellAt = (ahead: number, up: number): number =>
      lattice.cellAt(
        corner.x + along.x * (ahead + 0.5) + away.x * (up + 0.5),
        corner.y + along.y * (ahead + 0.5) + away.y * (up + 0.5),
      );
    const isWall = (ahead: number, up: number): boolean => walls.at(cellAt(ahead, up)) === 1;
    const isPlain = (ahead: number, up: number): boolean => !isWall(ahead, up) && !isWayOut(cellAt(ahead, up));
    let depth = 0;
    while (depth < POCKET_REACH && isWall(depth, -1) && isPlain(depth, 0)) depth++;
    const isClosedAt = (up: number): boolean =>
      isWall(depth, up) && Array.from({ length: depth }).every((_, ahead) => isPlain(ahead, up));
    let height = 0;
    while (height < POCKET_REACH && isClosedAt(height)) height++;
    return height > 0 ? [{ along, away, depth, height }] : [];
  });
}

/** Whether a line that comes to the corner in a direction would go on into the pocket, and so whichever way it bends. */
export function swallows({ along, away, depth, height }: Pocket, x: number, y: number): boolean {
  const ahead = x * along.x + y * along.y;
  return ahead > 0 && (x * away.x + y * away.y) * depth < ahead * height - MARGIN;
}
