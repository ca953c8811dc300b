import type { Meter } from '../base/meter.js';
import { NO_CELL } from '../grid/lattice.js';
import { distanceBetween, type Point, TOUCH } from '../grid/point.js';
import type { Surface } from '../movement/surface.js';
import { ontoBorder } from './corner-scan.js';

const CELLS_PER_UNIT = 8;

export interface Verdict {
  /** The length in each cell times its cost; `Infinity` when the line is not clear. */
  readonly cost: number;
  /** The cell that stops it, or `NO_CELL`. */
  readonly blockedAt: number;
}

export interface TraceRules {
  /** How far rounding may have moved the ends, in cells. */
  readonly tolerance?: number;
  /** Whether a line may cross a usable cell. */
  admits?(cell: number, heading: Point): boolean;
}

/** The cheapest usable cell that a point of the plane touches; else any that is on the map; else `NO_CELL`. */
export function cellTouching(surface: Surface, { x, y }: Point, tolerance = TOUCH): number {
  const { lattice } = surface;
  const [column, row] = [ontoBorder(x + 0.5, tolerance), ontoBorder(y + 0.5, tolerance)];
  let best = NO_CELL;
  let least = Infinity;
  for (let corner = 0; corner < 4; corner++) {
    const left = corner & 1 ? Math.ceil(column) - 1 : Math.floor(column);
    const top = corner & 2 ? Math.ceil(row) - 1 : Math.floor(row);
    if (!lattice.contains(left, top)) continue;
    const cost = surface.costAt(lattice.cellAt(left, top)) || Infinity;
    if (best !== NO_CELL && cost >= least) continue;
    best = lattice.cellAt(left, top);
    least = cost;
  }
  return best;
}

/**
 * Follows a line at any angle from a usable point of the plane. It may touch a blocked square, but not enter one, run
 * between two, or pass where two touch by their corners. Along a border it costs as the cheaper side.
 */
export function trace(surface: Surface, from: Point, to: Point, meter: Meter, rules?: TraceRules): Verdict {
  const { lattice } = surface;
  const tolerance = rules?.tolerance ?? TOUCH;
  const [x, y] = [ontoBorder(from.x + 0.5, tolerance), ontoBorder(from.y + 0.5, tolerance)];
  const [across, down] = [ontoBorder(to.x + 0.5, tolerance) - x, ontoBorder(to.y + 0.5, tolerance) - y];
  if (across === 0 && down === 0) return { cost: 0, blockedAt: NO_CELL };
  const length = distanceBetween(from, to);
  const heading = { x: across / length, y: down / length };
  const priceOf = (cell: number): number =>
    (rules?.admits === undefined || rules.admits(cell, heading) ? surface.costAt(cell) : 0) || Infinity;

  const column = across < 0 ? Math.ceil(x) - 1 : Math.floor(x);
  const row = down < 0 ? Math.ceil(y) - 1 : Math.floor(y);
  const [stepX, stepY] = [Math.sign(across) | 0, Math.sign(down) | 0];
  const beside = across === 0 && x === column ? -1 : down === 0 && y === row ? -lattice.stride : 0;
  // A corner is passed when the shares of the line at its two borders are this close.
  const sameShare = (tolerance * length) / Math.abs(across * down);
  let [borderX, borderY] = [column + +(across > 0), row + +(down > 0)];
  let shareX = across === 0 ? Infinity : (borderX - x) / across;
  let shareY = down === 0 ? Infinity : (borderY - y) / down;
  let cell = lattice.cellAt(column, row) | 0;
  let [done, cost, cells, openSides] = [0, 0, 0, 3];
  for (; ; cells++) {
    const here = priceOf(cell);
    const there = beside === 0 ? Infinity : priceOf(cell + beside);
    const sides = +(here < Infinity) + 2 * +(there < Infinity);
    if ((sides & openSides) === 0) {
      cell += here < Infinity ? beside : 0;
      break;
    }
    openSides = sides;
    const share = Math.min(shareX, shareY, 1);
    cost += (share - done) * Math.min(here, there);
    done = share;
    if (done === 1) break;
    const isCorner = Math.abs(shareX - shareY) < sameShare && Math.max(shareX, shareY) < 1;
    if (isCorner && !surface.isUsable(cell + stepX) && !surface.isUsable(cell + stepY * lattice.stride)) {
      cell += stepX;
      break;
    }
    const isAcross = shareX <= shareY;
    if (isCorner || isAcross) {
      cell += stepX;
      borderX += stepX;
      shareX = (borderX - x) / across;
    }
    if (isCorner || !isAcross) {
      cell += stepY * lattice.stride;
      borderY += stepY;
      shareY = (borderY - y) / down;
    }
  }
  meter.spend(1 + cells / CELLS_PER_UNIT);
  return done === 1 ? { cost: cost * length, blockedAt: NO_CELL } : { cost: Infinity, blockedAt: cell };
}

/** Where a bend would take a line between two blocked squares that touch by their corners: one of them, or `NO_CELL`. */
export function pinchAt(surface: Surface, before: Point, bend: Point, after: Point, tolerance = TOUCH): number {
  const { lattice } = surface;
  const [x, y] = [ontoBorder(bend.x + 0.5, tolerance), ontoBorder(bend.y + 0.5, tolerance)];
  if (!Number.isInteger(x) || !Number.isInteger(y)) return NO_CELL;
  for (const lean of [1, -1]) {
    const [wall, other] = [lattice.cellAt(x - +(lean < 0), y), lattice.cellAt(x - +(lean > 0), y - 1)];
    const sideOf = (end: Point): number => lean * (end.x - bend.x) - (end.y - bend.y);
    if (!surface.isUsable(wall) && !surface.isUsable(other) && sideOf(before) * sideOf(after) < 0) return wall;
  }
  return NO_CELL;
}

/** Whether two blocked squares touch by their corners at a point, with usable ones on both sides. */
export function isPinch(surface: Surface, { x, y }: Point): boolean {
  const [column, row] = [ontoBorder(x + 0.5), ontoBorder(y + 0.5)];
  if (!Number.isInteger(column) || !Number.isInteger(row)) return false;
  const cell = surface.lattice.cellAt(column, row);
  const above = cell - surface.lattice.stride;
  const isUsable = surface.isUsable(cell);
  return (
    surface.isUsable(above - 1) === isUsable &&
    surface.isUsable(above) !== isUsable &&
    surface.isUsable(cell - 1) !== isUsable
  );
}

/** The cells by which a line may leave a usable point or come to it: one, or at a pinch one for each side. */
export function sidesOf(surface: Surface, point: Point): number[] {
  const cell = cellTouching(surface, point);
  if (!isPinch(surface, point)) return [cell];
  const { x, y } = surface.lattice.centerOfCell(cell);
  return [cell, surface.lattice.cellAt(Math.round(2 * point.x - x), Math.round(2 * point.y - y))];
}
