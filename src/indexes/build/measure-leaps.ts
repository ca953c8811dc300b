import type { Meter } from '../../base/meter.js';
import type { Axes, Direction } from '../subgoals/axes.js';
import { AT_NODE, RunLayout } from '../subgoals/runs.js';
import { hasSpot, rankOfSpot } from '../subgoals/spot-set.js';
import { ALL_BEARINGS, ANY_TURN, onwardBearings, type Turns } from '../subgoals/turns.js';
import type { Nodes } from './find-nodes.js';
import { measureAlong, SPOTS_PER_UNIT, type Spots } from './measure-runs.js';

const LONGEST_LEAP = 255;

/**
 * For each spot and rib, how many moves a sweep may leap along its spine without missing a node that leads on, or 0
 * when it would see no more of them. A node that does not lead on is a dead end: each taut way from it follows a wall
 * and meets no other node. Most corners that face a traveller are such, as are the steps of a slanting wall.
 */
export function measureLeaps(axes: Axes, { cells, spots }: Nodes, turns: Turns, meter: Meter): Uint8Array {
  const exits = Uint16Array.from(cells, (cell, node) =>
    turns.shapes[node] === ANY_TURN ? ALL_BEARINGS : exitsOf(axes.spotOf(cell), axes, spots),
  );
  const layout = new RunLayout(axes);
  const tables = new Uint8Array(layout.size);
  const sweeps = {
    runs: new Uint16Array(axes.size),
    gaps: new Uint16Array(axes.size),
    leaps: new Uint8Array(axes.size),
  };
  for (const spine of axes.directions) {
    meter.spend((3 * axes.size) / SPOTS_PER_UNIT);
    const backward = axes.reverse(2 * spine.number + 1);
    measureAlong(spine.next, spots, sweeps.runs);
    leapAlong(spine, spots, sweeps, (spot) => {
      const node = rankOfSpot(spots.nodes, spot);
      return (onwardBearings(turns, node, backward) & exits[node]) !== 0;
    });
    layout.store(sweeps.leaps, spine.next, tables);
  }
  return tables;
}

/** The bearings along which another node, or a cell in the open, may be in sight of a node. */
function exitsOf(node: number, axes: Axes, { directions, nodes }: Spots): number {
  const everyDirection = (1 << axes.moves) - 1;
  let exits = 0;
  for (const { number, offset, next } of axes.directions) {
    exits |= ((directions[node] >> number) & (directions[node] >> next.number) & 1) << (2 * number + 1);
    let isExit = false;
    for (let spot = node; !isExit && (directions[spot] >> number) & 1; spot += offset) {
      isExit = directions[spot + offset] === everyDirection || hasSpot(nodes, spot + offset);
    }
    exits |= +isExit << (2 * number);
  }
  return exits;
}

/** By spot, for one spine and its rib. */
interface Sweeps {
  readonly runs: Uint16Array;
  /** The moves to the next shorter rib, which is all that a sweep sees; 0 when the spine ends first. */
  readonly gaps: Uint16Array;
  readonly leaps: Uint8Array;
}

function leapAlong(
  spine: Direction,
  { directions, nodes }: Spots,
  { runs, gaps, leaps }: Sweeps,
  leadsOn: (spot: number) => boolean,
): void {
  const way = -Math.sign(spine.offset);
  for (let spot = way > 0 ? 0 : runs.length - 1; spot >= 0 && spot < runs.length; spot += way) {
    const width = runs[spot] >> 1;
    let gap = 0;
    let joint = spot;
    let step = width > 0 && (directions[spot] >> spine.number) & 1 && !hasSpot(nodes, spot + spine.offset) ? 1 : 0;
    for (; step > 0 && runs[joint] >> 1 >= width; step = gaps[joint]) {
      gap += step;
      joint = spine.from(spot, gap);
    }
    const run = runs[joint];
    gaps[spot] = run >> 1 < width ? gap : 0;
    if (gaps[spot] === 0) leaps[spot] = 0;
    else if (run & AT_NODE && leadsOn(spine.next.from(joint, (run >> 1) + 1)))
      leaps[spot] = Math.min(gap, LONGEST_LEAP);
    else leaps[spot] = leapOver(gap, leaps[joint]);
  }
}

/** A leap that is too long stops at the shorter rib, or before it, so that the sweep learns its width. */
function leapOver(gap: number, leapFromThere: number): number {
  if (leapFromThere === 0) return 0;
  return gap + leapFromThere <= LONGEST_LEAP ? gap + leapFromThere : Math.min(gap, LONGEST_LEAP);
}
