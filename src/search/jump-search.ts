import type { Meter } from '../base/meter.js';
import type { Lattice } from '../grid/lattice.js';
import type { CellRoute } from '../movement/cell-route.js';
import { exceeds } from './budget.js';
import { Heuristic } from './heuristic.js';
import type { JumpGrid } from './jump-grid.js';
import { NO_NODE, type OpenList } from './open-list.js';
import { emptyOpenList, H_WEIGHT, NOISE } from './search.js';
import type { Tally } from './tally.js';

const SCANS_PER_UNIT = 2;
const SCANS_AN_EXPANSION = 8;
const UNITS_BETWEEN_REPORTS = 64;

/**
 * A* that expands only the cells beside which a wall ends, and jumps over all others (Harabor and Grastien, "Online
 * Graph Pruning for Pathfinding on Grid Maps", 2011). A jump is diagonal moves and then straight ones.
 */
export class JumpSearch {
  private readonly lattice: Lattice;
  private readonly nodes: OpenList;
  private readonly heuristic: Heuristic;
  private readonly goalX: number;
  private readonly goalY: number;
  /** The node that is being expanded. */
  private parent = NO_NODE;
  private scans = 0;

  constructor(
    private readonly grid: JumpGrid,
    private readonly goal: number,
    private readonly meter: Meter,
  ) {
    const { surface } = grid;
    this.lattice = surface.lattice;
    this.nodes = emptyOpenList(this.lattice.size, meter);
    this.heuristic = Heuristic.toCells(surface, [goal], meter);
    this.goalX = this.lattice.xOf(goal);
    this.goalY = this.lattice.yOf(goal);
  }

  routeFrom(start: number, tally: Tally, maxCost = Infinity): CellRoute | 'unreachable' | 'over_budget' {
    const { nodes, meter } = this;
    const first = nodes.nodeOf(start, meter);
    nodes.costs[first] = 0;
    nodes.parents[first] = NO_NODE;
    nodes.open(first, 0);
    while (nodes.openCount > 0) {
      this.parent = nodes.settle();
      const cell = nodes.stateOf(this.parent);
      tally.admit(cell);
      if (maxCost < Infinity && exceeds(nodes.costs[this.parent] + this.heuristic.at(cell), maxCost))
        return 'over_budget';
      if (cell === this.goal) return this.routeTo(this.parent);
      this.scans += SCANS_AN_EXPANSION;
      this.expand(this.lattice.xOf(cell), this.lattice.yOf(cell));
    }
    return 'unreachable';
  }

  /** It goes straight on, and round each wall that has just ended. */
  private expand(x: number, y: number): void {
    const { grid, nodes, parent } = this;
    if (nodes.parents[parent] === NO_NODE) {
      for (let way = -1; way <= 1; way += 2) {
        this.alongRow(x, y, way, 0);
        this.alongColumn(x, y, way, 0);
        this.diagonally(x, y, way, -1);
        this.diagonally(x, y, way, 1);
      }
      return;
    }
    const isAlongRow = nodes.steps[parent] < 2;
    const way = 2 * (nodes.steps[parent] & 1) - 1;
    const bit = isAlongRow ? grid.bitInRow(x, y) : grid.bitInColumn(x, y);
    const stride = isAlongRow ? grid.rowStride : grid.columnStride;
    if (isAlongRow) this.alongRow(x, y, way, 0);
    else this.alongColumn(x, y, way, 0);
    for (let side = -1; side <= 1; side += 2) {
      const beside = bit + side * stride;
      if (grid.isWall(beside) || !grid.isWall(beside - way)) continue;
      if (isAlongRow) this.alongColumn(x, y, side, 0);
      else this.alongRow(x, y, side, 0);
      this.diagonally(x, y, isAlongRow ? way : side, isAlongRow ? side : way);
    }
  }

