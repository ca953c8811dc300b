import { LRUCache } from 'lru-cache';
import type { Meter } from '../../base/meter.js';
import { distanceBetween, type Point, pointBetween } from '../../grid/point.js';
import type { Work } from '../work.js';
import { Course, FIRST_POINT } from './course.js';
import type { Floor } from './floor.js';
import type { Roadmap } from './roadmap.js';
import { costOfLine, tautLine } from './taut-line.js';

/** For the courses of one size of disc. Those that do not fit are searched again. */
const BYTES_FOR_COURSES = 2 ** 27;
const BYTES_A_TILE = 24;
const BYTES_A_WAY = 256;
/** A larger matrix makes do with the roadmap's costs, which are a few percent too high. */
const MOST_TAUT_ENTRIES = 1024;

/** How a disc gets from one point to another when it is alone. */
export interface Way {
  readonly line: readonly Point[];
  /** Infinite if there is none. */
  readonly cost: number;
  /** What has to be joined to the roadmap for it: its ends and, where the roadmap lacks a passage, points between. */
  readonly points: readonly Point[];
}

/** The shortest line past the walls alone, if there is any. Where little is cached, it takes far longer than the roadmap. */
export type ExactLines = (from: Point, to: Point, meter: Meter) => readonly Point[] | undefined;

/** Finds the ways of lone discs of one size, and keeps them for one request. */
export class Navigator {
  readonly floor: Floor;

  private readonly ways = new Map<string, Way>();
  private readonly courses: LRUCache<readonly Point[], Course>;
  private bytesTaken = 0;

  constructor(
    readonly roadmap: Roadmap,
    private readonly exactLine: ExactLines,
    private readonly meter: Work,
  ) {
    this.floor = roadmap.floor;
    this.courses = new LRUCache({
      maxSize: BYTES_FOR_COURSES,
      sizeCalculation: () => Math.min(BYTES_A_TILE * roadmap.tileCount, BYTES_FOR_COURSES),
      memoMethod: (points) => new Course(roadmap, points, true, meter),
    });
  }

  /** Brings its share of the plan's memory up to date, and reports the total with the bytes that a search has beside. */
  reserve(searchBytes = 0): void {
    const bytes = this.roadmap.bytes + this.courses.calculatedSize + BYTES_A_WAY * this.ways.size;
    this.meter.take(bytes - this.bytesTaken);
    this.bytesTaken = bytes;
    this.meter.borrow(searchBytes);
  }

  wayBetween(from: Point, to: Point): Way {
    const key = `${from.x} ${from.y} ${to.x} ${to.y}`;
    const way = this.ways.get(key) ?? this.findWay(from, to);
    this.ways.set(key, way);
    this.reserve();
    return way;
  }

  courseOver(points: readonly Point[]): Course {
    return this.courses.memo(points);
  }

  /** A row for each source. */
  costs(sources: readonly Point[], targets: readonly Point[]): Float64Array {
    const { floor, roadmap, meter } = this;
    const matrix = new Float64Array(sources.length * targets.length);
    for (const [column, to] of targets.entries()) {
      const course =
        matrix.length > MOST_TAUT_ENTRIES ? new Course(roadmap, [...sources, to], false, meter) : undefined;
      for (const [row, from] of sources.entries()) {
        const rough = course ? Math.min(floor.costOf(from, to, meter), course.costFrom(FIRST_POINT - row)) : Infinity;
        matrix[row * targets.length + column] = rough < Infinity ? rough : this.wayBetween(from, to).cost;
      }
    }
    this.reserve();
    return matrix;
  }

  private findWay(from: Point, to: Point): Way {
    const { floor, roadmap, meter } = this;
    const ends = [from, to];
    const direct = floor.costOf(from, to, meter);
    if (direct <= distanceBetween(from, to)) return { line: ends, cost: direct, points: ends };
    const usual = roadmap.isSparse ? undefined : this.wayOver(ends);
    if (usual) return usual;
    // A goal that is shut in is the likelier case, and the quicker to prove from its own side.
    const exact = this.exactLine(to, from, meter)?.toReversed();
    const guided = exact && this.wayOver([from, ...this.pointsOn(exact).slice(0, -1), to]);
    return guided ?? { line: ends, cost: Infinity, points: ends };
  }

  private wayOver(points: readonly Point[]): Way | undefined {
    const way = this.courseOver(points).cheapestWay();
    const line = way && tautLine(this.floor, way, this.meter);
    return line && { line, cost: costOfLine(this.floor, line, this.meter), points };
  }

  /** As close as the roadmap's nodes, from the first point on but without it. */
  private pointsOn(line: readonly Point[]): Point[] {
    return line.slice(1).flatMap((to, at) => {
      const length = Math.ceil(distanceBetween(line[at], to) / this.roadmap.pitch);
      return Array.from({ length }, (_, part) => pointBetween(line[at], to, (part + 1) / length));
    });
  }
}
