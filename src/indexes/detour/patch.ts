import type { Meter } from '../../base/meter.js';
import { forEachRestricted } from '../../movement/overlay.js';
import { findRegions, type Regions, regionOf } from '../../movement/regions.js';
import type { Surface } from '../../movement/surface.js';
import { isCorner, isSeam } from '../corners/node-rules.js';
import { ALL_BEARINGS, onwardBearings } from '../corners/turns.js';
import { NO_NODE } from '../graph/node-costs.js';
import type { Hierarchy } from '../query/hierarchy.js';
import { type Edge, NarrowedSight } from './narrowed-sight.js';

/** Past this many cells round the change, a patch costs more than it saves. */
const MOST_EDGES = 30_000;
const UNITS_PER_EDGE = 20;

export function patchFor(hierarchy: Hierarchy, narrowed: Surface, meter: Meter): Patch | 'too large' {
  const { surface } = hierarchy;
  const edges = new Set<number>();
  const noteEdges = (cell: number): void => {
    const isChanged = !narrowed.isUsable(cell) || narrowed.bansAt(cell) !== surface.bansAt(cell);
    if (!isChanged || !surface.isUsable(cell) || edges.size > MOST_EDGES) return;
    meter.spend(1);
    if (narrowed.isUsable(cell)) edges.add(cell);
    for (const offset of surface.lattice.offsetsAt(cell))
      if (narrowed.isUsable(cell + offset)) edges.add(cell + offset);
  };
  if (narrowed.overlay !== undefined) forEachRestricted(narrowed.overlay, meter, noteEdges);
  if (edges.size > MOST_EDGES) return 'too large';
  meter.spend(edges.size * UNITS_PER_EDGE);
  return new Patch(hierarchy, narrowed, edges);
}

/** The corner graph of a narrowed surface: the index's nodes, and after them the new corners round the change. */
export class Patch {
  readonly sight: NarrowedSight;
  private readonly newCells: number[] = [];
  /** The nodes, old and new, round which the ground has changed. */
  private readonly touched = new Map<number, number>();
  private regions: Regions | undefined;
  /** A circle round all that a route could meet of the change: its cell, and its radius in lengths of moves. */
  private readonly centre: number;
  private readonly radius: number;

  constructor(
    readonly hierarchy: Hierarchy,
    readonly surface: Surface,
    edgeCells: ReadonlySet<number>,
  ) {
    const edges = Array.from(edgeCells, (cell) => this.addEdge(cell));
    this.sight = new NarrowedSight(hierarchy.axes, hierarchy.geometry.runs, edges);
    const closedExits = hierarchy.surface.hops.map(({ to }) => to).filter((cell) => !surface.isUsable(cell));
    const cells = [...edgeCells, ...closedExits];
    this.centre = cells[cells.length >> 1] ?? 0;
    this.radius = cells.reduce((most, cell) => Math.max(most, hierarchy.axes.distance(this.centre, cell)), 0);
  }

  get nodeCount(): number {
    return this.hierarchy.nodeCount + this.newCells.length;
  }

  /** `NO_NODE` for a plain cell. */
  nodeAt(spot: number): number {
    return this.hierarchy.isNode(spot) ? this.hierarchy.nodeAt(spot) : (this.touched.get(spot) ?? NO_NODE);
  }

  cellOf(node: number): number {
    const { hierarchy } = this;
    return node < hierarchy.nodeCount ? hierarchy.cellOf(node) : this.newCells[node - hierarchy.nodeCount];
  }

  onwardBearings(node: number, spot: number, bearing: number): number {
    return this.touched.has(spot) ? ALL_BEARINGS : onwardBearings(this.hierarchy.turns, node, bearing);
  }

  /** No route between two usable cells that meets the change costs less, even with the change undone. */
  leastCostThrough(from: number, to: number): number {
    const { axes, leastRate } = this.hierarchy;
    return leastRate * (axes.distance(from, this.centre) + axes.distance(this.centre, to) - 2 * this.radius);
  }

  /** Makes a pass over the map, the first time. */
  learnRegions(meter: Meter): void {
    this.regions ??= findRegions(this.surface, meter);
  }

  isKnownToPart(one: number, other: number): boolean {
    return this.regions !== undefined && regionOf(this.regions, one) !== regionOf(this.regions, other);
  }

  private addEdge(cell: number): Edge {
    const { hierarchy, surface } = this;
    const spot = hierarchy.axes.spotOf(cell);
    const moves = surface.movesFrom(cell);
    if (hierarchy.isNode(spot)) this.touched.set(spot, hierarchy.nodeAt(spot));
    else if (isSeam(surface, cell) || isCorner(surface, cell, moves)) {
      this.touched.set(spot, this.nodeCount);
      this.newCells.push(cell);
    }
    return { spot, spokes: hierarchy.axes.spokesOf(moves), isNode: this.touched.has(spot) };
  }
}
