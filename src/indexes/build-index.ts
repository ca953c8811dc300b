import type { Meter } from '../base/meter.js';
import type { Surface } from '../movement/surface.js';
import { Contraction } from './build/contraction.js';
import { type CornerGraph, joinNodes } from './build/corner-graph.js';
import { giveUpIf, Hopeless, limitedTo } from './build/effort.js';
import { findNodes, type Nodes } from './build/find-nodes.js';
import { labelCore } from './build/labelling.js';
import { Axes, BEARINGS } from './corners/axes.js';
import { gapless } from './graph/arcs.js';
import { BYTES_PER_ENTRY, type IndexParts, LARGEST_CORE, packedSize, packIndex } from './index-format.js';

const BYTES_PER_CELL = 128;
/** What any map may use, however small. */
const LEAST_BUDGET = 8_000_000;
const MOST_WORK = 1e9;
const E = process.env;

/** An index of at most `maxBytes`, or nothing when the surface is too intricate for one. docs/engine.md explains it. */
export function buildIndex(
  surface: Surface,
  maxBytes: number,
  meter: Meter,
  largestCore = +(E.CORE ?? 16000),
): SharedArrayBuffer | undefined {
  const { width, height } = surface.lattice;
  const budget = Math.min(maxBytes, Math.max(BYTES_PER_CELL * width * height, LEAST_BUDGET));
  try {
    return packIndex(buildParts(surface, budget, limitedTo(MOST_WORK, meter), largestCore));
  } catch (error) {
    if (error instanceof Hopeless) return undefined;
    throw error;
  }
}

function buildParts(surface: Surface, budget: number, meter: Meter, largestCore: number): Partial<IndexParts> {
  let t0 = process.cpuUsage().user;
  const lap = (s: string) => {
    if (E.V) {
      const t = process.cpuUsage().user;
      console.log('   ', ((t - t0) / 1e6).toFixed(2), s);
      t0 = t;
    }
  };
  const axes = new Axes(surface.lattice, surface.moves);
  giveUpIf(axes.size * axes.spokes > budget);
  const nodes = findNodes(surface, axes, meter);
  const graph = joinNodes(surface, axes, nodes, meter);
  lap(`nodes ${nodes.cells.length} arcs ${graph.forward.count}`);
  const contraction = new Contraction(graph, meter);
  for (let coreSize = Math.min(nodes.cells.length, LARGEST_CORE, largestCore); ; coreSize >>= 1) {
    contraction.shrinkTo(coreSize);
    const { parts, core } = renumber(axes, nodes, graph, contraction);
    lap(`core ${coreSize} arcs ${core.forward.heads.length} up ${contraction.upwardArcs}`);
    const spare = budget - packedSize(parts) - 8 * (coreSize * BEARINGS + 2) - 64;
    giveUpIf(spare < 0);
    const labels = labelCore(core, Math.floor(spare / BYTES_PER_ENTRY), meter);
    lap(`label ${labels && (labels[0].hubs.length / coreSize).toFixed(1)}`);
    if (labels) return { ...parts, forwardLabels: labels[0], backwardLabels: labels[1] };
  }
}

function renumber(axes: Axes, nodes: Nodes, graph: CornerGraph, { isContracted, coreSize }: Contraction) {
  const count = nodes.cells.length;
  const order = new Int32Array(count);
  const numbers = new Int32Array(count);
  const next = [0, coreSize];
  for (let node = 0; node < count; node++) {
    numbers[node] = next[isContracted[node]]++;
    order[numbers[node]] = node;
  }
  const places = new Int16Array(2 * count);
  const shapes = new Uint8Array(count);
  order.forEach((old, node) => {
    places[2 * node] = axes.qOf(nodes.cells[old]);
    places[2 * node + 1] = axes.rOf(nodes.cells[old]);
    shapes[node] = nodes.shapes[old];
  });
  const lists = [...new Set([graph.forward, graph.backward])];
  const [forwardArcs, backwardArcs] = lists.map((list) => list.compact(order, numbers, coreSize, count));
  const [forward, backward = forward] = lists.map((list) => gapless(list.compact(order, numbers, 0, coreSize)));
  const ground = { runs: nodes.runs, nodeSpots: nodes.spots, nodesByRank: numbers, places, shapes };
  return {
    parts: { ground, forwardArcs, backwardArcs },
    core: { size: coreSize, forward, backward, turns: { shapes, taut: graph.turns.taut } },
  };
}
