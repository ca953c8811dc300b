import { distanceBetween, type Point, pointBetween } from '../../grid/point.js';
import type { Surface } from '../../movement/surface.js';
import { exceeds } from '../../search/budget.js';
import { LineRule } from '../../search/line-rule.js';
import { lengthOf } from '../routes/line.js';
import type { Traveller } from '../traveller.js';

/** Each pass takes shortcuts in one direction, and leaves its bends a little past the corners that cause them. */
const MOST_PASSES = 5;
/** In cells. A pass that gains less is the last. */
const LEAST_GAIN = 0.25;
/** The end of a shortcut is sought to within this share of its length. */
const PRECISION = 1 / 64;
const BYTES_A_KNOT = 96;

/** A point of a line that was made from a walk. */
export interface Knot extends Point {
  /** About where on the walk it belongs: an index of its points, or a fraction between two. */
  readonly along: number;
}

/** Pulls lines taut like a string. That takes out all that the grid put in, and leaves the bends that the map makes. */
export class Puller {
  /** It prices the ground alone: keeping away from walls is no reason to tell of a turn. */
  private readonly prices: LineRule | undefined;

  constructor(
    private readonly traveller: Traveller,
    walls: Surface,
  ) {
    const isEven = walls.leastCost === walls.greatestCost;
    this.prices = isEven
      ? undefined
      : new LineRule({ surface: walls, walls, radius: 0, aisles: undefined }, traveller.meter);
  }

  pulled(line: readonly Knot[]): Knot[] {
    let taut = this.shortened(line);
    for (let pass = 1; pass < MOST_PASSES && taut.length > 2; pass++) {
      const before = lengthOf(taut);
      taut = this.shortened(this.withCornersCut(taut).reverse());
      if (before - lengthOf(taut) < LEAST_GAIN) break;
    }
    return taut[0] === line[0] ? taut : taut.reverse();
  }

  /** Shortcuts from the middles of the legs. Those from the bends alone can leave each bend held out by its neighbours. */
  private withCornersCut(line: readonly Knot[]): Knot[] {
    const cut = line.slice(1, -1).flatMap((bend, before) => {
      const [from, to] = [line[before], line[before + 2]].map((end) => knotBetween(bend, end, 1 / 2));
      return this.shortened([from, bend, to]);
    });
    return [line[0], ...cut, line[line.length - 1]];
  }

  /** From each knot, straight to about the farthest that will do. */
  private shortened(line: readonly Knot[]): Knot[] {
    const knots = this.cellByCell(line);
    const spent = [0];
    for (let at = 1; this.prices && at < knots.length; at++)
      spent.push(spent[at - 1] + this.priceOf(knots[at - 1], knots[at]));
    const kept = [knots[0]];
    for (let from = 0, last = knots.length - 1; from < last; ) {
      let [good, bad] = [from + 1, Infinity];
      while (good < last && bad - good > Math.max(1, (good - from) * PRECISION)) {
        const to = bad === Infinity ? Math.min(2 * good - from, last) : (good + bad) >> 1;
        if (this.isShortcut(knots[from], knots[to], spent[to] - spent[from])) good = to;
        else bad = to;
      }
      kept.push(knots[good]);
      from = good;
    }
    return kept;
  }

  private isShortcut(one: Knot, other: Knot, price: number): boolean {
    // A one-way zone minds which way it is followed.
    const [from, to] = one.along < other.along ? [one, other] : [other, one];
    if (this.traveller.lineRule().follow(from, to).cost === Infinity) return false;
    return this.prices === undefined || !exceeds(this.prices.follow(from, to).cost, price);
  }

  /** A step that squeezes between two walls has no price as a line. */
  private priceOf(from: Point, to: Point): number {
    const cost = this.prices?.follow(from, to).cost ?? Infinity;
    return cost === Infinity ? 0 : cost;
  }

  private cellByCell(line: readonly Knot[]): Knot[] {
    const length = lengthOf(line) + line.length;
    this.traveller.meter.spend(length / 2);
    this.traveller.meter.reserve(length * BYTES_A_KNOT);
    const knots = [line[0]];
    for (let at = 1; at < line.length; at++) {
      const [from, to] = [line[at - 1], line[at]];
      const steps = Math.round(distanceBetween(from, to));
      for (let step = 1; step < steps; step++) knots.push(knotBetween(from, to, step / steps));
      knots.push(to);
    }
    return knots;
  }
}

function knotBetween(from: Knot, to: Knot, share: number): Knot {
  const { x, y } = pointBetween(from, to, share);
  return { x, y, along: from.along + share * (to.along - from.along) };
}
