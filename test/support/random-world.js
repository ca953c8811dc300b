import { centerOf, rotate } from './oracle-geometry.js';

const KINDS = ['hex-odd-r', 'hex-even-r', 'hex-odd-q', 'hex-even-q'];
const SYMBOLS = {
  '~': { name: 'mud', cost: 3.5 },
  '=': { name: 'road', cost: 0.25 },
  w: { name: 'river', cost: null },
};

/** `npm test` tries an eighth of a property's runs, and the system tests all. `RUNS` in the environment tries more. */
export function runsOf(all) {
  return Number(process.env.RUNS ?? (process.env.THOROUGH ? all : Math.ceil(all / 8)));
}

/** The seeds that a property is tried with. `SEED` in the environment tries others. */
export function seeds(all) {
  return Array.from({ length: runsOf(all) }, (_, run) => Number(process.env.SEED ?? 1) + run);
}

/** A small map with all that a map can have, and random parts of requests for it. All follow from the seed. */
export class RandomWorld {
  constructor(seed) {
    this.state = Math.imul(seed, 0x9e3779b1);
    const kind = this.oneIn(3) ? this.pick(KINDS) : 'square';
    const [width, height] = [1 + this.int(12), 2 + this.int(10)];
    const symbols = this.oneIn(2) ? SYMBOLS : {};
    const ground = `${'.'.repeat(this.pick([3, 6, 12, 40]))}#${Object.keys(symbols).join('')}`;
    const rows = Array.from({ length: height }, () => Array.from({ length: width }, () => this.pick(ground)).join(''));
    const frame = {
      cellSize: this.pick([1, 0.05, 0.2, 3]),
      origin: { x: this.int(200) / 10 - 10, y: this.int(200) / 10 - 10 },
      yaw: this.pick([0, 0, Math.PI / 2, Math.PI, 0.3]),
      yAxis: 'down',
    };
    const moves = kind === 'square' ? this.pick([4, 8, 8]) : 6;
    const corners = this.pick(['avoid', 'avoid', 'cut', 'squeeze']);
    this.world = { rows, symbols, kind, frame, moves, corners, units: this.units() };
    this.world.zones = this.some(3, (index) => this.zone(index));
    this.world.links = this.some(this.oneIn(10) ? 20 : 3, (index) => this.link(index));
  }

  random() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  }

  int(count) {
    return Math.floor(this.random() * count);
  }

  oneIn(count) {
    return this.int(count) === 0;
  }

  pick(items) {
    return items[this.int(items.length)];
  }

  /** Half of the time none, and else up to `most`. */
  some(most, make) {
    return Array.from({ length: this.oneIn(2) ? 0 : 1 + this.int(most) }, (_, index) => make(index));
  }

  /** The fields, each made one time in `odds`. */
  maybe(odds, makers) {
    return Object.fromEntries(
      Object.entries(makers).flatMap(([key, make]) => (this.oneIn(odds) ? [[key, make()]] : [])),
    );
  }

  units() {
    return this.oneIn(3) ? 'world' : 'cells';
  }

  /** One of these amounts of cells, in the given units. */
  amount(units, cells) {
    return this.pick(cells) * (units === 'world' ? this.world.frame.cellSize : 1);
  }

  /** Now and then it is off the map. In world units it is a centre, or anywhere but near a border. */
  point(units) {
    const { rows, kind, frame } = this.world;
    const margin = this.oneIn(15) ? 3 : 0;
    const [x, y] = [rows[0].length, rows.length].map((size) => this.int(size + 2 * margin) - margin);
    if (units === 'cells') return { x, y };
    const center = centerOf(kind, x, y);
    const spread = this.oneIn(3) ? 0 : kind === 'square' ? 0.98 : 0.7;
    const [across, down] = [center.x, center.y].map(
      (at) => (at + 0.5 + spread * (this.random() - 0.5)) * frame.cellSize,
    );
    const turned = rotate({ x: across, y: down }, frame.yaw);
    return { x: frame.origin.x + turned.x, y: frame.origin.y + turned.y };
  }

  points(units, count) {
    return Array.from({ length: count }, () => this.point(units));
  }

  shape(units) {
    const [from, to] = this.points(units, 2);
    return this.pick([
      { type: 'rect', from, to },
      { type: 'circle', center: from, radius: this.amount(units, [0.1, 0.5, 1, 1.5, 2.2]) },
      { type: 'polygon', points: this.points(units, 3 + this.int(3)) },
      { type: 'cells', points: [from, to] },
      { type: 'cells', points: this.points(units, 4) },
    ]);
  }

  zone(index) {
    const units = this.units();
    const cost = this.pick([0.5, 2, 7]);
    const direction = { x: this.pick([-1, 1, 2]), y: this.pick([-1, 0, 0, 1]) };
    const effect = this.pick([
      { blocked: true },
      { blocked: true, cost },
      { cost },
      { direction },
      { cost, direction },
    ]);
    return { name: `z.${index}`, shape: this.shape(units), ...effect, active: !this.oneIn(4), units };
  }

  link(index) {
    const units = this.units();
    const [from, to] = this.points(units, 2);
    const cost = this.amount(units, [0, 0.5, 1, 4]);
    return { name: `l.${index}`, from, to, cost, oneWay: this.oneIn(2), active: !this.oneIn(4), units };
  }

  /** How a traveller moves. */
  traveller() {
    const { kind, symbols, zones, links } = this.world;
    const units = this.units();
    const switches = (features, group) =>
      this.maybe(2, Object.fromEntries([group, features[0].name].map((name) => [name, () => this.oneIn(2)])));
    return {
      units,
      ...this.maybe(4, {
        ...(kind === 'square' && {
          moves: () => this.pick([4, 8]),
          corners: () => this.pick(['avoid', 'cut', 'squeeze']),
          radius: () => this.amount(units, [0.3, 0.5, 0.7, 0.75, 1, 1.5, 1.6]),
        }),
        ...(symbols.w && { terrain: () => this.pick([{ river: { cost: 0.1 } }, { road: { blocked: true } }]) }),
        ...(zones.length > 0 && { zones: () => switches(zones, 'z') }),
        ...(links.length > 0 && { links: () => switches(links, 'l') }),
        avoid: () => this.some(2, () => this.shape(units)),
        snap: () => this.amount(units, [0.5, 1, 1.5, 50]),
      }),
    };
  }

  /** What a route is asked for. */
  routeOptions(units) {
    return this.maybe(4, {
      via: () => this.points(units, this.int(4)),
      within: () => this.amount(units, [0, 1, 1.5, 3]),
      partial: () => true,
      turnCost: () => this.amount(units, [0.1, 1, 20]),
      maxCost: () => this.amount(units, [0, 2, 5, 12]),
      algorithm: () => 'astar',
    });
  }
}
