import t from 'tap';
import { UNMETERED } from '#src/base/meter.js';
import { buildIndex } from '#src/indexes/build-index.js';
import { openIndex } from '#src/indexes/open-index.js';
import { astar } from '#src/search/astar.js';
import { drawnMap, surfaceOf } from '../support/drawn-map.js';
import { Oracle } from '../support/oracle.js';
import { RandomWorld, seeds } from '../support/random-world.js';

const ROOMY = 2 ** 30;

/** Every node labelled, a mixture, and every node contracted; with leaps and without. */
const THRESHOLDS = [
  { effortForLeaps: 0 },
  { largestCore: 12, effortForLeaps: Infinity },
  { largestCore: 0, effortForLeaps: 0 },
];

const agree = (one, other) => one === other || Math.abs(one - other) <= 1e-9 * Math.min(one, other);

/** Larger than a `RandomWorld`, and painted in patches as well as specks, so that nodes see each other from afar. */
function patchyWorld(random, side) {
  const [width, height] = [1 + random.int(side), 2 + random.int(side)];
  const { world } = random;
  if (world.symbols['~'] && random.oneIn(4)) {
    world.symbols = { '~': { name: 'mud', cost: 1_000_000 }, '=': { name: 'road', cost: 0.001 } };
  }
  const paints = `##${Object.keys(world.symbols).join('')}`;
  const cells = Array.from({ length: height }, () => Array(width).fill('.'));
  for (let patches = random.int(random.pick([3, 10, side, 4 * side])); patches > 0; patches--) {
    const [paint, x, y] = [random.pick(paints), random.int(width), random.int(height)];
    const [across, down] = [0, 1].map(() => 1 + random.int(random.pick([1, 1, 3, side / 3])));
    for (const row of cells.slice(y, y + down)) row.fill(paint, x, x + across);
  }
  world.rows = cells.map((row) => row.join(''));
  world.zones = random.oneIn(2) ? random.some(3, (index) => random.zone(index)) : [];
  world.links = random.some(4, (index) => random.link(index));
  return world;
}

function surfaceFor({ rows, ...fields }) {
  return surfaceOf(drawnMap(rows, fields));
}

function usableCells(random, surface, count) {
  const usable = Array.from(surface.codes.keys()).filter((cell) => surface.isUsable(cell));
  return usable.length === 0 ? [] : Array.from({ length: count }, () => random.pick(usable));
}

/** Holds an index's routes to an oracle that shares no code with it. */
class Judge {
  constructor(world, lattice) {
    this.oracle = new Oracle(world);
    this.placeOf = (cell) => this.oracle.at(lattice.xOf(cell), lattice.yOf(cell));
  }

  costs(from, targets) {
    const costs = this.oracle.costsAfter([this.placeOf(from)]);
    return targets.map((to) => costs.get(this.placeOf(to)) ?? Infinity);
  }

  /** What is wrong with a route, if anything. */
  faultIn(route, from, to, cost) {
    if (!agree(route?.cost ?? Infinity, cost)) return `it costs ${route?.cost}, not ${cost}`;
    if (route === undefined) return undefined;
    const { waypoints, hops } = route;
    if (waypoints[0] !== from || waypoints.at(-1) !== to) return 'its ends are wrong';
    if (new Set(waypoints).size < waypoints.length) return 'it goes round a loop';
    const legs = waypoints.slice(1).map((cell, at) => {
      const name = hops.find((taken) => taken.at === at)?.hop.name;
      return this.leg(this.placeOf(waypoints[at]), this.placeOf(cell), name);
    });
    const walked = legs.reduce((sum, leg) => sum + leg.cost, 0);
    if (!agree(walked, cost)) return `walking it costs ${walked}, not ${cost}`;
    const goesStraightOn = ({ heading }, at) => heading !== 'free' && heading === legs[at + 1]?.heading;
    return legs.some(goesStraightOn) ? 'a waypoint is no turn' : undefined;
  }

  /** The link of that name between two places, or else the straight run. */
  leg(from, to, name) {
    for (const first of from.exits.filter((exit) => exit.name === name)) {
      let cost = 0;
      for (let exit = first; exit; exit = !name && exit.to.exits.find(({ heading }) => heading === first.heading)) {
        cost += exit.cost;
        if (exit.to === to) return { cost, heading: first.heading };
      }
    }
    return { cost: Infinity };
  }
}

/** `faultsOf` yields a sentence for each wrong answer in one random world, and `undefined` for each right one. */
function property(name, runs, faultsOf, rareSeeds = []) {
  t.test(name, async (t) => {
    const verdicts = [...seeds(runs), ...rareSeeds].flatMap((seed) =>
      Array.from(faultsOf(new RandomWorld(seed)), (fault) => fault && `seed ${seed}: ${fault}`),
    );
    t.same(verdicts.filter(Boolean).slice(0, 3), []);
    t.ok(verdicts.length > runs, `${verdicts.length} answers were judged`);
  });
}

function indexesOf(surface) {
  return THRESHOLDS.map((thresholds) => openIndex(buildIndex(surface, ROOMY, UNMETERED, thresholds), surface));
}

