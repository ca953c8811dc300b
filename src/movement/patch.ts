import type { Meter } from '../base/meter.js';
import type { LiveMap } from '../grid/live-map.js';
import { ERASE, NO_SPANS, overlaid, SPAN, type Spans, SpanWriter } from '../grid/spans.js';
import { type Bedrock, bareCostAt } from './bedrock.js';
import { dilated } from './erosion.js';
import type { Rules } from './rules.js';
import { Window } from './window.js';
import type { ZoneExtents } from './zone-cells.js';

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
  readonly bedrock: Bedrock;
  /** Those of the rules' zones. */
  readonly extents: ZoneExtents;
  /** Cells that are blocked besides. */
  readonly avoided?: Spans;
}

/** A large change is worked out in pieces of about this many cells, or of enough rows to dwarf the traveller. */
const CELLS_IN_A_PIECE = 2 ** 16;

/** The patch that is right again, when its inputs have changed at some cells only. */
export function repatched(before: Patch, changed: Spans, inputs: PatchInputs, meter: Meter): Patch {
  const { map, rules, bedrock, extents, avoided = NO_SPANS } = inputs;
  const { lattice } = bedrock;
  const reach = reachOf(rules);
  const [costs, bans] = [new SpanWriter(), new SpanWriter()];
  const pieceSize = Math.max(CELLS_IN_A_PIECE, 4 * reach * lattice.stride);
  for (const piece of piecesOf(dilated(changed, reach, lattice, meter), pieceSize)) {
    const window = new Window(dilated(piece, reach, lattice, meter), lattice, meter);
    window.paint(map, rules, extents, avoided);
    window.fit(piece, rules);
    window.forEachOf(piece, (first, end, shift) => {
      for (let cell = first; cell < end; cell++) {
        const cost = window.costs[cell + shift];
        costs.add(cell, cell + 1, cost === bareCostAt(bedrock, cell) ? ERASE : cost);
        bans.add(cell, cell + 1, window.bans[cell + shift] || ERASE);
      }
    });
  }
  return { costs: overlaid(before.costs, costs.finish()), bans: overlaid(before.bans, bans.finish()) };
}

/** How far from a cell's square a centre can be, and still have its cost changed by that cell. */
function reachOf({ radius, size, berth }: Rules): number {
  if (size) return Math.hypot(size.width, size.height);
  return berth ? Math.max(berth.radius + berth.distance, radius) : radius;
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
