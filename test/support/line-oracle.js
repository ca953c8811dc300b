// Lines at any angle, by trying every pair of points. It shares no code with the engine.
import { Oracle } from './oracle.js';
import { distance, distanceToSegment, entersPolygon, gapToPolygon, shareInside } from './oracle-geometry.js';

const SLACK = 1e-7;
/** A finer polygon than the engine's, which is at most 0.1% longer than the arc. */
const SIDES = 16;

const box = (left, top, right, bottom) =>
  [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ].map(([x, y]) => ({ x, y }));

export class LineOracle {
  constructor(world, { radius = 0, ...request }) {
    this.grid = new Oracle(world, { ...request, moves: 8 });
    this.radius = radius / this.grid.scale;
    const { walls } = this.grid;
    // Two walls side by side are also one box, so that no line runs between them.
    this.boxes = walls.flatMap(({ x, y }) =>
      [
        [0, 0],
        [1, 0],
        [0, 1],
      ]
        .filter(([dx, dy]) => this.isWall(x + dx, y + dy))
        .map(([dx, dy]) => box(x - 0.5, y - 0.5, x + dx + 0.5, y + dy + 0.5)),
    );
    const corners = this.grid.cells.map(({ x, y }) => ({
      x: x + 0.5,
      y: y + 0.5,
      walls: [
        [0, 0],
        [1, 0],
        [0, 1],
        [1, 1],
      ].filter(([dx, dy]) => this.isWall(x + dx, y + dy)),
    }));
    this.pinches = corners.filter(({ walls: [a, b, c] }) => b && !c && a[0] !== b[0] && a[1] !== b[1]);
    this.bends = corners.filter(({ walls }) => walls.length === 1).flatMap((corner) => this.round(corner));
    this.hops = this.grid.cells.flatMap((cell) =>
      cell.exits
        .filter(({ name }) => name)
        .map(({ to, cost, name }) => ({ from: cell.center, to: to.center, cost, name })),
    );
    const open = this.grid.cells.filter(({ cost }) => cost > 0);
    this.rate = open[0]?.cost;
    this.isEven = open.every(({ cost, directions }) => cost === this.rate && directions.length === 0);
  }

  isWall(x, y) {
    return !(this.grid.at(x, y)?.cost > 0);
  }

  round({ x, y, walls: [[dx, dy]] }) {
    if (this.radius === 0) return [{ x, y }];
    const reach = this.radius / Math.cos(Math.PI / 4 / SIDES);
    return Array.from({ length: SIDES }, (_, side) => ((side + 0.5) * Math.PI) / 2 / SIDES)
      .map((angle) => ({
        x: x + (1 - 2 * dx) * reach * Math.cos(angle),
        y: y + (1 - 2 * dy) * reach * Math.sin(angle),
      }))
      .filter((point) => this.isUsable(point));
  }

  isUsable(point) {
    const touches = ({ x, y, cost }) =>
      cost > 0 && Math.max(Math.abs(x - point.x), Math.abs(y - point.y)) < 0.5 + SLACK;
    return this.grid.cells.some(touches) && this.isClear(point, point);
  }

  isClear(a, b) {
    if (this.boxes.some((corners) => entersPolygon(a, b, corners))) return false;
    const passes = (pinch) =>
      distanceToSegment(pinch, a, b) < SLACK && Math.min(distance(pinch, a), distance(pinch, b)) > SLACK;
    if (this.pinches.some(passes)) return false;
    const tooNear = ({ center, corners }) =>
      distanceToSegment(center, a, b) < this.radius + 1 && gapToPolygon(a, b, corners) < this.radius - SLACK;
    return this.radius === 0 || !this.grid.walls.some(tooNear);
  }

  /** The length in each cell times its cost, and along a border the cheaper side's. */
  priceOf(a, b) {
    const nearby = this.grid.cells.filter(({ center, cost }) => cost > 0 && distanceToSegment(center, a, b) < 0.8);
    const along = ['x', 'y'].find((axis) => Math.abs(a[axis] - b[axis]) < SLACK);
    const byStrip = new Map();
    for (const { x, y, corners, cost } of nearby) {
      const price = cost * shareInside(a, b, corners, along ? -1e-10 : 0) * distance(a, b);
      const strip = along === 'x' ? y : along === 'y' ? x : `${x},${y}`;
      if (price > 0) byStrip.set(strip, Math.min(price, byStrip.get(strip) ?? Infinity));
    }
    return [...byStrip.values()].reduce((sum, price) => sum + price, 0);
  }

  /** Over ground of one cost: the least cost of a line to each target. */
  costs(from, targets) {
    const ends = [...new Set(this.hops.flatMap((hop) => [hop.from, hop.to]))].filter((end) => this.isUsable(end));
    const costs = new Map([...this.bends, ...ends].map((point) => [point, Infinity])).set({ ...from }, 0);
    for (const left = new Set(costs.keys()); left.size > 0; ) {
      const next = [...left].reduce((one, other) => (costs.get(other) < costs.get(one) ? other : one));
      left.delete(next);
      for (const other of left) {
        const hops = this.hops.filter((hop) => hop.from === next && hop.to === other).map(({ cost }) => cost);
        const walked = costs.get(next) + this.rate * distance(next, other);
        costs.set(other, Math.min(costs.get(other), costs.get(next) + Math.min(...hops)));
        if (walked < costs.get(other) && this.isClear(next, other)) costs.set(other, walked);
      }
    }
    const reached = [...costs].filter(([, cost]) => cost < Infinity);
    return targets.map((to) => {
      const ways = reached.map(([point, cost]) => ({ point, cost: cost + this.rate * distance(point, to) }));
      return (
        ways.sort((one, other) => one.cost - other.cost).find(({ point }) => this.isClear(point, to))?.cost ?? Infinity
      );
    });
  }

  /** What an answer's path costs, in cells; `Infinity` if it may not be followed. `isClear` judges a segment. */
  follow({ path, linksUsed = [] }, isClear = (a, b) => this.isClear(a, b)) {
    const points = path.map((point) => this.grid.onPlane(point));
    return points.slice(1).reduce((sum, to, at) => {
      const from = points[at];
      const name = linksUsed.find(({ pathIndex }) => pathIndex === at)?.name;
      const hop = this.hops.find((one) => one.name === name && distance(one.from, from) + distance(one.to, to) < SLACK);
      return sum + (name ? (hop?.cost ?? Infinity) : isClear(from, to) ? this.priceOf(from, to) : Infinity);
    }, 0);
  }

  /** Between the centres of two cells, which themselves are clear. */
  static inSight(grid, from, to) {
    const dark = grid.walls.filter(
      (wall) => wall !== from && wall !== to && distanceToSegment(wall.center, from.center, to.center) < 0.8,
    );
    if (dark.some(({ corners }) => entersPolygon(from.center, to.center, corners))) return false;
    const touched = dark.filter(({ corners }) => gapToPolygon(from.center, to.center, corners) < SLACK);
    const sideOf = ({ center: { x, y } }) =>
      Math.sign(
        (x - from.center.x) * (to.center.y - from.center.y) - (y - from.center.y) * (to.center.x - from.center.x),
      );
    return !touched.some((one) =>
      touched.some((other) => distance(one.center, other.center) < 1.5 && sideOf(one) !== sideOf(other)),
    );
  }
}
