import { gapless } from '../graph/arcs.js';
import type { IndexParts } from '../index-format.js';
import type { Axes } from '../subgoals/axes.js';
import type { Contraction } from './contraction.js';
import type { Nodes } from './find-nodes.js';
import type { Core } from './labelling.js';
import { plantTrees } from './plant-trees.js';
import type { SubgoalGraph } from './subgoal-graph.js';

export interface Renumbered {
  /** The whole index but for its labels. */
  readonly parts: Partial<IndexParts>;
  readonly core: Core;
}

/** Numbers the core's nodes first. Both kinds go in Z order, so that neighbours on the map are near in memory. */
export function renumber(
  axes: Axes,
  nodes: Nodes,
  leaps: Uint8Array,
  graph: SubgoalGraph,
  { isContracted, coreSize }: Contraction,
): Renumbered {
  const count = nodes.cells.length;
  const order = new Int32Array(count);
  const numbers = new Int32Array(count);
  const places = new Int16Array(2 * count);
  const shapes = new Uint8Array(count);
  let nextInCore = 0;
  let nextContracted = coreSize;
  for (const old of inZOrder(axes, nodes.cells)) {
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
  const cells = order.map((old) => nodes.cells[old]);
  const geometry = {
    runs: nodes.runs,
    leaps,
    nodeSpots: nodes.spots.nodes,
    nodesByRank: numbers,
    cells,
    places,
    shapes,
  };
  return {
    parts: { geometry, forwardArcs, backwardArcs },
    core: {
      size: coreSize,
      forward,
      backward,
      turns: { shapes, taut: graph.turns.taut },
      plantTrees: (entries, twigs) => plantTrees(entries, twigs, axes, geometry),
    },
  };
}

/** The places of the cells in their list, ordered by their coordinates' bits taken in turn. */
function inZOrder(axes: Axes, cells: Int32Array): Int32Array {
  const codeOf = (cell: number): number => spreadBits(axes.qOf(cell)) + 2 * spreadBits(axes.rOf(cell));
  const keys = Float64Array.from(cells, (cell, place) => codeOf(cell) * cells.length + place);
  return Int32Array.from(keys.sort(), (key) => key % cells.length);
}

function spreadBits(whole: number): number {
  let spread = 0;
  for (let bit = 0; bit < 16; bit++) spread |= ((whole >> bit) & 1) << (2 * bit);
  return spread;
}
