import type { Meter } from '../../base/meter.js';
import { DEGREE, distanceBetween, type Point, pointBetween } from '../../grid/point.js';
import type { Surface } from '../../movement/surface.js';
import type { Knot } from './taut.js';

/** A smaller change of heading is not worth a word. */
export const LEAST_TURN = 20 * DEGREE;
/** Two bends that add up to more go round the end of a wall. */
const SHARPEST_CORNER = 150 * DEGREE;

/** Bends are taken together in rounds, each less strict than the last, so that the plainest cases go first. */
const LENIENCE = [1 / 4, 1 / 2, 1];

/** How far apart two bends may be to count as one, in widths of the passage, and in lengths of the longer leg. */
const APART = {
  /** They turn the same way, as the two ends of a cut corner do. */
  corner: { widths: 2, legs: 0.6 },
  /** They make a step aside, or go round the end of a wall. */
  kink: { widths: 0.75, legs: 0.35 },
};

/** Where along a leg its passage is measured. The median is taken, so that one door does not count. */
const SAMPLES = [1 / 4, 1 / 2, 3 / 4];

/** Knots of a line that count as one bend. A leg is the straight line from one bend's last to the next one's first. */
export interface Bend {
  readonly first: Knot;
  readonly last: Knot;
  readonly sharpest: Knot;
  /** What the angles of its parts add up to, which can be more than a half turn. 0 for a single knot. */
  readonly sum: number;
  /** A stop of the route is not taken together with anything. */
  readonly isStop: boolean;
}

export function bendAt(knot: Knot, isStop: boolean): Bend {
  return { first: knot, last: knot, sharpest: knot, sum: 0, isStop };
}

/** In radians, positive from the plane's x axis toward its y axis. */
export function angleAt(before: Bend, own: Bend, next: Bend): number {
  const into = { x: own.first.x - before.last.x, y: own.first.y - before.last.y };
  const out = { x: next.first.x - own.last.x, y: next.first.y - own.last.y };
  const angle = Math.atan2(into.x * out.y - into.y * out.x, into.x * out.x + into.y * out.y);
  return angle + 360 * DEGREE * Math.round((own.sum - angle) / (360 * DEGREE));
}

/** Judges bends by the passages that they lie in, so that it needs to know nothing of a map's scale. */
export class BendJudge {
  constructor(
    private readonly walls: Surface,
    private readonly meter: Meter,
  ) {}

  /** Without those that hardly turn, and with those joined that belong together. The two ends stay. */
  tidied(bends: readonly Bend[]): readonly Bend[] {
    return LENIENCE.reduce((left, lenience) => this.tidiedOnce(left, lenience), bends);
  }

  /** In cells: about the width of the passages that meet at a bend, but no more than the shorter of its legs. */
  extentOf(before: Bend, own: Bend, next: Bend): number {
    const most = Math.min(lengthBetween(before, own), lengthBetween(own, next));
    return Math.min(this.widthBetween(before, own, most), this.widthBetween(own, next, most));
  }

  private tidiedOnce(bends: readonly Bend[], lenience: number): Bend[] {
    const kept: Bend[] = [];
    for (const next of bends) {
      while (kept.length >= 2) {
        const [earlier, before, own] = [kept.at(-3), kept[kept.length - 2], kept[kept.length - 1]];
        this.meter.spend(4);
        const joined = earlier && this.joined(earlier, before, own, next, lenience);
        if (joined) kept.splice(-2, 2, joined);
        else if (Math.abs(angleAt(before, own, next)) < LEAST_TURN * lenience) kept.pop();
        else break;
      }
      kept.push(next);
    }
    return kept;
  }

  private joined(before: Bend, one: Bend, other: Bend, next: Bend, lenience: number): Bend | undefined {
    if (one.isStop || other.isStop) return undefined;
    const [first, second] = [angleAt(before, one, other), angleAt(one, other, next)];
    const { widths, legs } =
      first * second > 0 && Math.abs(first + second) < SHARPEST_CORNER ? APART.corner : APART.kink;
    const span = distanceBetween(one.first, other.last) / lenience;
    if (span > legs * Math.max(lengthBetween(before, one), lengthBetween(other, next))) return undefined;
    const isRoomy = (from: Bend, to: Bend): boolean => this.widthBetween(from, to, span / widths) >= span / widths;
    if (!isRoomy(one, other) || !isRoomy(before, one) || !isRoomy(other, next)) return undefined;
    const { sharpest } = Math.abs(first) >= Math.abs(second) ? one : other;
    return { first: one.first, last: other.last, sharpest, sum: first + second, isStop: false };
  }

  /** How wide, in cells, the passage is that a leg runs along. It stops counting at `most`. */
  private widthBetween({ last: from }: Bend, { first: to }: Bend, most: number): number {
    const length = distanceBetween(from, to) || 1;
    const aside = { x: (from.y - to.y) / length, y: (to.x - from.x) / length };
    const widths = SAMPLES.map((share) => {
      const { x, y } = pointBetween(from, to, share);
      let width = 1;
      for (const side of [-1, 1]) {
        for (
          let step = side;
          width < most && this.isOpen({ x: x + step * aside.x, y: y + step * aside.y });
          step += side
        )
          width++;
      }
      this.meter.spend(width / 2);
      return width;
    });
    return widths.sort((one, other) => one - other)[1];
  }

  private isOpen(point: Point): boolean {
    const { lattice } = this.walls;
    const { x, y } = lattice.locate(point);
    return lattice.contains(x, y) && this.walls.isUsable(lattice.cellAt(x, y));
  }
}

function lengthBetween({ last }: Bend, { first }: Bend): number {
  return distanceBetween(last, first);
}
