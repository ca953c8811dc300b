import type { Meter } from '../../base/meter.js';
import { pocketsAt } from '../../lines/pockets.js';
import { Corner } from '../../lines/rounding.js';
import { WallBits } from '../../lines/wall-bits.js';
import type { Lines } from '../../movement/rules.js';
import type { Surface } from '../../movement/surface.js';
import { giveUpIf, type Room } from '../build/effort.js';
import { plantPlainTrees } from '../build/plant-trees.js';
import { type Layout, rankAndLabel } from '../build/rank-and-label.js';
import { goBothWays, type NodeHop, TautGraph } from '../build/taut-graph.js';
import { bearingPair } from '../graph/arcs.js';
import type { IndexParts } from '../index-format.js';
import { BEARINGS } from '../subgoals/axes.js';
import { Bends, NUMBERS, SECTORS, TAUT_BY_SHAPE } from './bends.js';
import { ViewWriter } from './view-writer.js';

/** With more, the work would run out before the labels were done. */
const MOST_BENDS = 200_000;

/** Hub labels over the visibility graph, and views if they fit their share. It throws `Hopeless` where labels do not. */
export function labelLines(
  surface: Surface,
  lines: Lines,
  room: Room,
  shareForViews: number,
  meter: Meter,
): Partial<IndexParts> {
  const walls = WallBits.of(surface, meter);
  const bends = new Bends(surface, walls, lines.radius, meter);
  const stored = bends.addAll(cornersOf(walls, meter), meter);
  giveUpIf(bends.count > MOST_BENDS, `a line could bend at over ${MOST_BENDS} points`);
  const { graph, views } = joinBends(bends, lines.cost, shareForViews * room.bytes, meter);
  const layout: Layout = {
    places: Int16Array.from({ length: 2 * bends.count }, (_, at) => stored.numbers[NUMBERS * (at >> 1) + (at & 1)]),
    describe: ({ order, numbers, shapes }) => ({
      parts: { bends: stored, bendNodes: { nodesByBend: numbers, bendsByNode: order, shapes }, views },
      plantTrees: plantPlainTrees,
    }),
  };
  return rankAndLabel(graph, layout, room, meter);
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
      const nextChange = (cell: number): number => walls.next(cell, 1 - walls.at(cell), end);
      for (let cell = nextChange(first); cell < end; cell = nextChange(cell)) {
        const corner = cell + (y - row) * lattice.stride;
        if (Corner.at(walls, corner)) found.push(corner);
      }
    }
    for (const corner of found.sort((one, other) => one - other)) corners.push(corner);
  }
  return corners;
}

/** The looks that find the arcs also give the views. */
function joinBends(
  bends: Bends,
  rate: number,
  bytesForViews: number,
  meter: Meter,
): { graph: TautGraph; views?: IndexParts['views'] } {
  const hops = bends.surface.hops.all
    .map(({ from, to, cost }): NodeHop => [bends.nodeAtHopEnd(from), bends.nodeAtHopEnd(to), cost])
    .filter(([entry, exit]) => entry >= 0 && exit >= 0);
  const shapes = new Uint8Array(bends.count).fill(1, bends.hopEnds.length);
  const graph = new TautGraph({ shapes, taut: TAUT_BY_SHAPE }, goBothWays(hops));
  let writer = bytesForViews > 0 ? new ViewWriter(bends.walls, meter) : undefined;
  for (let node = 0; node < bends.count; node++) {
    const point = bends.pointOf(node);
    const isCorner = bends.radius === 0 && node >= bends.hopEnds.length;
    writer?.begin(node, point, isCorner ? pocketsAt(bends.walls, point, (cell) => bends.nodeAtHopEnd(cell) >= 0) : []);
    if (writer && writer.bytes > bytesForViews) writer = undefined;
    for (let side = 0; side < 2; side++) {
      // For a disc, both looks go all round.
      bends.watch(side === 0 || bends.radius === 0 ? writer : undefined);
      const { nodes, distances, bearings, ownBearings, count } = bends.lookOnward(node, side, SECTORS, meter);
      for (let at = 0; at < count; at++) {
        const pair = bearingPair(ownBearings[at] % BEARINGS, bearings[at] % BEARINGS);
        graph.join(node, nodes[at], rate * distances[at], pair);
      }
    }
  }
  graph.addHops(hops);
  return { graph, views: writer?.finish() };
}
