import t from 'tap';
import { Oracle } from './oracle.js';
import { RandomWorld, seeds } from './random-world.js';

export const agree = (one, other) => one === other || Math.abs(one - other) <= 1e-9 * Math.min(one, other);

/** Larger than a `RandomWorld`, and painted in patches as well as specks, so that nodes see each other from afar. */
export function patchyWorld(random, side) {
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

export function usableCells(random, surface, count) {
  const usable = Array.from(surface.codes.keys()).filter((cell) => surface.isUsable(cell));
  return usable.length === 0 ? [] : Array.from({ length: count }, () => random.pick(usable));
}

/** Holds an index's routes to an oracle that shares no code with it. */
export class Judge {
  constructor(world, lattice, request) {
    this.oracle = new Oracle(world, request);
    this.placeOf = (cell) => this.oracle.at(lattice.xOf(cell), lattice.yOf(cell));
  }

  costs(from, targets) {
    const costs = this.oracle.costsAfter([this.placeOf(from)]);
    return targets.map((to) => costs.get(this.placeOf(to)) ?? Infinity);
  }

  /** What is wrong with a route, if anything. */
  faultIn(found, from, to, cost) {
    const route = found === 'unreachable' ? undefined : found;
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
export function property(name, runs, faultsOf, rareSeeds = []) {
  t.test(name, async (t) => {
    const verdicts = [...seeds(runs), ...rareSeeds].flatMap((seed) =>
      Array.from(faultsOf(new RandomWorld(seed)), (fault) => fault && `seed ${seed}: ${fault}`),
    );
    t.same(verdicts.filter(Boolean).slice(0, 3), []);
    t.ok(verdicts.length > seeds(runs).length, `${verdicts.length} answers were judged`);
  });
}
