import { distanceBetween, type Point, TOUCH } from '../../grid/point.js';
import type { Surface } from '../../movement/surface.js';
import type { Traveller } from '../traveller.js';
import { angleAt, type Bend, BendJudge, bendAt, LEAST_TURN } from './bends.js';
import { straightened } from './straighten.js';
import { type Knot, Puller } from './taut.js';

export interface Turn {
  /** The index of its point in the walk. */
  readonly at: number;
  /** In radians, positive from the plane's x axis toward its y axis. */
  readonly angle: number;
  /** As `BendJudge` measures it. */
  readonly extent: number;
  /** Whether it is at one of the stops. */
  readonly isStop: boolean;
}

/** Finds the turns of walks as a person would: on the line pulled taut, so that all kinds of moves get the same. */
export class TurnFinder {
  private readonly judge: BendJudge;
  private readonly puller: Puller | undefined;

  /** With `isAsMeant`, a line is taut already, or its turns were paid for. */
  constructor(
    private readonly traveller: Traveller,
    walls: Surface,
    isAsMeant: boolean,
  ) {
    this.judge = new BendJudge(walls, traveller.meter);
    this.puller = isAsMeant ? undefined : new Puller(traveller, walls);
  }

  /** `stops` are indexes of the walk's points, from its start to its end. */
  turnsOf(walk: readonly Point[], stops: readonly number[]): Turn[] {
    const bends = this.judge.tidied(this.bendsOf(walk, stops));
    const turns: Turn[] = [];
    for (let index = 1; index + 1 < bends.length; index++) {
      const [before, own, next] = bends.slice(index - 1, index + 2);
      const last = turns.at(-1);
      let angle = angleAt(before, own, next);
      const range = [
        Math.max(Math.ceil(before.last.along), last?.at ?? 1),
        Math.min(next.first.along, walk.length - 2),
      ];
      const at = own.isStop ? own.first.along : this.cornerFor(walk, own.sharpest, angle, range);
      if (at === undefined) continue;
      if (at === last?.at) angle += turns.splice(-1)[0].angle;
      if (Math.abs(angle) >= LEAST_TURN)
        turns.push({ at, angle, extent: this.judge.extentOf(before, own, next), isStop: own.isStop });
    }
    return turns;
  }

  private bendsOf(walk: readonly Point[], stops: readonly number[]): Bend[] {
    const knots = walk.map(({ x, y }, along): Knot => ({ x, y, along }));
    const bends = [bendAt(knots[0], true)];
    for (let stop = 1; stop < stops.length; stop++) {
      const line = knots.slice(stops[stop - 1], stops[stop] + 1);
      const taut = straightened(this.puller?.pulled(line) ?? line, this.traveller.meter);
      for (const knot of taut.slice(1)) bends.push(bendAt(knot, knot === line.at(-1)));
    }
    return bends;
  }

  /** The nearest point within a range of indexes at which the walk itself turns that way, if it does at all. */
  private cornerFor(
    walk: readonly Point[],
    bend: Point,
    angle: number,
    [first, last]: readonly number[],
  ): number | undefined {
    let [nearest, least]: [number | undefined, number] = [undefined, Infinity];
    this.traveller.meter.spend(Math.max(last - first, 0) / 2);
    for (let at = first; at <= last; at++) {
      const [before, point, next] = walk.slice(at - 1, at + 2);
      const turning = (point.x - before.x) * (next.y - point.y) - (point.y - before.y) * (next.x - point.x);
      const distance = distanceBetween(point, bend);
      if (turning * Math.sign(angle) > TOUCH && distance < least) [nearest, least] = [at, distance];
    }
    return nearest;
  }
}
