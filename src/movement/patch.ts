import type { Meter } from '../base/meter.js';
import type { Zone } from '../grid/features.js';
import type { Ruler, Rulers } from '../grid/frame.js';
import type { Lattice } from '../grid/lattice.js';
import type { LiveMap } from '../grid/live-map.js';
import { TOUCH } from '../grid/point.js';
import {
  ERASE,
  forEachSpan,
  hasAnyOf,
  NO_SPANS,
  overlaid,
  SPAN,
  type Spans,
  SpanWriter,
  spanFrom,
} from '../grid/spans.js';
import { dilated, tooNearTheEdge } from './erosion.js';
import type { Rules } from './rules.js';
import { cellsOfZone } from './zone-cells.js';

/** All that edits, zones and obstacles make of a base for one traveller. */
export interface Patch {
  /** What the cells cost that differ from the base; 0 is not usable. */
  readonly costs: Spans;
  /** A bit for each direction in which no move may start or end in a cell. */
  readonly bans: Spans;
}

export const NO_PATCH: Patch = { costs: NO_SPANS, bans: NO_SPANS };

/** What a patch is worked out from. */
export interface PatchInputs {
  readonly map: LiveMap;
  readonly rules: Rules;
  readonly rulers: Rulers;
  /** The base's codes, with `VOID` where the radius does not fit. */
  readonly eroded: Uint8Array;
}

/** A large change is worked out in pieces of about this many cells, or of enough rows to dwarf the radius. */
const CELLS_IN_A_PIECE = 2 ** 16;
const BYTES_A_CELL = 17;
const CELLS_PER_UNIT = 8;
const ZONES_PER_UNIT = 16;

/** The patch that is right again, when its inputs have changed at some cells only. */
export function repatched(before: Patch, changed: Spans, inputs: PatchInputs, meter: Meter): Patch {
  const { lattice } = inputs.rulers.cells;
  const { radius } = inputs.rules;
  const [costs, bans] = [new SpanWriter(), new SpanWriter()];
  const pieceSize = Math.max(CELLS_IN_A_PIECE, 4 * radius * lattice.stride);
  for (const piece of piecesOf(dilated(changed, radius, lattice, meter), pieceSize)) {
    const window = new Window(dilated(piece, radius, lattice, meter), meter);
    window.paint(inputs, meter);
    if (radius > 0) window.keepClear(radius, lattice, meter);
    window.forEachOf(piece, (first, end, shift) => {
      for (let cell = first; cell < end; cell++) {
        const cost = window.costs[cell + shift];
        costs.add(cell, cell + 1, cost === inputs.rules.costs[inputs.eroded[cell]] ? ERASE : cost);
        bans.add(cell, cell + 1, window.bans[cell + shift] || ERASE);
      }
    });
  }
  return { costs: overlaid(before.costs, costs.finish()), bans: overlaid(before.bans, bans.finish()) };
}

function* piecesOf(cells: Spans, size: number): Generator<Spans> {
  for (let start = 0, at = 0, count = 0; at < cells.length; ) {
    count += cells[at + 1] - cells[at];
    at += SPAN;
    if (count < size && at < cells.length) continue;
    yield cells.subarray(start, at);
    [start, count] = [at, 0];
  }
}

/** Dense arrays for a set of cells, with its spans laid end to end. */
class Window {
  readonly costs: Float64Array;
  readonly bans: Uint8Array;
  /** By span: what to add to a cell to get its place in the arrays. */
  private readonly shifts: number[] = [];

  constructor(
    private readonly cells: Spans,
    meter: Meter,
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
  forEachOf(spans: Spans, visit: (first: number, end: number, shift: number, value: number) => void): void {
    const { cells, shifts } = this;
    const visitSpan = (first: number, end: number, value: number): void => {
      for (let at = spanFrom(cells, first); at < cells.length && cells[at] < end; at += SPAN) {
        visit(Math.max(first, cells[at]) | 0, Math.min(end, cells[at + 1]) | 0, shifts[at / SPAN], value);
      }
    };
    forEachSpan(spans, visitSpan, cells[0], cells[cells.length - 2]);
  }

  /** A zone's cost replaces that of usable terrain. Of several zones, the worst counts. */
  paint({ map, rules, rulers }: PatchInputs, meter: Meter): void {
    const { cells, costs, bans } = this;
    const { codes } = map.base;
    this.forEachOf(cells, (first, end, shift) => {
      for (let cell = first; cell < end; cell++) costs[cell + shift] = rules.costs[codes[cell]];
    });
    this.forEachOf(map.edits, (first, end, shift, code) => costs.fill(rules.costs[code], first + shift, end + shift));
    if (rules.zones.length === 0) return;

    meter.spend(rules.zones.length / ZONES_PER_UNIT);
    const worst = new Float64Array(costs.length);
    for (const zone of rules.zones) {
      const covered = cellsOfZone(zone, rulers, meter);
      if (!hasAnyOf(cells, covered[0], covered[covered.length - 2])) continue;
      const cost = zone.blocked ? Infinity : (zone.cost ?? 0);
      const banned = zone.blocked ? 0 : bansOf(zone, rulers[zone.units]);
      this.forEachOf(covered, (first, end, shift) => {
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

  /** Closes the cells that are too near a blocked one of the window, or the map's edge. */
  keepClear(radius: number, lattice: Lattice, meter: Meter): void {
    const { cells, costs } = this;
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
