import type { Cache } from '../../base/cache.js';
import { CELLS_PER_UNIT, type Meter } from '../../base/meter.js';
import { mapKey } from '../../grid/cached-maps.js';
import { type Lattice, NO_CELL } from '../../grid/lattice.js';
import type { Point } from '../../grid/point.js';
import type { Surface } from '../../movement/surface.js';

/** Stands for a vertex or an agent where there is none. */
export const NONE = -1;

/** Vertices are numbered tile by tile, so that those of one part of the map are near each other in any table. */
const TILE = 16;

/** Vertex `v` has the neighbours from `heads[first[v]]` up to `heads[first[v + 1]]`. */
export interface Edges {
  readonly first: Int32Array;
  readonly heads: Int32Array;
}

/** The usable cells of a surface, joined by the moves and links that take one step. */
export class StepGraph {
  readonly size: number;
  readonly lattice: Lattice;
  readonly cells: Int32Array;
  readonly out: Edges;
  /** The same as `out` unless some steps are one-way. */
  readonly in: Edges;
  /** Two coordinates of 16 bits for each vertex, neither of which a step changes by more than 1. */
  readonly axes: Int32Array;
  /** Whether two steps can cross. */
  readonly hasDiagonals: boolean;
  private readonly vertices: Int32Array;

  constructor(
    readonly surface: Surface,
    meter: Meter,
  ) {
    const { lattice, moves, hasBans } = surface;
    const hops = surface.usableHops();
    meter.reserve(8 * lattice.size);
    this.lattice = lattice;
    this.cells = usableCellsByTile(surface, meter);
    this.size = this.cells.length;
    const isTwoWay = !hasBans && hops.length === 0;
    meter.reserve(4 * (2 * lattice.size + this.size * (2 + (isTwoWay ? 1 : 2) * (moves + 1))));
    this.vertices = new Int32Array(lattice.size).fill(NONE);
    for (let vertex = 0; vertex < this.size; vertex++) this.vertices[this.cells[vertex]] = vertex;
    this.out = this.findEdges(false, meter);
    this.in = isTwoWay ? this.out : this.findEdges(true, meter);
    // A link may lead anywhere, and then only coordinates that are all the same will do.
    this.axes = hops.length === 0 ? this.findAxes() : new Int32Array(this.size);
    this.hasDiagonals = moves === 8 || hops.some(({ from, to }) => this.besideDiagonal(from, to) !== NONE);
  }

  get bytes(): number {
    const edges = [...new Set([this.out, this.in])].flatMap(({ first, heads }) => [first, heads]);
    return [this.cells, this.vertices, this.axes, ...edges].reduce((sum, { byteLength }) => sum + byteLength, 0);
  }

  /** The cell with this centre, or `NO_CELL` off the map. */
  cellOf(center: Point): number {
    const { lattice } = this;
    const { x, y } = lattice.isHex ? lattice.locate(center) : center;
    return lattice.contains(x, y) ? lattice.cellAt(x, y) : NO_CELL;
  }

  /** `NONE` for a cell that is not usable. */
  vertexAt(cell: number): number {
    return cell === NO_CELL ? NONE : this.vertices[cell];
  }

  /**
   * The cell beside a diagonal step that is in the row of its start, or `NONE` for any other step. A step is crossed
   * by one between that cell and the one beside the step back.
   */
  besideDiagonal(fromCell: number, toCell: number): number {
    const { stride, isHex } = this.lattice;
    const across = toCell - fromCell - (toCell > fromCell ? stride : -stride);
    return !isHex && (across === 1 || across === -1) ? fromCell + across : NONE;
  }

  hasEdge(from: number, to: number): boolean {
    const { first, heads } = this.out;
    for (let edge = first[from]; edge < first[from + 1]; edge++) if (heads[edge] === to) return true;
    return false;
  }

  private findEdges(isInward: boolean, meter: Meter): Edges {
    const { surface, lattice, cells, vertices, size } = this;
    const { length: hopCount } = surface.hops.all;
    const first = new Int32Array(size + 1);
    const heads = new Int32Array(size * surface.moves + hopCount);
    let count = 0;
    for (let vertex = 0; vertex < size; vertex++) {
      meter.spend(1 / 2);
      const cell = cells[vertex];
      const offsets = lattice.offsetsAt(cell);
      for (let moves = isInward ? surface.movesInto(cell) : surface.movesFrom(cell); moves !== 0; moves &= moves - 1)
        heads[count++] = vertices[cell + offsets[31 - Math.clz32(moves & -moves)]];
      if (hopCount > 0) {
        for (const { from, to } of isInward ? surface.hopsInto(cell) : surface.hopsFrom(cell)) {
          const head = vertices[isInward ? from : to];
          if (!heads.subarray(first[vertex], count).includes(head)) heads[count++] = head;
        }
      }
      first[vertex + 1] = count;
    }
    return { first, heads };
  }

  private findAxes(): Int32Array {
    const { lattice, cells, surface } = this;
    const axes = new Int32Array(this.size);
    for (let vertex = 0; vertex < this.size; vertex++) {
      const x = lattice.xOf(cells[vertex]);
      const y = lattice.yOf(cells[vertex]);
      // With four moves the diagonals are the axes, and the greater change along them is the Manhattan distance.
      axes[vertex] = surface.moves === 4 ? ((x - y) << 16) | (x + y) : (x << 16) | y;
    }
    return axes;
  }
}

/** With a `home`, the graph is kept under that name until the surface changes. */
export function stepGraphOf(
  surface: Surface,
  meter: Meter,
  home?: { cache: Cache; mapId: string; name: string },
): StepGraph {
  if (home === undefined) return new StepGraph(surface, meter);
  const key = `steps ${home.name}`;
  const cached = home.cache.get<StepGraph>(key);
  if (cached?.surface === surface) return cached;
  const graph = new StepGraph(surface, meter);
  home.cache.set(key, graph, { bytes: graph.bytes, needs: [mapKey(home.mapId)] });
  return graph;
}

function usableCellsByTile(surface: Surface, meter: Meter): Int32Array {
  const { lattice } = surface;
  const { width, height } = lattice;
  const cells = new Int32Array(width * height);
  let count = 0;
  for (let top = 0; top < height; top += TILE) {
    meter.spend((TILE * width) / CELLS_PER_UNIT);
    for (let left = 0; left < width; left += TILE) {
      for (let y = top; y < Math.min(top + TILE, height); y++) {
        const end = lattice.cellAt(Math.min(left + TILE, width), y);
        for (let cell = lattice.cellAt(left, y); cell < end; cell++) if (surface.isUsable(cell)) cells[count++] = cell;
      }
    }
  }
  return cells.slice(0, count);
}
