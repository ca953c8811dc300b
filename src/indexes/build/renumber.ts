import type { Axes } from '../corners/axes.js';
import { gapless } from '../graph/arcs.js';
import type { IndexParts } from '../index-format.js';
import type { Contraction } from './contraction.js';
import type { CornerGraph } from './corner-graph.js';
import type { Nodes } from './find-nodes.js';
import type { Core } from './labelling.js';

export interface Renumbered {
  /** The whole index but for its labels. */
  readonly parts: Partial<IndexParts>;
  readonly core: Core;
}

/** Numbers the core's nodes first. Both kinds keep their order, so that neighbours on the map stay near in memory. */
export function renumber(
  axes: Axes,
  nodes: Nodes,
  leaps: Uint8Array,
  graph: CornerGraph,
  { isContracted, coreSize }: Contraction,
): Renumbered {
  const count = nodes.cells.length;
  const order = new Int32Array(count);
  const numbers = new Int32Array(count);
  const places = new Int16Array(2 * count);
  const shapes = new Uint8Array(count);
  for (let old = 0, nextInCore = 0, nextContracted = coreSize; old < count; old++) {
    const node = isContracted[old] ? nextContracted++ : nextInCore++;
    order[node] = old;
    numbers[old] = node;
    places[2 * node] = axes.qOf(nodes.cells[old]);
    places[2 * node + 1] = axes.rOf(nodes.cells[old]);
    shapes[node] = nodes.shapes[old];
  }
  const lists = [...new Set([graph.forward, graph.backward])];
  const [forwardArcs, backwardArcs] = lists.map((list) => list.compact(order, numbers, coreSize, count));
  const [forward, backward = forward] = lists.map((list) => gapless(list.compact(order, numbers, 0, coreSize)));
  const ground = { runs: nodes.runs, leaps, nodeSpots: nodes.spots.nodes, nodesByRank: numbers, places, shapes };
  return {
    parts: { ground, forwardArcs, backwardArcs },
    core: { size: coreSize, forward, backward, turns: { shapes, taut: graph.turns.taut } },
  };
}
