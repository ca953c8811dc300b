import { distanceBetween, type Point } from '../../grid/point.js';
import type { Traveller } from '../traveller.js';
import { widthAlong } from './passage.js';
import { bendsOf } from './straighten.js';

export const DEGREE = Math.PI / 180;

/** A smaller change of heading is not worth a word. */
const LEAST_TURN = 20 * DEGREE;

/** Bends are taken together in rounds, each less strict than the last, so that the plainest cases go first. */
const STRICTNESS = [1 / 4, 1 / 2, 1];

/** How far apart two bends may be to make one turn, in widths of the passage, and in lengths of the longer leg. */
const APART = {
  /** They turn the same way, as the two ends of a cut corner do. */
  corner: { widths: 1.5, legs: 0.6 },
  /** They make a step aside, or go round the end of a wall. */
  kink: { widths: 0.75, legs: 0.35 },
};

export interface Turn {
  /** The index of its point. */
  readonly at: number;
  /** In radians, positive from the plane's x axis toward its y axis. */
  readonly angle: number;
  /** Of the passages that meet there, in cells. */
  readonly width: number;
}

/** Bends that count as one, by the indexes of their points. */
interface Cluster {
  readonly first: number;
  readonly last: number;
  /** Its sharpest bend. */
  readonly at: number;
  /** A stop of the route is not taken together with anything. */
  readonly isStop: boolean;
}

/** The turns of a walk through `stops`: indexes of points, from its start to its end. */
export function turnsOf(traveller: Traveller, points: readonly Point[], stops: readonly number[]): Turn[] {
  const walk = new Walk(traveller, points);
  let clusters = [clusterAt(stops[0], true)];
  for (let leg = 1; leg < stops.length; leg++) {
    const bends = bendsOf(traveller, points, stops[leg - 1], stops[leg]);
    for (const at of bends.slice(1)) clusters.push(clusterAt(at, at === stops[leg]));
  }
  for (const strictness of STRICTNESS) clusters = walk.tidied(clusters, strictness);
  return clusters.slice(1, -1).map((cluster, before) => walk.turnAt(clusters[before], cluster, clusters[before + 2]));
}

function clusterAt(at: number, isStop: boolean): Cluster {
  return { first: at, last: at, at, isStop };
}

/** A leg of a walk is the straight line from one cluster's last point to the next one's first. */
class Walk {
  constructor(
    private readonly traveller: Traveller,
    private readonly points: readonly Point[],
  ) {}

  /** Without the clusters that hardly turn, and with those joined that belong together. The two ends stay. */
  tidied(clusters: readonly Cluster[], strictness: number): Cluster[] {
    const kept: Cluster[] = [];
    for (const next of clusters) {
      while (kept.length >= 2) {
        const [earlier, before, own] = [kept.at(-3), kept[kept.length - 2], kept[kept.length - 1]];
        this.traveller.meter.spend(4);
        const joined = earlier && this.joined(earlier, before, own, next, strictness);
        if (joined) kept.splice(-2, 2, joined);
        else if (Math.abs(this.angleAt(before, own, next)) < LEAST_TURN * strictness) kept.pop();
        else break;
      }
      kept.push(next);
    }
    return kept;
  }

  turnAt(before: Cluster, own: Cluster, next: Cluster): Turn {
    const most = Math.max(this.lengthOf(before, own), this.lengthOf(own, next));
    const width = Math.min(this.widthOf(before, own, most), this.widthOf(own, next, most));
    return { at: own.at, angle: this.angleAt(before, own, next), width };
  }

  private joined(
    before: Cluster,
    one: Cluster,
    other: Cluster,
    next: Cluster,
    strictness: number,
  ): Cluster | undefined {
    if (one.isStop || other.isStop) return undefined;
    const [first, second] = [this.angleAt(before, one, other), this.angleAt(one, other, next)];
    const { widths, legs } = first * second > 0 && Math.abs(first + second) < 150 * DEGREE ? APART.corner : APART.kink;
    const span = distanceBetween(this.points[one.first], this.points[other.last]) / strictness;
    if (span > legs * Math.max(this.lengthOf(before, one), this.lengthOf(other, next))) return undefined;
    const needed = span / widths;
    const isRoomy = (from: Cluster, to: Cluster): boolean => this.widthOf(from, to, needed) >= needed;
    if (!isRoomy(one, other) || !isRoomy(before, one) || !isRoomy(other, next)) return undefined;
    return {
      first: one.first,
      last: other.last,
      at: Math.abs(first) >= Math.abs(second) ? one.at : other.at,
      isStop: false,
    };
  }

  private angleAt(before: Cluster, own: Cluster, next: Cluster): number {
    const [into, out] = [this.legOf(before, own), this.legOf(own, next)];
    return Math.atan2(into.x * out.y - into.y * out.x, into.x * out.x + into.y * out.y);
  }

  private legOf({ last }: Cluster, { first }: Cluster): Point {
    const { points } = this;
    return { x: points[first].x - points[last].x, y: points[first].y - points[last].y };
  }

  private lengthOf({ last }: Cluster, { first }: Cluster): number {
    return distanceBetween(this.points[last], this.points[first]);
  }

  private widthOf({ last }: Cluster, { first }: Cluster, most: number): number {
    return widthAlong(this.traveller, this.points[last], this.points[first], most);
  }
}
