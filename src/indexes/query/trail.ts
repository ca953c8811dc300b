import type { Meter } from '../../base/meter.js';
import type { CellRoute } from '../../movement/cell-route.js';
import type { Hop } from '../../movement/hops.js';
import type { Surface } from '../../movement/surface.js';
import { type Axes, type Direction, NO_DIRECTION } from '../subgoals/axes.js';

const WAYPOINTS_PER_UNIT = 4;
const WAYPOINTS_BETWEEN_REPORTS = 1024;

/** Queries are synchronous, so a thread's trails share one list, which has seldom to grow. */
const waypoints: number[] = [];

/** Writes down a route's waypoints as it goes from place to place. */
export class Trail {
  private readonly hops: { at: number; hop: Hop }[] = [];
  /** By the cell that it leaves: each hop's place in `hops`, and the direction along which the trail came to it. */
  private departures: Map<number, { place: number; direction: number }> | undefined;
  /** The last waypoint: its place in the list, where it is, and the direction that led there. */
  private last = 0;
  private q: number;
  private r: number;
  private lastDirection = NO_DIRECTION;
  /** Waypoints that the meter has not heard of. */
  private unreported = 0;

  constructor(
    private readonly axes: Axes,
    private readonly surface: Surface,
    start: number,
    private readonly meter: Meter,
  ) {
    waypoints[0] = start;
    this.q = axes.qOf(start);
    this.r = axes.rOf(start);
  }

  /** Goes to a place in direct sight: along the two directions in order, unless the other way round saves a turn. */
  walkTo(q: number, r: number, maySwap = true): void {
    const acrossQ = q - this.q;
    const acrossR = r - this.r;
    const direction = this.axes.directionOf(acrossQ, acrossR);
    const { next } = direction;
    const nextMoves = direction.movesBesides(acrossQ, acrossR);
    if (nextMoves === 0) this.goTo(q, r, direction);
    else if (maySwap && this.lastDirection === next.number) this.bendTo(q, r, next, nextMoves, direction);
    else this.bendTo(q, r, direction, next.movesBesides(acrossQ, acrossR), next);
  }

  /** Goes by `count` cells that are known to be turns, listed from `first` on, `step` apart. */
  turnAtEach(cells: Int32Array, first: number, step: number, count: number): void {
    const { axes } = this;
    this.tally(count - 1);
    this.walkToCell(cells[first]);
    let { last } = this;
    let at = first;
    for (let left = count; left > 1; left--) {
      at += step;
      waypoints[++last] = cells[at];
    }
    this.last = last;
    this.q = axes.qOf(cells[at]);
    this.r = axes.rOf(cells[at]);
    this.lastDirection = NO_DIRECTION;
  }

  /** Takes the cheapest hop to a place, and returns its cost. */
  hopTo(q: number, r: number): number {
    const at = this.last;
    const exit = this.axes.cellAt(q, r);
    const hop = this.surface.hops.between(waypoints[at], exit);
    this.departures ??= new Map();
    this.departures.set(hop.from, { place: this.hops.length, direction: this.lastDirection });
    this.hops.push({ at, hop });
    this.add(exit);
    this.q = q;
    this.r = r;
    this.lastDirection = NO_DIRECTION;
    if (hop.cost === 0) this.cutLoopAt(exit);
    return hop.cost;
  }

  /** As `walkTo`, unless the trail is at the cell already. */
  walkToCell(cell: number, maySwap = true): void {
    if (cell !== waypoints[this.last]) this.walkTo(this.axes.qOf(cell), this.axes.rOf(cell), maySwap);
  }

  asRoute(cost: number): CellRoute {
    this.report();
    return { cost, waypoints: waypoints.slice(0, this.last + 1), hops: this.hops };
  }

  /** Going over free links and back is as cheap as not going, so the way by a hub may do it. */
  private cutLoopAt(cell: number): void {
    const departure = this.departures?.get(cell);
    if (departure === undefined) return;
    const loop = this.hops.splice(departure.place);
    for (const { hop } of loop) this.departures?.delete(hop.from);
    this.last = loop[0].at;
    this.lastDirection = departure.direction;
  }

  private add(cell: number): void {
    this.tally(1);
    waypoints[++this.last] = cell;
  }

  private tally(count: number): void {
    this.unreported += count;
    if (this.unreported >= WAYPOINTS_BETWEEN_REPORTS) this.report();
  }

  private report(): void {
    this.meter.spend((this.unreported / WAYPOINTS_PER_UNIT) | 0);
    this.unreported = 0;
  }

  private bendTo(q: number, r: number, first: Direction, moves: number, second: Direction): void {
    this.goTo(this.q + Math.imul(moves, first.q), this.r + Math.imul(moves, first.r), first);
    this.goTo(q, r, second);
  }

  private goTo(q: number, r: number, { number }: Direction): void {
    const cell = this.axes.cellAt(q, r);
    if (number === this.lastDirection) waypoints[this.last] = cell;
    else this.add(cell);
    this.q = q;
    this.r = r;
    this.lastDirection = number;
  }
}
