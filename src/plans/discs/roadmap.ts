import type { Meter } from '../../base/meter.js';
import { distanceBetween, type Point, TOUCH } from '../../grid/point.js';
import type { Floor } from './floor.js';

/** An edge is three numbers: the node that it leads to, what it costs to go there, and what it costs to come back. */
export const EDGE = 3;

/** The spacing of the nodes, in radii. Any wider, and some stretches of wall would push none aside. */
const PITCH = 1.2;
/** The tiles along a side of a square map: a tiny disc needs no more than the first, and none gets more than the second. */
const ENOUGH_TILES = 32;
const MOST_TILES = 512;
/** A node keeps this share of the pitch spare beside a wall, so that the edge to the next one clears a corner. */
const MARGIN = 1 / 8;
const MOST_SHRINKINGS = 8;
const BYTES_A_NODE = 160;

/** The tiles that a node has edges to, in 16 directions, and its own. */
const NEIGHBOURS = [-2, -1, 0, 1, 2]
  .flatMap((y) => [-2, -1, 0, 1, 2].map((x) => ({ x, y })))
  .filter(({ x, y }) => x * x + y * y < 8);

interface Node extends Point {
  readonly column: number;
  readonly row: number;
  /** No wall that comes near a line through the node does so within this distance along it. */
  readonly freeRun: number;
}

/**
 * Where a disc may turn and wait: the points of a square lattice, of which those too near a wall are pushed out, at most
 * to the middle of the passage. Nodes and edges are found when a search first needs them. Their numbers depend on that
 * order, but nothing else does.
 */
export class Roadmap {
  readonly nodes: Node[] = [];
  readonly pitch: number;
  /** True when the map is so large that the lattice may miss whole passages. */
  readonly isSparse: boolean;
  readonly tileCount: number;
  /** What it has claimed, which is up to twice what it takes. */
  bytes = 0;

  private bytesTaken = 0;
  private readonly columns: number;
  private readonly rows: number;
  private readonly tiles = new Map<number, readonly number[]>();
  private readonly edges: (readonly number[] | undefined)[] = [];

  /** Each step of `fineness` halves the spacing. `onGrowth` hears of each new claim. */
  constructor(
    readonly floor: Floor,
    fineness: number,
    private readonly onGrowth?: (roadmap: Roadmap) => void,
  ) {
    const { radius, surface } = floor.parts;
    const { width, height } = surface.lattice;
    const side = Math.sqrt(width * height);
    const wanted = Math.max(PITCH * radius, Math.min(side / ENOUGH_TILES, 0.5));
    const pitch = Math.max(wanted, side / MOST_TILES) / 2 ** fineness;
    // On a map of large cells, it is their centres that line up with the passages.
    this.pitch = pitch < 1 ? 1 / Math.round(1 / pitch) : Math.round(pitch);
    this.isSparse = this.pitch > Math.max(2 * radius, 1);
    this.columns = Math.ceil(width / this.pitch) + 1;
    this.rows = Math.ceil(height / this.pitch) + 1;
    this.tileCount = this.columns * this.rows;
  }

  edgesOf(node: number, meter: Meter): readonly number[] {
    let edges = this.edges[node];
    if (edges === undefined) {
      edges = this.join(this.nodes[node], meter);
      this.edges[node] = edges;
      this.take(8 * edges.length, meter);
    }
    return edges;
  }

  /** The edges of a point that is no node. */
  edgesAt({ x, y }: Point, meter: Meter): number[] {
    return this.join({ x, y, column: Math.round(x / this.pitch), row: Math.round(y / this.pitch), freeRun: 0 }, meter);
  }

  private take(bytes: number, meter: Meter): void {
    this.bytesTaken += bytes;
    if (this.bytesTaken <= this.bytes) return;
    meter.reserve(this.bytesTaken);
    this.bytes = 2 * this.bytesTaken;
    this.onGrowth?.(this);
  }

  private join(from: Node, meter: Meter): number[] {
    const { floor, nodes } = this;
    const edges: number[] = [];
    meter.spend(NEIGHBOURS.length / 2);
    for (const { x, y } of NEIGHBOURS) {
      for (const node of this.nodesOf(from.column + x, from.row + y, meter)) {
        const to = nodes[node];
        const length = distanceBetween(from, to);
        if (to === from || (length > from.freeRun + to.freeRun && !floor.isClear(from, to, meter))) continue;
        edges.push(node, floor.costOfClear(from, to, meter), floor.costOfClear(to, from, meter));
      }
    }
    return edges;
  }

  private nodesOf(column: number, row: number, meter: Meter): readonly number[] {
    const { pitch, columns, nodes } = this;
    // The first cell begins half a cell before the origin.
    const before = Math.floor(0.5 / pitch);
    if (column < -before || row < -before || column + before >= columns || row + before >= this.rows) return [];
    const tile = (row + before) * columns + column + before;
    let own = this.tiles.get(tile);
    if (own === undefined) {
      const found = this.pointsFor({ x: column * pitch, y: row * pitch }, meter).flatMap((point): Node[] => {
        const freeRun = this.freeRunAt(point, meter);
        return freeRun >= 0 ? [{ x: point.x, y: point.y, column, row, freeRun }] : [];
      });
      own = found.map((node) => nodes.push(node) - 1);
      this.edges.push(...found.map(() => undefined));
      this.tiles.set(tile, own);
      this.take(BYTES_A_NODE * Math.max(own.length, 1), meter);
    }
    return own;
  }

  /** Negative where the disc does not fit. */
  private freeRunAt(point: Point, meter: Meter): number {
    const { radius, noise } = this.floor.parts;
    const range = Math.hypot(radius, 1.2 * this.pitch);
    const wall = this.floor.nearestWall(point, range, meter);
    const clearance = wall ? distanceBetween(point, wall) : range;
    return clearance <= Math.max(radius - noise / 2, 0) ? -1 : Math.sqrt(Math.max(clearance ** 2 - radius ** 2, 0));
  }

  /** Shrinks a ball that touches the nearest wall until it touches another too, unless it is free from the start. */
  private pointsFor(point: Point, meter: Meter): Point[] {
    const { floor, pitch } = this;
    let size = floor.parts.radius + MARGIN * pitch;
    const wall = floor.nearestWall(point, size, meter);
    if (wall === undefined) return [point];
    const gap = distanceBetween(wall, point);
    if (gap === 0) return [];
    const away = { x: (point.x - wall.x) / gap, y: (point.y - wall.y) / gap };
    let across: Point | undefined;
    for (let turn = 0; turn < MOST_SHRINKINGS && size > Math.max(floor.parts.radius - TOUCH, TOUCH); turn++) {
      const center = { x: wall.x + size * away.x, y: wall.y + size * away.y };
      const other = floor.nearestWall(center, size - TOUCH, meter);
      if (other === undefined) return across ? throughGap(center, across, pitch) : [center];
      across = { x: other.x - wall.x, y: other.y - wall.y };
      size = (across.x ** 2 + across.y ** 2) / (2 * (across.x * away.x + across.y * away.y));
    }
    return [];
  }
}

/** A narrow gap can only be passed head on, so its middle comes with a point before and one behind it. */
function throughGap(middle: Point, across: Point, pitch: number): Point[] {
  const scale = pitch / Math.hypot(across.x, across.y);
  return [0, -scale, scale].map((step) => ({ x: middle.x - step * across.y, y: middle.y + step * across.x }));
}
