import { randomChange } from '../support/changing-world.js';
import { patchyWorld, property } from '../support/judge.js';
import { LineOracle } from '../support/line-oracle.js';
import { least } from '../support/oracle.js';
import { distance } from '../support/oracle-geometry.js';
import { RandomSite, SiteOracle } from './random-site.js';

const near = (one, other) =>
  (one ?? Infinity) === (other ?? Infinity) || Math.abs((one ?? Infinity) - (other ?? Infinity)) < 1e-6;
const sum = (costs) => costs.reduce((total, cost) => total + cost, 0);
const unless = (isRight, fault, ...context) => (isRight ? undefined : `${fault}: ${JSON.stringify(context)}`);

const ordersOf = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, at) => ordersOf(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

/** Asks again after floors are indexed, doors shut and floors change, with the same traveller more often than not. */
function* overTime(site, faultsFor) {
  const { random } = site;
  for (let step = 0, traveller = site.traveller(); step < 5; step++) {
    yield* faultsFor(traveller);
    const floor = random.pick(site.floors);
    if (step === 0) for (const { asker } of site.floors) asker.index();
    else if (step === 1) site.shutDoors();
    else if (random.oneIn(4)) floor.asker.index();
    else floor.asker.change(randomChange(floor.random));
    // A change may have taken away what a switch names.
    if (step > 1 && (traveller.zones || traveller.links || traveller.terrain || random.oneIn(3)))
      traveller = site.traveller();
  }
}

function faultInParts(oracle, { parts, cost, length }, request) {
  const costs = oracle.follow(parts, request.turnCost);
  const isRight =
    parts.length % 2 === 1 &&
    parts.every((part, at) => near(part.cost, costs[at])) &&
    near(cost, sum(costs)) &&
    near(length, sum(parts.map((part) => part.length ?? 0))) &&
    oracle.cellOf({ map: parts[0].map, ...parts[0].path[0] }) === oracle.cellOf(request.from);
  return unless(isRight, `its parts cost ${costs}`, request, parts);
}

const lastCellOf = (oracle, { parts }) => oracle.cellOf({ map: parts.at(-1).map, ...parts.at(-1).path.at(-1) });

property('routes, matrices and the nearest are the cheapest, before changes and after', 32, function* (random) {
  const site = new RandomSite(random);
  yield* overTime(site, function* (traveller) {
    const oracle = new SiteOracle(site, traveller);
    const [sources, targets] = [site.points(traveller.units, 2), site.points(traveller.units, 5)];
    const best = sources.map((from) => {
      const costs = oracle.isUsable(from) ? oracle.costsAfter([from]) : new Map();
      return targets.map((to) => costs.get(oracle.cellOf(to)) ?? Infinity);
    });
    const [from] = sources;
    for (const [at, to] of targets.entries()) {
      const request = { from, to, pathStyle: 'cells', ...traveller };
      const answer = site.ask('route', request);
      yield unless(near(answer.cost, best[0][at]), `it costs ${answer.cost}, not ${best[0][at]}`, request);
      if (answer.cost === null) continue;
      yield faultInParts(oracle, answer, request);
      yield unless(lastCellOf(oracle, answer) === oracle.cellOf(to), 'it ends elsewhere', request);
    }
    const { costs } = site.ask('matrix', { sources, targets, ...traveller });
    yield unless(
      best.flat().every((cost, at) => near(costs.flat()[at], cost)),
      'the matrix differs',
      traveller,
      costs,
      best,
    );

    const request = { from, targets, count: 1 + random.int(5), pathStyle: 'cells', ...traveller };
    const { routes } = site.ask('nearest', request);
    const cheapest = best[0]
      .filter(Number.isFinite)
      .sort((one, other) => one - other)
      .slice(0, request.count);
    const isRanked = ({ cost, target }, at) => near(cost, cheapest[at]) && near(cost, best[0][target]);
    yield unless(routes.length === cheapest.length && routes.every(isRanked), 'others are nearer', request);
    for (const route of routes) yield faultInParts(oracle, route, request);
  });
});

/** The cells that a route may end at, and whether those count as arriving. */
function endsOf(oracle, reached, { to, within, partial }) {
  const floor = oracle.oracles.get(to.map);
  const [goal, spot] = [oracle.cellOf(to), floor.onPlane(to)];
  const cells = floor.cells.filter((cell) => reached.has(cell));
  const isWithin = (cell) => cell === goal || (goal && distance(cell.center, spot) <= within / floor.scale + 1e-9);
  if (cells.some(isWithin) || !partial) return { cells: cells.filter(isWithin), status: 'found' };
  const nearest = least(cells, ({ center }) => distance(center, spot));
  return { cells: cells.filter(({ center }) => distance(center, spot) < nearest + 1e-9), status: 'partial' };
}

property('`via`, its order, `turnCost`, `within`, `partial` and `maxCost` work across floors', 40, function* (random) {
  const site = new RandomSite(random);
  const traveller = site.traveller();
  const oracle = new SiteOracle(site, traveller);
  for (let round = 0; round < 4; round++) {
    const [from, ...stops] = site.points(traveller.units, 5).filter((point) => oracle.isUsable(point));
    if (from === undefined) continue;
    const amount = (cells) => () => site.floors[0].random.amount(traveller.units, cells);
    const options = random.maybe(2, {
      via: () => stops.slice(0, 1 + random.int(3)),
      viaOrder: () => 'best',
      turnCost: amount([0.1, 1, 20]),
      within: amount([0, 1.5, 3]),
      partial: () => true,
    });
    const request = { from, to: site.point(traveller.units), pathStyle: 'cells', ...options, ...traveller };
    const answer = site.ask('route', request);
    const { via = [], viaOrder, turnCost, partial } = request;
    const outcomeOf = (order) => {
      const reached = oracle.costsAfter([from, ...order], turnCost);
      const { cells, status } = endsOf(oracle, reached, request);
      return { cells, status, cost: least(cells, (cell) => reached.get(cell)) };
    };
    const best = least(viaOrder ? ordersOf(via) : [via], (order) => outcomeOf(order).cost);
    yield unless(near(answer.cost, best), `it costs ${answer.cost}, not ${best}`, request);
    if (answer.cost === null) continue;
    const { cells, status } = outcomeOf(answer.order?.map((at) => via[at]) ?? via);
    yield unless(answer.status === status && cells.includes(lastCellOf(oracle, answer)), 'it ends elsewhere', request);
    yield faultInParts(oracle, answer, request);
    if (request.via)
      yield unless(
        answer.legs.length === via.length + 1 && near(sum(answer.legs), best),
        'its legs are wrong',
        request,
      );

    const maxCost = answer.cost * random.pick([0.3, 0.8, 1]);
    const cut = site.ask('route', { ...request, maxCost });
    const lastLegStartsAt = sum(answer.legs?.slice(0, -1) ?? []);
    if (turnCost && via.length > 0) continue;
    const wanted =
      maxCost === answer.cost ? status : partial && lastLegStartsAt <= maxCost + 1e-9 ? 'partial' : 'over_budget';
    yield unless(
      cut.status === wanted && (cut.cost ?? 0) <= maxCost + 1e-9,
      `it is ${cut.status} for ${maxCost}`,
      request,
    );
    if (cut.cost !== null) yield faultInParts(oracle, cut, request);
    if (wanted === 'partial' && maxCost < answer.cost) {
      const paid = answer.parts.findIndex(
        (_, at) => sum(answer.parts.slice(0, at + 1).map(({ cost }) => cost)) > maxCost + 1e-9,
      );
      yield unless(cut.parts.length >= paid, `it stops too soon for ${maxCost}`, request);
    }
  }
});

function withEvenSquares(random) {
  Object.assign(random.world, { kind: 'square', moves: 8, symbols: {} });
  patchyWorld(random, 7);
  random.world.zones = random.world.zones.filter(({ blocked }) => blocked);
}

function* faultsAtAnyAngle(site, traveller) {
  const { units, radius } = traveller;
  const oracles = new Map(site.floors.map(({ id, world }) => [id, new LineOracle(world, traveller)]));
  const nodeAt = ({ map, ...point }, own) => ({ map, spot: oracles.get(map).grid.onPlane(point, own) });
  const isUsable = ({ map, spot }) => oracles.get(map).isUsable(spot);
  const [from, ...targets] = site.points(units, 5).filter((point) => isUsable(nodeAt(point, units)));
  if (targets.length === 0) return;

  const stops = Object.values(site.connectors).flatMap(({ stops }) => stops);
  const nodes = new Map(
    [from, ...targets, ...stops].map((point) => [point, nodeAt(point, stops.includes(point) ? site.units : units)]),
  );
  const usable = [...nodes.values()].filter(isUsable);
  const arcs = site.ridesFor(traveller).map(({ from, to, cost }) => [nodes.get(from), nodes.get(to), cost]);
  for (const node of usable) {
    const [oracle, others] = [oracles.get(node.map), usable.filter(({ map }) => map === node.map)];
    const costs = oracle.costs(
      node.spot,
      others.map(({ spot }) => spot),
    );
    arcs.push(...others.map((other, at) => [node, other, costs[at] * oracle.grid.scale]));
  }
  const best = new Map(usable.map((node) => [node, node === nodes.get(from) ? 0 : Infinity]));
  for (const _ of usable)
    for (const [one, other, cost] of arcs)
      if (best.get(one) + cost < best.get(other)) best.set(other, best.get(one) + cost);

  const { costs, exact } = site.ask('matrix', { sources: [from], targets, ...traveller });
  for (const [at, to] of targets.entries()) {
    const [{ cost, parts }, wanted] = [site.ask('route', { from, to, ...traveller }), best.get(nodes.get(to))];
    const isRight = radius === 0 ? near(cost, wanted) && exact : (cost ?? Infinity) <= 1.009 * wanted + 1e-9 && !exact;
    yield unless(
      isRight && near(cost, costs[0][at]),
      `it costs ${cost} and ${costs[0][at]}, not ${wanted}`,
      from,
      to,
      traveller,
    );
    for (const part of parts.filter(({ map }) => map)) {
      const oracle = oracles.get(part.map);
      yield unless(near(oracle.follow(part) * oracle.grid.scale, part.cost), 'a part is not clear', part);
    }
  }
}

property('at any angle, routes are the shortest, and with a radius nearly so', 24, function* (random) {
  const site = new RandomSite(random, withEvenSquares);
  if (Object.keys(site.connectors).length > 8) return;
  const units = random.units();
  const radius = random.oneIn(4) ? site.floors[0].random.amount(units, [0.3, 0.6]) : 0;
  const traveller = { moves: 'any', units, radius };
  yield* faultsAtAnyAngle(site, traveller);
  for (const { asker } of site.floors) asker.index();
  yield* faultsAtAnyAngle(site, traveller);
  site.shutDoors();
  yield* faultsAtAnyAngle(site, traveller);
});
