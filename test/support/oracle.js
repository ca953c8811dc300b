// The rules of the HTTP contract, written slowly and plainly, with no code of the engine.
// A world is { rows, symbols, kind, frame, moves, corners, zones, links }, as `drawnMap` takes them.
import {
  centerOf,
  cornersOf,
  distance,
  distanceToPolygon,
  distanceToSegment,
  dot,
  entersPolygon,
  gapToPolygon,
  minus,
  polygonOverlaps,
  rotate,
  shareInside,
} from './oracle-geometry.js';

const SLACK = 1e-9;
const SIDES_NEEDED = { avoid: 2, cut: 1, squeeze: 0 };
const FREE = 'free';

export const least = (items, measure) => Math.min(...items.map(measure));

/** A world as the traveller of one request finds it. Costs and distances are in cells. */
export class Oracle {
  constructor(world, request = {}) {
    this.world = { kind: 'square', zones: [], links: [], ...world };
    this.units = request.units ?? world.units ?? 'cells';
    this.scale = this.scaleOf(this.units);
    this.moves = request.moves ?? world.moves;
    this.corners = request.corners ?? world.corners;
    this.radius = (request.radius ?? 0) / this.scale;
    this.layCells(request.terrain ?? {});
    for (const zone of active(this.world.zones, request.zones)) this.applyZone(zone);
    for (const shape of request.avoid ?? []) for (const cell of this.covered(shape, this.units)) cell.cost = 0;
    this.walls = [...this.byPlace.values()].filter(({ cost }) => cost === 0);
    if (this.radius > 0) {
      for (const cell of this.cells.filter((open) => this.clearance(open) < this.radius - SLACK)) cell.cost = 0;
    }
    this.links = active(this.world.links, request.links).map((link) => ({
      ...link,
      from: this.cellOf(link.from, link.units),
      to: this.cellOf(link.to, link.units),
      cost: link.cost / this.scaleOf(link.units),
    }));
    for (const cell of this.cells) cell.exits = cell.cost > 0 ? [...this.movesFrom(cell), ...this.linksFrom(cell)] : [];
  }

  /** The map's cells, and a ring of blocked ones around them. */
  layCells(overrides) {
    const { rows, kind, symbols } = this.world;
    const terrains = { '.': { name: 'open', cost: 1 }, '#': { name: 'wall', cost: null }, ...symbols };
    this.byPlace = new Map();
    for (let y = -1; y <= rows.length; y++) {
      for (let x = -1; x <= rows[0].length; x++) {
        const terrain = terrains[rows[y]?.[x]];
        const override = overrides[terrain?.name];
        const cost = override?.blocked ? 0 : (override?.cost ?? terrain?.cost ?? 0);
        const center = centerOf(kind, x, y);
        const corners = cornersOf(kind, center);
        this.byPlace.set(`${x},${y}`, { x, y, center, corners, terrain, cost, zoneCost: 0, directions: [] });
      }
    }
    this.cells = [...this.byPlace.values()].filter(({ terrain }) => terrain);
  }

  applyZone({ shape, units, blocked, cost, direction }) {
    for (const cell of this.covered(shape, units)) {
      cell.zoneCost = Math.max(cell.zoneCost, cost ?? 0);
      cell.cost = blocked || cell.cost === 0 ? 0 : cell.zoneCost || cell.cost;
      if (direction) cell.directions.push(units === 'world' ? rotate(direction, -this.world.frame.yaw) : direction);
    }
  }

  scaleOf(units) {
    return units === 'world' ? this.world.frame.cellSize : 1;
  }

  at(x, y) {
    return this.byPlace.get(`${x},${y}`);
  }

  /** On hexes, a point in cell units must be whole. */
  onPlane(point, units = this.units) {
    if (units === 'cells') return centerOf(this.world.kind, point.x, point.y);
    const { origin, yaw, cellSize } = this.world.frame;
    const { x, y } = rotate(minus(point, origin), -yaw);
    return { x: x / cellSize - 0.5, y: y / cellSize - 0.5 };
  }

  fromPlane({ x, y }) {
    const { origin, yaw, cellSize } = this.world.frame;
    const turned = rotate({ x: (x + 0.5) * cellSize, y: (y + 0.5) * cellSize }, yaw);
    return { x: origin.x + turned.x, y: origin.y + turned.y };
  }

  /** The cell of the map that holds a point which is on no border. */
  cellOf(point, units = this.units) {
    const spot = this.onPlane(point, units);
    const nearby = this.cells.filter(({ center }) => distance(center, spot) < 1);
    return nearby.find(({ corners }) => distanceToPolygon(spot, corners) === 0);
  }

  covered(shape, units) {
    const onPlane = (point) => this.onPlane(point, units);
    const { type, from, to } = shape;
    if (type === 'cells') return shape.points.flatMap((point) => this.cellOf(point, units) ?? []);
    if (type === 'circle') {
      const radius = shape.radius / this.scaleOf(units);
      return this.cells.filter(({ corners }) => distanceToPolygon(onPlane(shape.center), corners) < radius - SLACK);
    }
    if (type === 'rect' && units === 'cells') {
      return this.cells.filter(({ x, y }) => (x - from.x) * (x - to.x) <= 0 && (y - from.y) * (y - to.y) <= 0);
    }
    const polygon = (shape.points ?? [from, { x: to.x, y: from.y }, to, { x: from.x, y: to.y }]).map(onPlane);
    return this.cells.filter((cell) => polygonOverlaps(polygon, cell));
  }

