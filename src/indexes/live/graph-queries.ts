import type { Meter } from '../../base/meter.js';
import type { CellRoute } from '../../movement/cell-route.js';
import { NO_NODE } from '../graph/node-costs.js';
import { Trail } from '../query/trail.js';
import { GraphSearch, type Legs } from './graph-search.js';
import type { LiveGraph } from './live-graph.js';

const LEGS_PER_UNIT = 64;
const BYTES_A_LEG = 24;
/** While some target of a matrix is not yet reached, the search looks at them all each time that it has grown by this. */
const GROWTH = 1.5;

/** The cheapest route between usable cells of the surface that the graph was last repaired for. */
export function graphRoute(graph: LiveGraph, from: number, to: number, meter: Meter): CellRoute | undefined {
  const { axes, nodes, surface, landmarks } = graph;
  const search = new GraphSearch(graph, meter);
  const start = search.legsOf(from);
  if (start.nodes.length > 0) {
    landmarks.keepUp(graph.effort, start.nodes[0], surface);
    graph.effort = 0;
    search.addGoal(search.legsOf(to));
  }
  search.aimAt(to, plainCost(graph, from, to));
  search.start(start);
  search.goOn();
  if (search.bestCost === Infinity) return undefined;

  const trail = new Trail(axes, surface, from, meter);
  for (const [node, byHop] of search.bestWay()) {
    if (byHop) trail.hopTo(nodes.places[2 * node], nodes.places[2 * node + 1]);
    else trail.walkToCell(nodes.cells[node]);
  }
  // A way that meets no node has been checked in direction order only, and its other order may be blocked.
  trail.walkToCell(to, search.bestNode !== NO_NODE);
  return trail.asRoute(search.bestCost);
}

/** The cost from each source to each target, a row for each source, by one search from each cell of the shorter list. */
export function graphCosts(
  graph: LiveGraph,
  sources: readonly number[],
  targets: readonly number[],
  meter: Meter,
): Float64Array {
  const backward = targets.length < sources.length;
  const [origins, others] = backward ? [targets, sources] : [sources, targets];
  const search = new GraphSearch(graph, meter, backward);
  let legCount = 0;
  const goals = others.map((cell): Legs => {
    const legs = search.legsOf(cell);
    legCount += legs.nodes.length;
    meter.reserve(legCount * BYTES_A_LEG);
    search.addGoal(legs);
    return legs;
  });

  const matrix = new Float64Array(sources.length * targets.length);
  for (const [place, origin] of origins.entries()) {
    const plain = others.map((other) => (backward ? plainCost(graph, other, origin) : plainCost(graph, origin, other)));
    const farthest = others.reduce((most, other) => Math.max(most, graph.axes.distance(origin, other)), 1);
    search.start(search.legsOf(origin));
    let costs = plain;
    for (let horizon = farthest * graph.surface.leastCost, isSettled = false; !isSettled; ) {
      const hasMore = search.goOn(horizon);
      meter.spend(others.length + legCount / LEGS_PER_UNIT);
      costs = goals.map((legs, at) => Math.min(plain[at], search.costOver(legs)));
      const dearest = costs.reduce((most, cost) => Math.max(most, cost), 0);
      isSettled = !hasMore || dearest <= horizon;
      horizon = dearest === Infinity ? GROWTH * horizon : dearest;
    }
    for (const [at, cost] of costs.entries())
      matrix[backward ? at * targets.length + place : place * targets.length + at] = cost;
  }
  return matrix;
}

function plainCost({ sight, surface }: LiveGraph, from: number, to: number): number {
  return sight.plainDistance(from, to) * surface.costAt(to);
}