function withDoors(random, world) {
  const doors = Array.from({ length: 1 + random.int(3) }, (_, index) => {
    const { cost, ...zone } = random.zone(10 + index);
    return { ...zone, blocked: zone.direction === undefined, active: true };
  });
  return { ...world, zones: [...world.zones, ...doors] };
}

property('routes, costs and matrices are those of an independent oracle', 120, function* (random) {
  const world = random.oneIn(3) ? random.world : patchyWorld(random, 24);
  const surface = surfaceFor(world);
  const judge = new Judge(world, surface.lattice);
  const sources = usableCells(random, surface, 3);
  const targets = [...usableCells(random, surface, 30), ...sources];
  const expected = sources.flatMap((from) => judge.costs(from, targets));
  for (const index of indexesOf(surface)) {
    const matrix = index.costs(sources, targets, UNMETERED);
    const column = index.costs(sources, targets.slice(0, 1), UNMETERED);
    if (!column.every((cost, row) => agree(cost, expected[row * targets.length]))) yield 'a tall matrix disagrees';
    for (const [entry, cost] of expected.entries()) {
      const [from, to] = [sources[Math.floor(entry / targets.length)], targets[entry % targets.length]];
      yield judge.faultIn(index.route(from, to, UNMETERED), from, to, cost);
      if (!agree(index.cost(from, to, UNMETERED), cost)) yield 'cost() disagrees';
      if (!agree(matrix[entry], cost)) yield `the matrix says ${matrix[entry]}, not ${cost}`;
    }
  }
});

function* faultsOfDetours(random) {
  const world = patchyWorld(random, 24);
  const narrowedWorld = withDoors(random, world);
  const narrowed = surfaceFor(narrowedWorld);
  const judge = new Judge(narrowedWorld, narrowed.lattice);
  const indexes = indexesOf(surfaceFor(world));
  const targets = usableCells(random, narrowed, 20);
  for (const from of targets.slice(0, 3)) {
    for (const [target, cost] of judge.costs(from, targets).entries()) {
      const to = targets[target];
      for (const index of indexes) yield judge.faultIn(index.detour(narrowed, from, to, UNMETERED), from, to, cost);
    }
  }
}

/** In these, a detour ends on a way that meets no node and is legal in only one order. */
const PLAIN_ENDINGS = [818, 954, 1658];
property(
  'detours round closed cells and banned directions are those of the oracle',
  120,
  faultsOfDetours,
  PLAIN_ENDINGS,
);

property('on maps wider than the longest stored run, routes and detours cost what A* finds', 12, function* (random) {
  const world = patchyWorld(random, 300);
  Object.assign(world, { rows: world.rows.map((row) => row.replace(/[^.]/g, '#')), zones: [] });
  const surface = surfaceFor(world);
  const narrowed = surfaceFor(withDoors(random, world));
  const index = openIndex(buildIndex(surface, ROOMY, UNMETERED, { effortForLeaps: 0 }), surface);
  const [from, ...targets] = usableCells(random, narrowed, 12);
  const faultIn = (route, ground, to) =>
    agree(route?.cost ?? Infinity, astar(ground, from, to, UNMETERED)?.cost ?? Infinity) ? undefined : 'A* disagrees';
  for (const to of targets) {
    yield faultIn(index.route(from, to, UNMETERED), surface, to);
    const detour = index.detour(narrowed, from, to, UNMETERED);
    if (detour !== 'unaided') yield faultIn(detour, narrowed, to);
  }
});

/** Open ground with a few buildings that stand askew, so that their walls are stairs of corners. */
function slantedWorld(random, side) {
  const buildings = Array.from({ length: 1 + random.int(8) }, () => {
    const [x, y, length, breadth] = [side, side, side / 3, side / 6].map((most) => random.int(most));
    return { x, y, length, breadth, angle: (random.int(48) * Math.PI) / 48 };
  });
  const isWall = (column, row) =>
    buildings.some(({ x, y, length, breadth, angle }) => {
      const [cos, sin, across, down] = [Math.cos(angle), Math.sin(angle), column - x, row - y];
      return Math.abs(across * cos + down * sin) <= length && Math.abs(down * cos - across * sin) <= breadth + 0.5;
    });
  const line = [...Array(side).keys()];
  const rows = line.map((row) => line.map((column) => (isWall(column, row) ? '#' : '.')).join(''));
  return { ...random.world, rows, zones: [] };
}

property('leaping over dead ends changes no cost, in the open or in a nook of a slanting wall', 30, function* (random) {
  const surface = surfaceFor(slantedWorld(random, random.pick([20, 40, 40, 400])));
  const [leaping, sweeping] = [0, Infinity].map((effortForLeaps) =>
    openIndex(buildIndex(surface, ROOMY, UNMETERED, { effortForLeaps }), surface),
  );
  const cells = usableCells(random, surface, 80);
  for (const [place, from] of cells.entries()) {
    const isRight = (to) => agree(leaping.cost(from, to, UNMETERED), sweeping.cost(from, to, UNMETERED));
    yield cells.every(isRight) ? undefined : 'sweeping finds another cost';
    if (place % 16 > 0) continue;
    const cost = astar(surface, from, cells.at(-1), UNMETERED)?.cost ?? Infinity;
    yield agree(leaping.cost(from, cells.at(-1), UNMETERED), cost) ? undefined : 'A* disagrees';
  }
});
