import type { Meter } from '../base/meter.js';
import type { Block, Zone } from '../grid/features.js';
import { type Ruler, rulersOf } from '../grid/frame.js';
import type { Lattice } from '../grid/lattice.js';
import type { LiveMap } from '../grid/live-map.js';
import { TOUCH } from '../grid/point.js';
import { forEachSpan, SPAN, type Spans, SpanWriter, spanFrom } from '../grid/spans.js';
import { dilated, squaredGap, tooNearTheEdge } from './erosion.js';
import { type Berth, factorAt } from './keep-away.js';
import type { Rules } from './rules.js';
import { cellsOfZone, type ZoneExtents } from './zone-cells.js';

const BYTES_A_CELL = 25;
const CELLS_PER_UNIT = 8;

/** Gets the cells from `first` up to `end`, and what to add to a cell to get its place in the window's arrays. */
type StretchVisitor = (first: number, end: number, shift: number, value: number) => void;

/** Dense arrays for a set of cells, with its spans laid end to end. */
export class Window {
  readonly costs: Float64Array;
  readonly bans: Uint8Array;
  /** By span: what to add to a cell to get its place in the arrays. */
  private readonly shifts: number[] = [];

  constructor(
    private readonly cells: Spans,
    private readonly lattice: Lattice,
    private readonly meter: Meter,
  ) {
    let count = 0;
    forEachSpan(cells, (first, end) => {
      this.shifts.push(count - first);
      count += end - first;
    });
    meter.spend(count / CELLS_PER_UNIT);
    meter.reserve(count * BYTES_A_CELL);
    this.costs = new Float64Array(count);
    this.bans = new Uint8Array(count);
  }

  /** Visits the parts of some spans that lie in the window. */
  forEachOf(spans: Spans, visit: StretchVisitor): void {
    const { cells } = this;
    forEachSpan(spans, (first, end, value) => this.within(first, end, visit, value), cells[0], cells[cells.length - 2]);
  }

  /** A zone's cost replaces that of usable terrain. Of several zones, the worst counts. */
  paint(map: LiveMap, rules: Rules, extents: ZoneExtents, avoided: Spans): void {
    const { cells, costs, bans, meter } = this;
    const rulers = rulersOf(map);
    const { codes } = map.base;
    this.forEachOf(cells, (first, end, shift) => {
      for (let cell = first; cell < end; cell++) costs[cell + shift] = rules.costs[codes[cell]];
    });
    this.forEachOf(map.edits, (first, end, shift, code) => costs.fill(rules.costs[code], first + shift, end + shift));
    this.forEachOf(avoided, (first, end, shift) => costs.fill(0, first + shift, end + shift));
    const zones = extents.near(cells, meter);
    if (zones.length === 0) return;

    const worst = new Float64Array(costs.length);
    for (const zone of zones) {
      const cost = zone.blocked ? Infinity : (zone.cost ?? 0);
      const banned = zone.blocked ? 0 : bansOf(zone, rulers[zone.units]);
      this.forEachOf(cellsOfZone(zone, rulers, meter), (first, end, shift) => {
        meter.spend(1 + (end - first) / (2 * CELLS_PER_UNIT));
        for (let place = first + shift; place < end + shift; place++) {
          worst[place] = Math.max(worst[place], cost);
          bans[place] |= banned;
        }
      });
    }
    for (let place = 0; place < costs.length; place++) {
      if (worst[place] > 0 && costs[place] > 0) costs[place] = worst[place] === Infinity ? 0 : worst[place];
    }
  }

  /** Applies a body to some cells, round which the window has all that it reaches. Other cells mean nothing after. */
  fit(piece: Spans, { radius, size, berth }: Rules): void {
    if (size) this.spreadOver(size);
    if (berth) this.keepAway(piece, berth);
    if (radius > 0) this.keepClear(radius);
  }

  private within(first: number, end: number, visit: StretchVisitor, value = 0): void {
    const { cells, shifts } = this;
    for (let at = spanFrom(cells, first); at < cells.length && cells[at] < end; at += SPAN) {
      visit(Math.max(first, cells[at]) | 0, Math.min(end, cells[at + 1]) | 0, shifts[at / SPAN], value);
    }
  }

