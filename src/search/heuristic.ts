import type { Meter } from '../base/meter.js';
import { HEX_PITCH, type Lattice, NO_CELL } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import type { Hop } from '../movement/hops.js';
import type { Surface } from '../movement/surface.js';

/** Each beacon is looked at for each cell, so more would cost more than they save. */
const MOST_BEACONS = 12;

/** Each beacon takes a pass over the hops, and among more than these a few beacons make no difference. */
const MOST_HOPS_RANKED = 512;

/** The most that a walk over open ground can be longer than the straight line, by the number of moves. */
const DETOUR = { 4: Math.SQRT2, 6: 1 / HEX_PITCH, 8: Math.hypot(1, Math.SQRT2 - 1) };

/**
 * A*'s H: a consistent lower bound on the cost from a cell to the nearest of some targets. It is the Manhattan, octile
 * or hex distance, at the cheapest terrain's cost, to the best beacon. A beacon is a target, or the entry of a link
 * that may be a shortcut, with the least that the rest of the way costs from there.
 */
export class Heuristic {
  private readonly lattice: Lattice;
  private readonly rate: number;
  /** What one diagonal move saves over two straight ones. */
  private readonly diagonalSaving: number;
  /** Three numbers each: column, row and the cost from there. */
  private readonly beacons: number[] = [];
  /** No way past the beacons that did not fit costs less. */
  private ceiling = Infinity;
  /** The usual case, in which no other beacon needs a look. */
  private readonly onlyTarget: Point | undefined;

  /** `targets` are columns and rows. Any cell within the straight distance `slack` of one may do as well. */
  constructor(surface: Surface, targets: readonly Point[], slack: number, meter: Meter) {
    this.lattice = surface.lattice;
    this.rate = surface.leastCost;
    this.diagonalSaving = surface.moves === 8 ? 2 - Math.SQRT2 : 0;
    // A slack wider than the map leaves nothing of a distance but its rounding error.
    if (targets.length > MOST_BEACONS || slack > this.lattice.width + this.lattice.height) {
      this.ceiling = 0;
      return;
    }
    for (const { x, y } of targets) this.beacons.push(x, y, -slack * DETOUR[surface.moves] * this.rate);
    if (surface.hops.all.length > 0) this.addShortcuts(surface.hops.all, meter);
    else if (targets.length === 1 && slack === 0) this.onlyTarget = targets[0];
  }

  static toCells(surface: Surface, cells: readonly number[], meter: Meter): Heuristic {
    const targets = cells.map((cell) => ({ x: surface.lattice.xOf(cell), y: surface.lattice.yOf(cell) }));
    return new Heuristic(surface, targets, 0, meter);
  }

  at(cell: number): number {
    const { beacons, lattice, onlyTarget } = this;
    const y = lattice.yOf(cell);
    const x = cell - lattice.cellAt(0, y);
    if (onlyTarget !== undefined) return this.walk(x, y, onlyTarget.x, onlyTarget.y) * this.rate;
    let least = this.ceiling;
    for (let i = 0; i < beacons.length; i += 3) {
      const cost = this.walk(x, y, beacons[i], beacons[i + 1]) * this.rate + beacons[i + 2];
      if (cost < least) least = cost;
    }
    return Math.max(least, 0);
  }

  /** Dijkstra's algorithm over the links, outward from the targets. */
  private addShortcuts(hops: readonly Hop[], meter: Meter): void {
    const room = hops.length > MOST_HOPS_RANKED ? 0 : MOST_BEACONS;
    while (this.ceiling === Infinity) {
      meter.spend(hops.length / 2);
      let entry = NO_CELL;
      let least = Infinity;
      for (const { from, to, cost } of hops) {
        const over = cost + this.at(to);
        if (over >= least || over >= this.at(from)) continue;
        entry = from;
        least = over;
      }
      if (entry === NO_CELL) return;
      if (this.beacons.length >= 3 * room) this.ceiling = least;
      else this.beacons.push(this.lattice.xOf(entry), this.lattice.yOf(entry), least);
    }
  }

  /** The length of the shortest walk between two cells over open ground. */
  private walk(x: number, y: number, toX: number, toY: number): number {
    if (this.lattice.isHex) return this.walkOverHexes(x, y, toX, toY);
    const across = Math.abs(x - toX);
    const down = Math.abs(y - toY);
    // Twice the lesser of the two, without a branch.
    return across + down - (this.diagonalSaving / 2) * (across + down - Math.abs(across - down));
  }

  private walkOverHexes(x: number, y: number, toX: number, toY: number): number {
    const { shiftsColumns, oddShift } = this.lattice;
    const lines = Math.abs(shiftsColumns ? x - toX : y - toY);
    const along = shiftsColumns
      ? y - toY + ((x & 1) - (toX & 1)) * oddShift
      : x - toX + ((y & 1) - (toY & 1)) * oddShift;
    return lines + Math.max(Math.abs(along) - lines / 2, 0);
  }
}
