// Random sites, and what the contract says of them, with no code of the engine but for `ask`.
import { Cache } from '#src/base/cache.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { askSite } from '#src/sites/ask-site.js';
import { buildingOf, cacheSite, Site } from '#src/sites/site.js';
import { Asker } from '../support/asking.js';
import { drawnMap } from '../support/drawn-map.js';
import { Oracle } from '../support/oracle.js';
import { RandomWorld } from '../support/random-world.js';

const PROFILE = 'cart';

/** Floors that differ in all but their units, and connectors between any of their points. */
export class RandomSite {
  cache = new Cache();

  /** `furnish` may change each floor's world. */
  constructor(random, furnish = () => {}) {
    this.random = random;
    this.units = random.units();
    this.hasHexes = random.oneIn(6);
    this.floors = Array.from({ length: 1 + random.int(5) }, (_, index) => this.newFloor(`m${index}`, furnish));
    this.connectors = Object.fromEntries(
      Array.from({ length: random.pick([0, 2, 4, 8, 70]) }, (_, index) => [`c.${index}`, this.connector()]),
    );
    const description = { id: 'site', revision: 1, maps: this.floors.map(({ id }) => id), connectors: this.connectors };
    this.site = cacheSite(this.cache, new Site(description));
  }

  newFloor(id, furnish) {
    let random;
    do random = new RandomWorld(this.random.int(2 ** 30));
    while (random.world.kind !== 'square' && !this.hasHexes);
    furnish(random);
    const { rows, ...fields } = Object.assign(random.world, { units: this.units });
    const fieldsOfCart = {
      zones: random.maybe(2, { z: () => false }),
      ...(fields.kind === 'square' && { moves: random.pick([4, 8]), radius: random.pick([0, 0.6]) }),
    };
    const profiles = [{ name: PROFILE, units: 'cells', ...fieldsOfCart }];
    const asker = new Asker(drawnMap(rows, { ...fields, profiles }), id, this.cache);
    return { id, random, world: random.world, asker, cart: fieldsOfCart };
  }

  connector() {
    const { random } = this;
    const stops = Array.from({ length: 2 + random.int(4) }, () => this.point(this.units));
    const [cost, perStop] = [random.pick([0, 1, 6]), random.pick([0, 0.1, 2])];
    return { stops, cost, perStop, oneWay: random.oneIn(4), active: !random.oneIn(6) };
  }

  point(units) {
    const { id, random } = this.random.pick(this.floors);
    return { map: id, ...random.point(units) };
  }

  points(units, count) {
    return Array.from({ length: count }, () => this.point(units));
  }

  floorOf({ map }) {
    return this.floors.find(({ id }) => id === map);
  }

  traveller() {
    const { random, floors } = this;
    const units = random.units();
    const has = (test) => floors.some(({ world }) => test(world));
    const shapeOn = ({ id, random }) => ({ map: id, ...random.shape(units) });
    return {
      units,
      ...random.maybe(4, {
        profile: () => PROFILE,
        ...(!this.hasHexes && {
          moves: () => random.pick([4, 8]),
          radius: () => floors[0].random.amount(units, [0.3, 0.7, 1]),
        }),
        ...(has(({ symbols }) => symbols.w) && { terrain: () => ({ river: { cost: 0.1 } }) }),
        ...(has(({ zones }) => zones.some(({ name }) => name.startsWith('z.'))) && {
          zones: () => ({ z: random.oneIn(2) }),
        }),
        ...(has(({ links }) => links.some(({ name }) => name.startsWith('l.'))) && {
          links: () => ({ l: random.oneIn(2) }),
        }),
        ...(this.connectors['c.0'] && { connectors: () => ({ c: random.oneIn(2), 'c.0': !random.oneIn(3) }) }),
        avoid: () => random.some(2, () => shapeOn(random.pick(floors))),
      }),
    };
  }

  /** Indexes every floor as it stands, and then blocks one more small spot on each. */
  shutDoors() {
    for (const { random, world, asker } of this.floors) {
      const shape = { type: 'circle', center: random.point('cells'), radius: 0.5 };
      const [name, door] = [`door.${world.zones.length}`, { shape, blocked: true, active: true, units: 'cells' }];
      world.zones = [...world.zones.filter((zone) => zone.name !== name), { name, ...door }];
      asker.index().change({ zones: { [name]: door } });
    }
  }