  /** Gives each position the cost of the dearest cell of its block, and the bans of all. */
  private spreadOver({ width, height }: Block): void {
    const { costs, bans, lattice } = this;
    for (const [cells, offset] of [
      [width, 1],
      [height, lattice.stride],
    ]) {
      for (let covered = 1; covered < cells; covered *= 2) {
        const ahead = Math.min(covered, cells - covered) * offset;
        this.meter.spend(costs.length / CELLS_PER_UNIT);
        this.forEachOf(this.cells, (first, end, shift) => {
          // Past the window lies the map's edge, or else nothing that matters.
          let done = first;
          this.within(first + ahead, end + ahead, (otherFirst, otherEnd, otherShift) => {
            costs.fill(0, done + shift, otherFirst - ahead + shift);
            for (let other = otherFirst; other < otherEnd; other++) {
              const [place, cost] = [other - ahead + shift, costs[other + otherShift]];
              costs[place] = cost && costs[place] && Math.max(cost, costs[place]);
              bans[place] |= bans[other + otherShift];
            }
            done = otherEnd - ahead;
          });
          costs.fill(0, done + shift, end + shift);
        });
      }
    }
  }

  private keepAway(piece: Spans, berth: Berth): void {
    const { costs, lattice, meter } = this;
    const aside = this.squaredGapsAlongRows();
    const farthest = (berth.radius + berth.distance) ** 2;
    this.forEachOf(piece, (first, end, shift) => {
      const y = lattice.yOf(first);
      const nearest = new Float64Array(end - first).fill(squaredGap(Math.min(y + 1, lattice.height - y)));
      const mayBeNearer = (gap: number): boolean => gap < farthest && nearest.some((soFar) => gap < soFar);
      for (let rows = 0; mayBeNearer(squaredGap(rows)); rows++) {
        meter.spend(2 + nearest.length / CELLS_PER_UNIT);
        const gap = squaredGap(rows);
        for (const offset of [rows * lattice.stride, -rows * lattice.stride]) {
          this.within(first + offset, end + offset, (otherFirst, otherEnd, otherShift) => {
            for (let other = otherFirst, at = other - offset - first; other < otherEnd; other++, at++) {
              nearest[at] = Math.min(nearest[at], gap + aside[other + otherShift]);
            }
          });
        }
      }
      for (let cell = first; cell < end; cell++) costs[cell + shift] *= factorAt(nearest[cell - first], berth);
    });
  }

  /** From each cell to the nearest blocked one of its span, or the map's edge. */
  private squaredGapsAlongRows(): Float64Array {
    const { costs, lattice } = this;
    const gaps = new Float64Array(costs.length);
    this.forEachOf(this.cells, (first, end, shift) => {
      for (let place = first + shift, cells = lattice.xOf(first); place < end + shift; place++) {
        cells = costs[place] === 0 ? 0 : cells + 1;
        gaps[place] = squaredGap(cells);
      }
      const toTheEdge = lattice.width - lattice.xOf(end - 1) - 1;
      for (let place = end + shift - 1, cells = toTheEdge; place >= first + shift; place--) {
        cells = costs[place] === 0 ? 0 : cells + 1;
        gaps[place] = Math.min(gaps[place], squaredGap(cells));
      }
    });
    return gaps;
  }

  /** Closes the cells that are too near a blocked one of the window, or the map's edge. */
  private keepClear(radius: number): void {
    const { cells, costs, lattice, meter } = this;
    const blocked = new SpanWriter();
    this.forEachOf(cells, (first, end, shift) => {
      for (let cell = first; cell < end; cell++) if (costs[cell + shift] === 0) blocked.add(cell, cell + 1, 1);
    });
    for (const closed of [dilated(blocked.finish(), radius, lattice, meter), tooNearTheEdge(cells, radius, lattice)]) {
      this.forEachOf(closed, (first, end, shift) => costs.fill(0, first + shift, end + shift));
    }
  }
}

function bansOf({ direction }: Zone, ruler: Ruler): number {
  if (direction === undefined) return 0;
  const { x, y } = ruler.vectorToPlane(direction);
  const against = -TOUCH * Math.hypot(x, y);
  return ruler.lattice.headings.reduce(
    (bans, heading, bit) => bans | (+(heading.x * x + heading.y * y < against) << bit),
    0,
  );
}
