import type { CellRoute } from '../../movement/cell-route.js';
import type { Hop } from '../../movement/hops.js';
import type { Surface } from '../../movement/surface.js';
import type { Axes } from '../corners/axes.js';

const NO_SPOKE = -1;

/** Writes down a route's waypoints as it goes from place to place. */
export class Trail {
  private readonly waypoints: number[];
  private readonly hops: { at: number; hop: Hop }[] = [];
  private q: number;
  private r: number;
  private spoke = NO_SPOKE;

  constructor(
    private readonly axes: Axes,
    private readonly surface: Surface,
    start: number,
  ) {
    this.waypoints = [start];
    this.q = axes.qOf(start);
    this.r = axes.rOf(start);
  }

  /** Goes to a place in direct sight: spine first, unless going straight on along the rib saves a turn. Returns the length. */
  walkTo(q: number, r: number): number {
    const { axes } = this;
    const acrossQ = q - this.q;
    const acrossR = r - this.r;
    const bearing = axes.bearingOf(acrossQ, acrossR);
    const spine = axes.spineOf(bearing);
    const rib = axes.ribOf(bearing);
    const first = this.spoke === rib ? rib : spine;
    const second = spine + rib - first;
    const firstMoves = axes.movesBesides(second, acrossQ, acrossR);
    const secondMoves = axes.movesBesides(first, acrossQ, acrossR);
    this.go(first, firstMoves);
    this.go(second, secondMoves);
    return firstMoves * axes.lengths[first] + secondMoves * axes.lengths[second];
  }

  /** Takes the cheapest hop to a place, and returns its cost. */
  hopTo(q: number, r: number): number {
    const at = this.waypoints.length - 1;
    const exit = this.axes.cellAt(q, r);
    const hop = this.surface
      .hopsFrom(this.waypoints[at])
      .filter(({ to }) => to === exit)
      .reduce((cheapest, other) => (other.cost < cheapest.cost ? other : cheapest));
    this.hops.push({ at, hop });
    this.waypoints.push(exit);
    this.q = q;
    this.r = r;
    this.spoke = NO_SPOKE;
    return hop.cost;
  }

  /** Walks to the goal, if the trail is not there yet. */
  endAt(goal: number, cost: number): CellRoute {
    this.walkTo(this.axes.qOf(goal), this.axes.rOf(goal));
    return { cost, waypoints: this.waypoints, hops: this.hops };
  }

  private go(spoke: number, moves: number): void {
    if (moves === 0) return;
    const { axes, waypoints } = this;
    this.q += moves * axes.stepsQ[spoke];
    this.r += moves * axes.stepsR[spoke];
    const cell = axes.cellAt(this.q, this.r);
    if (spoke === this.spoke) waypoints[waypoints.length - 1] = cell;
    else waypoints.push(cell);
    this.spoke = spoke;
  }
}