  clearance({ center }) {
    const nearest = least(this.walls, (wall) => distance(center, wall.center));
    const rivals = this.walls.filter((wall) => distance(center, wall.center) < nearest + 1);
    return least(rivals, ({ corners }) => distanceToPolygon(center, corners));
  }

  movesFrom(cell) {
    const around = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => this.at(cell.x + dx, cell.y + dy)));
    return around.flatMap((to) => {
      const run = minus(to.center, cell.center);
      const length = Math.hypot(run.x, run.y);
      if (to === cell || to.cost === 0 || opposes(cell, run) || opposes(to, run)) return [];
      const sides = [this.at(to.x, cell.y), this.at(cell.x, to.y)].filter(({ cost }) => cost > 0);
      if (length > 1.01 && (this.moves !== 8 || sides.length < SIDES_NEEDED[this.corners])) return [];
      return { to, cost: length * to.cost, heading: Math.round(Math.atan2(run.y, run.x) * 100) };
    });
  }

  linksFrom(cell) {
    return this.links.flatMap(({ name, from, to, cost, oneWay }) => {
      const exit = from === cell ? to : to === cell && !oneWay ? from : undefined;
      return exit?.cost > 0 && exit !== cell ? { to: exit, cost, heading: FREE, name } : [];
    });
  }

  /** Bellman-Ford. Gives, for each cell that can be reached, the least cost of arriving in each heading. */
  spread(start, headings = new Map([[FREE, 0]]), turnCost = 0) {
    const best = new Map([[start, new Map(headings)]]);
    const queue = new Set(start.cost > 0 ? [start] : []);
    for (const cell of queue) {
      queue.delete(cell);
      for (const exit of cell.exits) {
        const cost = least([...best.get(cell)], ([heading, paid]) => paid + price(exit, heading, turnCost));
        if (!best.has(exit.to)) best.set(exit.to, new Map());
        if (cost >= (best.get(exit.to).get(exit.heading) ?? Infinity) - 1e-12) continue;
        best.get(exit.to).set(exit.heading, cost);
        queue.add(exit.to);
      }
    }
    return start.cost > 0 ? best : new Map();
  }

  /** The least cost of each cell that can be reached from the first of `stops` by way of the others. */
  costsAfter(stops, turnCost = 0) {
    let reached = this.spread(stops[0], undefined, turnCost);
    for (const stop of stops.slice(1)) {
      reached = reached.has(stop) ? this.spread(stop, reached.get(stop), turnCost) : new Map();
    }
    return new Map(Array.from(reached, ([cell, headings]) => [cell, Math.min(...headings.values())]));
  }

  /** The cost of going through every one of these cells; `Infinity` when a step is not legal. */
  walk(cells, linksUsed = [], turnCost = 0) {
    let heading = FREE;
    return cells.slice(1).reduce((total, to, index) => {
      const link = linksUsed.find(({ pathIndex }) => pathIndex === index)?.name;
      const exit = cells[index].exits.find((way) => way.to === to && way.name === link);
      const cost = exit ? price(exit, heading, turnCost) : Infinity;
      heading = exit?.heading;
      return total + cost;
    }, 0);
  }

  /** Whether legal moves in one direction lead from one cell to the other. */
  isRun(from, to) {
    const leadsThere = (cell, heading) => {
      const next = cell.exits.find((exit) => exit.heading === heading)?.to;
      return next === to || (next !== undefined && leadsThere(next, heading));
    };
    return from.exits.some(({ heading }) => heading !== FREE && leadsThere(from, heading));
  }

  /** Whether a line on the plane would do as a smoothing shortcut. */
  isClear(a, b) {
    const nearby = [...this.byPlace.values()].filter(({ center }) => distanceToSegment(center, a, b) < 0.8);
    const crossed = nearby.filter(({ corners }) => entersPolygon(a, b, corners));
    if (crossed.some((cell) => cell.cost === 0 || opposes(cell, minus(b, a)))) return false;
    // A line along the side between two hexes needs one of them; one through the corner of a square only passes it.
    const bars = (cell) => cell.cost === 0 || (this.world.kind !== 'square' && opposes(cell, minus(b, a)));
    const touched = nearby.filter((cell) => bars(cell) && gapToPolygon(a, b, cell.corners) < 1e-7);
    const sideOf = ({ center }) => Math.sign(dot(minus(center, a), rotate(minus(b, a), Math.PI / 2)));
    const pinch = (one, other) => distance(one.center, other.center) < 1.5 && sideOf(one) !== sideOf(other);
    if (touched.some((one) => touched.some((other) => pinch(one, other)))) return false;
    const tooNear = ({ center, corners }) =>
      distanceToSegment(center, a, b) < this.radius + 1 && gapToPolygon(a, b, corners) < this.radius - 1e-7;
    return this.radius === 0 || !this.walls.some(tooNear);
  }

  /** The length in each cell times its cost. */
  lineCost(a, b) {
    const nearby = this.cells.filter(({ center }) => distanceToSegment(center, a, b) < 0.8);
    return nearby.reduce((sum, { corners, cost }) => sum + cost * shareInside(a, b, corners, 0), 0) * distance(a, b);
  }
}

function opposes({ directions }, run) {
  return directions.some((direction) => dot(direction, run) < -SLACK);
}

function price(exit, heading, turnCost) {
  return exit.cost + ([FREE, exit.heading].includes(heading) || exit.heading === FREE ? 0 : turnCost);
}

function active(features, switches = {}) {
  return features.filter((feature) => {
    const names = Object.keys(switches).filter((name) => `${feature.name}.`.startsWith(`${name}.`));
    return switches[names.sort().at(-1)] ?? feature.active;
  });
}
