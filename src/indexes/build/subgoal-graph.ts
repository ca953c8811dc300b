import type { Meter } from '../../base/meter.js';
import type { Surface } from '../../movement/surface.js';
import { bearingPair, HOP, IN_SIGHT } from '../graph/arcs.js';
import type { Axes } from '../subgoals/axes.js';
import { Sight } from '../subgoals/sight.js';
import { rankOfSpot } from '../subgoals/spot-set.js';
import type { Turns } from '../subgoals/turns.js';
import { tautTurns } from '../subgoals/turns.js';
import { ArcLists } from './arc-lists.js';
import { giveUpIf } from './effort.js';
import type { Nodes } from './find-nodes.js';

/** More arcs than this would take gigabytes. */
const MOST_ARCS = 16_000_000;

/** A graph that holds a cheapest route between any two nodes. When it is symmetric, both lists are the same object. */
export interface SubgoalGraph {
  readonly forward: ArcLists;
  readonly backward: ArcLists;
  readonly turns: Turns;
  /** The runs that were read to find the arcs. */
  readonly effort: number;
}

/** Joins each node to those in direct sight, and to the far ends of its hops. */
export function joinNodes(surface: Surface, axes: Axes, nodes: Nodes, meter: Meter): SubgoalGraph {
  const { cells, shapes, spots, runs, isSymmetric } = nodes;
  const forward = new ArcLists(cells.length);
  const backward = isSymmetric ? forward : new ArcLists(cells.length);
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
      if (
        ((surface.bansAt(cells[node]) | surface.bansAt(cells[head])) >> axes.directions[there >> 1].latticeNumber) &
        1
      )
        continue;
      // The cells between two nodes in sight are plain, so they all cost what the last one does.
      const cost = sight.distances[seen] * surface.costAt(cells[head]);
      const back = axes.reverse(there);
      forward.add(node, head, cost, IN_SIGHT, bearingPair(there, back));
      if (!isSymmetric) backward.add(head, node, cost, IN_SIGHT, bearingPair(back, there));
    }
    giveUpIf(forward.count > MOST_ARCS, `over ${MOST_ARCS} pairs of corners are in sight of each other`);
  }
  for (const { from, to, cost } of surface.usableHops()) {
    const [entry, exit] = [from, to].map((cell) => rankOfSpot(spots.nodes, axes.spotOf(cell)));
    forward.offer(entry, exit, cost, HOP, 0);
    backward.offer(exit, entry, cost, HOP, 0);
  }
  return { forward, backward, effort, turns: { shapes, taut: tautTurns(axes.moves) } };
}
