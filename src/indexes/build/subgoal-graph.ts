import type { Meter } from '../../base/meter.js';
import type { Surface } from '../../movement/surface.js';
import { bearingPair } from '../graph/arcs.js';
import type { IndexParts } from '../index-format.js';
import type { Axes } from '../subgoals/axes.js';
import { NO_LEAPS, Sight } from '../subgoals/sight.js';
import { rankOfSpot } from '../subgoals/spot-set.js';
import { tautTurns } from '../subgoals/turns.js';
import type { Room } from './effort.js';
import type { Nodes } from './find-nodes.js';
import { measureLeaps } from './measure-leaps.js';
import { plantTrees } from './plant-trees.js';
import { type Layout, rankAndLabel } from './rank-and-label.js';
import { goBothWays, type NodeHop, TautGraph } from './taut-graph.js';

/** Leaps may take this much of the budget. Labels make better use of the rest. */
const SHARE_FOR_LEAPS = 1 / 8;

export interface Subgoals {
  readonly surface: Surface;
  readonly axes: Axes;
  readonly nodes: Nodes;
}

/** Hub labels over the subgoal graph. It throws `Hopeless` where they would not fit. */
export function labelSubgoals(
  subgoals: Subgoals,
  room: Room,
  effortForLeaps: number,
  meter: Meter,
): Partial<IndexParts> {
  const { axes, nodes } = subgoals;
  const { graph, effort } = joinNodes(subgoals, meter);
  const isOpen = effort >= effortForLeaps * axes.moves * nodes.cells.length;
  const hasLeaps = isOpen && nodes.runs.length <= room.bytes * SHARE_FOR_LEAPS;
  const leaps = hasLeaps ? measureLeaps(axes, nodes, graph.turns, meter) : NO_LEAPS;
  return rankAndLabel(graph, layoutOf(subgoals, leaps), room, meter);
}

/** Joins each node to those in direct sight, and to the far ends of its hops. `effort` counts the runs that were read. */
function joinNodes({ surface, axes, nodes }: Subgoals, meter: Meter): { graph: TautGraph; effort: number } {
  const { cells, shapes, spots, runs, hasSeams } = nodes;
  const nodeAt = (cell: number): number => rankOfSpot(spots.nodes, axes.spotOf(cell));
  const hops = surface.usableHops().map(({ from, to, cost }): NodeHop => [nodeAt(from), nodeAt(to), cost]);
  const graph = new TautGraph({ shapes, taut: tautTurns(axes.moves) }, !hasSeams && goBothWays(hops));
  const sight = new Sight(axes, runs);
  let effort = 0;
  for (let node = 0; node < cells.length; node++) {
    sight.look(axes.spotOf(cells[node]));
    effort += sight.effort;
    meter.spend(sight.effort / 8 + sight.count);
    for (let seen = 0; seen < sight.count; seen++) {
      const head = rankOfSpot(spots.nodes, sight.spots[seen]);
      const there = sight.bearings[seen];
      // All round a ban are nodes, so only an arc of one move can meet it.
      const bans = surface.bansAt(cells[node]) | surface.bansAt(cells[head]);
      if ((bans >> axes.directions[there >> 1].latticeNumber) & 1) continue;
      // The cells between two nodes in sight are plain, so they all cost what the last one does.
      const cost = sight.distances[seen] * surface.costAt(cells[head]);
      graph.join(node, head, cost, bearingPair(there, axes.reverse(there)));
    }
  }
  graph.addHops(hops);
  return { graph, effort };
}

function layoutOf({ axes, nodes }: Subgoals, leaps: Uint8Array): Layout {
  const placesOf = (cells: Int32Array): Int16Array =>
    Int16Array.from({ length: 2 * cells.length }, (_, at) =>
      at & 1 ? axes.rOf(cells[at >> 1]) : axes.qOf(cells[at >> 1]),
    );
  return {
    places: placesOf(nodes.cells),
    describe({ order, numbers, shapes }) {
      const { runs, spots } = nodes;
      const cells = order.map((old) => nodes.cells[old]);
      const places = placesOf(cells);
      const geometry = { runs, leaps, nodeSpots: spots.nodes, nodesByRank: numbers, cells, places, shapes };
      return { parts: { geometry }, plantTrees: (entries, twigs) => plantTrees(entries, twigs, axes, geometry) };
    },
  };
}
