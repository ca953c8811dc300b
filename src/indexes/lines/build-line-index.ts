import type { Meter } from '../../base/meter.js';
import { wallwardOf } from '../../lines/rounding.js';
import { WallBits } from '../../lines/wall-bits.js';
import type { Lines } from '../../movement/rules.js';
import type { Surface } from '../../movement/surface.js';
import { ArcLists } from '../build/arc-lists.js';
import { giveUpIf, type Room } from '../build/effort.js';
import { labelCore } from '../build/labelling.js';
import { plantPlainTrees } from '../build/plant-trees.js';
import { bearingPair, HOP, IN_SIGHT } from '../graph/arcs.js';
import { entriesWithin, type IndexParts, LARGEST_CORE } from '../index-format.js';
import { BEARINGS } from '../subgoals/axes.js';
import { ALL_BEARINGS } from '../subgoals/turns.js';
import { Bends, TAUT } from './bends.js';

const MOST_ARCS = 16_000_000;

/** Shape 0 is the end of a hop, and shape 1 a bend. */
const TAUT_BY_SHAPE = Uint16Array.of(...Array(BEARINGS).fill(ALL_BEARINGS), ...TAUT);

/** Hub labels over the visibility graph. It throws `Hopeless` where they would not fit. */
export function labelLines(surface: Surface, lines: Lines, room: Room, meter: Meter): Partial<IndexParts> {
  const walls = WallBits.of(surface, meter);
  const bends = new Bends(surface, walls, lines.radius, meter);
  const parts = { bends: bends.addAll(cornersOf(walls, meter), meter) };
  giveUpIf(bends.count > LARGEST_CORE, `a line could bend at over ${LARGEST_CORE} points`);
  const { forward, backward } = joinBends(bends, lines.cost, meter);
  const shapes = new Uint8Array(bends.count).fill(1, bends.hopEnds.length);
  const core = {
    size: bends.count,
    forward,
    backward,
    turns: { shapes, taut: TAUT_BY_SHAPE },
    plantTrees: plantPlainTrees,
  };
  const entries = entriesWithin(room.bytes, parts, forward === backward ? core.size : 2 * core.size);
  giveUpIf(entries < 0, room.tooLarge);
  const labelled = labelCore(core, Math.min(entries, room.entries), meter);
  giveUpIf(!('labels' in labelled), room.tooLarge);
  const [forwardLabels, backwardLabels] = 'labels' in labelled ? labelled.labels : [];
  return { ...parts, forwardLabels, backwardLabels };
}

function cornersOf(walls: WallBits, meter: Meter): number[] {
  const { lattice } = walls;
  const corners: number[] = [];
  for (let y = 1; y < lattice.height; y++) {
    meter.spend(1 + lattice.width / 64);
    const found: number[] = [];
    // A corner lies where one of the rows beside it changes.
    for (const row of [y - 1, y]) {
      const [first, end] = [lattice.cellAt(0, row), lattice.cellAt(lattice.width, row)];
      for (
        let cell = walls.next(first, 1 - walls.at(first), end);
        cell < end;
        cell = walls.next(cell, 1 - walls.at(cell), end)
      ) {
        const corner = cell + (y - row) * lattice.stride;
        if (wallwardOf(walls, corner)) found.push(corner);
      }
    }
    for (const corner of found.sort((one, other) => one - other)) corners.push(corner);
  }
  return corners;
}

function joinBends(bends: Bends, rate: number, meter: Meter): { forward: ArcLists; backward: ArcLists } {
  const hops = bends.surface.hops.all
    .map(({ from, to, cost }) => [bends.nodeAtHopEnd(from), bends.nodeAtHopEnd(to), cost])
    .filter(([entry, exit]) => entry >= 0 && exit >= 0);
  const ways = new Set(hops.map(String));
  const forward = new ArcLists(bends.count);
  const backward = hops.every(([entry, exit, cost]) => ways.has(`${[exit, entry, cost]}`))
    ? forward
    : new ArcLists(bends.count);
  for (let node = 0; node < bends.count; node++) {
    for (let side = 0; side < 2; side++) {
      const { nodes, distances, bearings, ownBearings, count } = bends.lookOnward(node, side, meter);
      for (let at = 0; at < count; at++) {
        const pair = bearingPair(ownBearings[at] % BEARINGS, bearings[at] % BEARINGS);
        forward.add(node, nodes[at], rate * distances[at], IN_SIGHT, pair);
        if (backward !== forward) backward.add(node, nodes[at], rate * distances[at], IN_SIGHT, pair);
      }
    }
    giveUpIf(forward.count > MOST_ARCS, `over ${MOST_ARCS} pairs of corners are in sight of each other`);
  }
  for (const [entry, exit, cost] of hops) {
    forward.offer(entry, exit, cost, HOP, 0);
    backward.offer(exit, entry, cost, HOP, 0);
  }
  return { forward, backward };
}