  ask(kind, request) {
    const building = buildingOf(
      this.site,
      this.floors.map(({ asker }) => asker.map),
    );
    const misses = new Map();
    const answer = askSite(
      building,
      kind,
      request,
      { meter: UNMETERED, limits: STANDARD_LIMITS, cache: this.cache },
      misses,
    );
    for (const [floor, missed] of misses) for (const miss of missed) this.floors[floor].asker.misses.set(...miss);
    return answer;
  }

  /** The request as one floor takes it, with its profile's fields written out. */
  requestOn({ id, world, cart }, { profile, avoid = [], ...request }) {
    const scale = request.units === 'world' ? world.frame.cellSize : 1;
    const defaults = profile && { ...cart, radius: (cart.radius ?? 0) * scale };
    return { ...defaults, ...request, avoid: avoid.filter(({ map }) => map === id) };
  }

  /** Every ride that a request may take, with its cost in the request's units. */
  ridesFor({ units, connectors: switches = {} }) {
    return Object.entries(this.connectors).flatMap(([connector, { stops, cost, perStop, oneWay, active }]) => {
      const { cellSize } = this.floorOf(stops[0]).world.frame;
      const scale = units === this.units ? 1 : units === 'world' ? cellSize : 1 / cellSize;
      const ride = (fromStop, toStop) => ({
        connector,
        fromStop,
        toStop,
        from: stops[fromStop],
        to: stops[toStop],
        cost: scale * (cost + perStop * Math.abs(fromStop - toStop)),
      });
      const all = stops.flatMap((_, from) =>
        stops.flatMap((_, to) => (from < to || (from > to && !oneWay) ? ride(from, to) : [])),
      );
      return (switches[connector] ?? switches.c ?? active) ? all : [];
    });
  }
}

/** The cells of all floors as one graph, in which a ride is one more exit. Costs are in the request's units. */
export class SiteOracle {
  constructor(site, request) {
    this.oracles = new Map(
      site.floors.map((floor) => [floor.id, new Oracle(floor.world, site.requestOn(floor, request))]),
    );
    for (const { cells, scale } of this.oracles.values()) {
      for (const exit of cells.flatMap(({ exits }) => exits)) exit.cost *= scale;
    }
    this.rides = site
      .ridesFor(request)
      .map((ride) => ({ ...ride, from: this.cellOf(ride.from, site.units), to: this.cellOf(ride.to, site.units) }));
    for (const { connector, from, to, cost } of this.rides) {
      if (from?.cost > 0 && to?.cost > 0) from.exits.push({ to, cost, heading: 'free', name: connector });
    }
  }

  cellOf({ map, ...point }, units) {
    return this.oracles.get(map).cellOf(point, units);
  }

  isUsable(point) {
    return this.cellOf(point)?.cost > 0;
  }

  /** The least cost of each cell that can be reached from the first of some usable points by way of the others. */
  costsAfter(points, turnCost) {
    return this.oracles.get(points[0].map).costsAfter(
      points.map((point) => this.cellOf(point)),
      turnCost,
    );
  }

  /** What parts with every cell listed cost to follow, each in turn; `Infinity` for one that cannot be. */
  follow(parts, turnCost) {
    const cellsOf = ({ map, path }) => path.map((point) => this.cellOf({ map, ...point }));
    return parts.map((part, at) => {
      if (at % 2 === 1) {
        const [from, to] = [cellsOf(parts[at - 1]).at(-1), cellsOf(parts[at + 1])[0]];
        const isIt = (ride) => ['connector', 'fromStop', 'toStop'].every((field) => ride[field] === part[field]);
        return this.rides.find((ride) => isIt(ride) && ride.from === from && ride.to === to)?.cost ?? Infinity;
      }
      // In world units, an end's own point may stand beside its cell's centre.
      const cells = cellsOf(part);
      const kept = [...cells.keys()].filter((index) => cells[index] !== cells[index + 1]);
      const links = part.linksUsed?.map(({ name, pathIndex }) => ({ name, pathIndex: kept.indexOf(pathIndex) }));
      return this.oracles.get(part.map).walk(
        kept.map((index) => cells[index]),
        links,
        turnCost,
      );
    });
  }
}