  private diagonally(fromX: number, fromY: number, wayX: number, wayY: number): void {
    const { grid } = this;
    const down = wayY * grid.rowStride;
    let bit = grid.bitInRow(fromX, fromY);
    for (let moves = 1, x = fromX + wayX, y = fromY + wayY; ; moves++, x += wayX, y += wayY, bit += wayX + down) {
      if (grid.isWall(bit + wayX) || grid.isWall(bit + down) || grid.isWall(bit + wayX + down)) return;
      if (x === this.goalX && y === this.goalY) this.offer(x, y, moves, 0, 0);
      this.alongRow(x, y, wayX, moves);
      this.alongColumn(x, y, wayY, moves);
    }
  }

  private alongRow(x: number, y: number, way: number, diagonals: number): void {
    const { grid } = this;
    const found = grid.scan(grid.bitInRow(x, y), way, grid.rowStride);
    const moves = this.jumpOf(found, y === this.goalY ? (this.goalX - x) * way : 0);
    if (moves > 0) this.offer(x + moves * way, y, diagonals, moves, +(way > 0));
  }

  private alongColumn(x: number, y: number, way: number, diagonals: number): void {
    const { grid } = this;
    const found = grid.scan(grid.bitInColumn(x, y), way, grid.columnStride);
    const moves = this.jumpOf(found, x === this.goalX ? (this.goalY - y) * way : 0);
    if (moves > 0) this.offer(x, y + moves * way, diagonals, moves, 2 + +(way > 0));
  }

  /** A scan's result, unless the goal lies on its way. */
  private jumpOf(found: number, movesToGoal: number): number {
    const moves = found < 0 ? ~found : found;
    this.scans += 1 + (moves >> 6);
    if (this.scans >= SCANS_PER_UNIT * UNITS_BETWEEN_REPORTS) {
      this.meter.spend((this.scans / SCANS_PER_UNIT) | 0);
      this.scans = 0;
    }
    return movesToGoal > 0 && movesToGoal <= moves ? movesToGoal : found;
  }

  /** `step` is 2 for a jump that ends along a column, plus 1 if it ends toward rising numbers. */
  private offer(x: number, y: number, diagonals: number, straights: number, step: number): void {
    const { nodes, parent } = this;
    const cell = this.lattice.cellAt(x, y);
    const node = nodes.nodeOf(cell, this.meter);
    const cost = nodes.costs[parent] + (Math.SQRT2 * diagonals + straights) * this.grid.surface.leastCost;
    if (cost * NOISE >= nodes.costs[node] || nodes.isSettled(node)) return;
    nodes.costs[node] = cost;
    nodes.parents[node] = parent;
    nodes.steps[node] = step;
    nodes.open(node, cost + this.heuristic.at(cell) * H_WEIGHT);
  }

  private routeTo(end: number): CellRoute {
    const { nodes, lattice } = this;
    const waypoints = [nodes.stateOf(end)];
    let lastMove = 0;
    const goBack = (moves: number, move: number): void => {
      if (moves === 0) return;
      const cell = waypoints[waypoints.length - 1] + moves * move;
      waypoints[waypoints.length - +(move === lastMove)] = cell;
      lastMove = move;
    };
    for (let node = end; nodes.parents[node] !== NO_NODE; node = nodes.parents[node]) {
      const [cell, before] = [nodes.stateOf(node), nodes.stateOf(nodes.parents[node])];
      const [across, down] = [lattice.xOf(before) - lattice.xOf(cell), lattice.yOf(before) - lattice.yOf(cell)];
      const [sideways, upright] = [Math.sign(across), Math.sign(down) * lattice.stride];
      const surplus = Math.abs(across) - Math.abs(down);
      goBack(Math.abs(surplus), surplus > 0 ? sideways : upright);
      goBack(Math.min(Math.abs(across), Math.abs(down)), sideways + upright);
    }
    return { cost: nodes.costs[end], waypoints: waypoints.reverse(), hops: [] };
  }
}
