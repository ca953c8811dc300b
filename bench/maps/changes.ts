// Changes to a map, and questions about it, that are the same on every run.
import { UNMETERED } from '#src/base/meter.js';
import type { PatchRequest } from '#src/contract/changes.js';
import type { Point } from '#src/grid/point.js';
import type { Shape } from '#src/grid/shape.js';
import type { CellRoute } from '#src/movement/cell-route.js';
import { findRegions, regionOf } from '#src/movement/regions.js';
import type { Surface } from '#src/movement/surface.js';
import { cellsAlong } from '#src/search/waypoints.js';
import type { Pair } from './bench-map.js';
import { chance } from './noise.js';

/** A door spans a passage, up to this many cells to each side. */
const DOOR_REACH = 8;
/** How far the ends of a scenario's pair are moved, to make new pairs of it. */
const JITTER = 8;

/** A whole number from 0 up to a bound. */
export type Dice = (below: number) => number;

export function diceOf(seed: number): Dice {
  let throws = 0;
  return (below) => Math.floor(chance(throws++, 0, seed) * below);
}

export function pointOf({ lattice }: Surface, cell: number): Point {
  return { x: lattice.xOf(cell), y: lattice.yOf(cell) };
}

export function anyUsableCell(surface: Surface, dice: Dice): number {
  for (;;) {
    const cell = dice(surface.lattice.size);
    if (surface.isUsable(cell)) return cell;
  }
}

export function anyCellOf(surface: Surface, { waypoints }: CellRoute, dice: Dice): number {
  const cells = cellsAlong(surface.lattice, waypoints, UNMETERED);
  return cells[dice(cells.length)];
}

/** The first blocked cell, or the last of the map, on a straight way from a usable one. */
export function anyWallFace(surface: Surface, dice: Dice): number {
  const { lattice } = surface;
  const [dx, dy] = dice(2) === 0 ? [2 * dice(2) - 1, 0] : [0, 2 * dice(2) - 1];
  let { x, y } = pointOf(surface, anyUsableCell(surface, dice));
  while (surface.isUsable(lattice.cellAt(x, y)) && lattice.contains(x + dx, y + dy)) [x, y] = [x + dx, y + dy];
  return lattice.cellAt(x, y);
}

export function squareAt({ x, y }: Point): Shape {
  return { type: 'rect', from: { x: x - 1, y: y - 1 }, to: { x: x + 1, y: y + 1 } };
}

export function editAt(point: Point, terrain: 'wall' | 'open'): PatchRequest {
  return { edits: [{ shape: squareAt(point), terrain }] };
}

/** Along the row or the column through a cell, whichever meets walls sooner. */
export function doorAt(surface: Surface, cell: number): { shape: Shape; blocked: true } {
  const { stride } = surface.lattice;
  const reach = (offset: number): number => {
    let cells = 0;
    while (cells < DOOR_REACH && surface.isUsable(cell + (cells + 1) * offset)) cells++;
    return cells;
  };
  const offset = reach(-1) + reach(1) < reach(-stride) + reach(stride) ? 1 : stride;
  const [from, to] = [-offset, offset].map((way) => pointOf(surface, cell + reach(way) * way));
  return { shape: { type: 'rect', from, to }, blocked: true };
}

/** Pairs like a scenario's, each with a route on this surface, and none twice. */
export function* pairsLike(scenario: readonly Pair[], surface: Surface, dice: Dice): Generator<Pair, never> {
  const { lattice } = surface;
  const regions = findRegions(surface, UNMETERED);
  const near = (end: Point): number => {
    const [x, y] = [end.x, end.y].map((place) => place + dice(2 * JITTER + 1) - JITTER);
    return lattice.contains(x, y) ? lattice.cellAt(x, y) : 0;
  };
  for (const given = new Set<number>(); ; ) {
    const pair = scenario[dice(scenario.length)];
    const [from, to] = [near(pair.from), near(pair.to)];
    const isJoined =
      surface.isUsable(from) && surface.isUsable(to) && regionOf(regions, from) === regionOf(regions, to);
    if (!isJoined || given.has(from * lattice.size + to)) continue;
    given.add(from * lattice.size + to);
    yield { from: pointOf(surface, from), to: pointOf(surface, to) };
  }
}
