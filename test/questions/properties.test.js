import assert from 'node:assert/strict';
import t from 'tap';
import { Asker } from '../support/asking.js';
import { drawnMap } from '../support/drawn-map.js';
import { least, Oracle } from '../support/oracle.js';
import { distance, encloses, signedArea } from '../support/oracle-geometry.js';
import { RandomWorld, seeds } from '../support/random-world.js';

const SLACK = 1e-8;

function assertNear(actual, expected, what) {
  const holds =
    expected === null ? actual === null : actual !== null && Math.abs(actual - expected) <= SLACK * (1 + expected);
  assert.ok(holds, `${what} is ${actual}, not ${expected}`);
}

/** Tries a property on random worlds: without an index, and then with each index that its questions wanted. */
function property(name, runs, makeRequest, verify) {
  t.test(name, async (t) => {
    const seen = new Set();
    for (const seed of seeds(runs)) {
      const random = new RandomWorld(seed);
      const { rows, ...fields } = random.world;
      const asker = new Asker(drawnMap(rows, fields));
      const traveller = random.traveller();
      const oracle = new Oracle(random.world, traveller);
      const requests = [0, 1, 2].map(() => makeRequest(random, traveller.units));
      const ask = (kind, request) => asker.ask(kind, { ...request, ...traveller });
      for (let round = 0; round === 0 || (round < 4 && asker.misses.size > 0); round++) {
        asker.index();
        for (const request of requests) {
          try {
            seen.add(verify({ ask, oracle, traveller }, request));
          } catch (error) {
            const context = JSON.stringify({ seed, round, world: random.world, traveller, request });
            return t.fail(error.message, { context, stack: error.stack });
          }
        }
      }
    }
    t.ok(seen.size > 1, `the cases differ: ${[...seen].sort()}`);
  });
}

/** Where a given point ends up. Of equally near cells, `snap` may take any, so the answer's choice is checked. */
function placeOf({ oracle, traveller }, point, snapped) {
  const cell = oracle.cellOf(point);
  const away = ({ center }) => distance(center, oracle.onPlane(point));
  const usable = oracle.cells.filter(({ cost }) => cost > 0);
  const nearest = least(usable, away);
  const moves = !cell?.cost && nearest <= traveller.snap / oracle.scale + SLACK;
  assert.equal(snapped !== undefined, moves, `whether ${JSON.stringify(point)} snapped`);
  if (!moves) return { point, cell, fault: !cell ? 'outside' : cell.cost ? undefined : 'blocked' };
  assert.ok(usable.includes(oracle.cellOf(snapped)));
  assertNear(distance(oracle.onPlane(snapped), oracle.onPlane(point)), nearest, 'the snapping distance');
  return { point: snapped, cell: oracle.cellOf(snapped), snapped: true };
}

function placesOf(scene, points, list, answer) {
  const snappedAt = (index) => answer.snapped?.find((moved) => moved.list === list && moved.index === index)?.point;
  return points.map((point, index) => placeOf(scene, point, snappedAt(index)));
}

function permutations(items) {
  if (items.length < 2) return [items];
  return items.flatMap((item, at) => permutations(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
}

/** The status and cost, in cells, of a route through the stops in this order, before `maxCost` is minded. */
function expectedRoute({ oracle }, { within, partial, turnCost = 0 }, stops, to) {
  const [from] = stops;
  const goalFault = partial || (within !== undefined && to.fault === 'blocked') ? undefined : to.fault;
  let costs;
  for (const [leg, fault] of [...stops.slice(1).map((stop) => stop.fault), goalFault].entries()) {
    const faults = [from.fault && `start_${from.fault}`, fault && `goal_${fault}`].filter(Boolean);
    if (faults.length > 0) return { status: faults.find((status) => status.endsWith('outside')) ?? faults[0], leg };
    const cells = stops.slice(0, leg + 1).map(({ cell }) => cell);
    costs = oracle.costsAfter(cells, turnCost / oracle.scale);
    if (leg + 1 < stops.length && !costs.has(stops[leg + 1].cell)) return { status: 'unreachable', leg };
  }
  const reached = [...costs.keys()];
  const away = ({ center }) => distance(center, oracle.onPlane(to.point));
  const inRange = reached.filter(
    (cell) => to.cell && (cell === to.cell || away(cell) <= within / oracle.scale + SLACK),
  );
  if (inRange.length === 0 && !partial) return { status: 'unreachable', leg: stops.length - 1 };
  const nearest = least(reached, away);
  const ends = inRange.length > 0 ? inRange : reached.filter((cell) => away(cell) <= nearest + SLACK);
  return { status: inRange.length > 0 ? 'found' : 'partial', cost: least(ends, (end) => costs.get(end)), ends };
}

/** The cells of a path, each once, and its links by their index among those. */
function cellsOf(oracle, { path, linksUsed = [] }) {
  const listed = path.map((point) => oracle.cellOf(point));
  const distinct = (cells) => cells.filter((cell, index) => cell !== cells[index - 1]);
  const reindex = (use) => ({ ...use, pathIndex: distinct(listed.slice(0, use.pathIndex + 1)).length - 1 });
  return { cells: distinct(listed), links: linksUsed.map(reindex) };
}

/** Whether the contract calls a segment clear. */
function isClear(oracle, from, to) {
  const [a, b] = [from, to].map((point) => oracle.onPlane(point));
  const [start, end] = [from, to].map((point) => oracle.cellOf(point));
  if (!start?.cost || !end?.cost) return false;
  if (start === end || start.exits.some((exit) => exit.name && exit.to === end) || oracle.isClear(a, b)) return true;
  return distance(a, start.center) + distance(b, end.center) < SLACK && oracle.isRun(start, end);
}

function verifyLine({ ask, oracle }, { path, length, status }, from, to) {
  const plane = path.map((point) => oracle.onPlane(point));
  const lengths = plane.slice(1).map((point, index) => distance(plane[index], point));
  assertNear(length / oracle.scale, sum(lengths), 'length');
  if (path.length > 1 || !from.snapped) assert.deepEqual(path[0], from.point);
  const endsAtGoal = status === 'found' && oracle.cellOf(path.at(-1)) === to.cell && !to.snapped;
  if (endsAtGoal) assert.deepEqual(path.at(-1), to.point);
  for (const point of path.slice(1, endsAtGoal ? -1 : undefined)) {
    assertNear(distance(oracle.onPlane(point), oracle.cellOf(point).center), 0, 'the distance from a centre');
  }
  for (let i = 1; i < path.length; i++) assert.ok(isClear(oracle, path[i - 1], path[i]), `segment ${i - 1} is clear`);
  assert.equal(ask('check', { points: path }).clear, true, 'the route passes its own check');
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function verifyStyles(scene, request, answer, places) {
  const { ask, oracle } = scene;
  const styled = (pathStyle) => ask('route', { ...request, pathStyle });
  const turns = styled('turns');
  const none = styled('none');
  assertNear(none.cost, answer.cost, 'the cost without a path');
  assertNear(none.length, turns.length, 'the length without a path');
  assert.deepEqual(none.path, []);
  const lines = [answer, turns, ...(oracle.world.kind === 'square' ? [styled('smooth')] : [])];
  for (const line of lines) {
    assert.equal(line.cost, answer.cost);
    verifyLine(scene, line, places[0], places.at(-1));
    const { cells, links } = cellsOf(oracle, line);
    for (const stop of places.slice(1, -1)) assert.ok(cells.includes(stop.cell), 'the line keeps its via points');
    for (const { name, pathIndex } of links) {
      assert.ok(cells[pathIndex].exits.some((exit) => exit.name === name && exit.to === cells[pathIndex + 1]));
    }
  }
  if (lines.length < 3 || oracle.units === 'world') return;
  const [walked, smoothed] = [answer, lines[2]].map(({ path, linksUsed = [] }) => {
    const isLink = (index) => linksUsed.some(({ pathIndex }) => pathIndex === index);
    return sum(path.slice(1).map((point, index) => (isLink(index) ? 0 : oracle.lineCost(path[index], point))));
  });
  assert.ok(smoothed <= walked * (1 + SLACK), `smoothing raised ${walked} to ${smoothed}`);
}

/** A route that `maxCost` cut short is the whole route up to the last step that it pays for. */
function verifyCut({ ask, oracle }, { maxCost, ...request }, answer) {
  const whole = cellsOf(oracle, ask('route', request));
  const { cells } = cellsOf(oracle, answer);
  assert.ok(cells.every((cell, index) => cell === whole.cells[index]));
  const further = whole.cells.slice(0, cells.length + 1);
  assert.ok(oracle.walk(further, whole.links, (request.turnCost ?? 0) / oracle.scale) * oracle.scale > maxCost);
}

property(
  'a route under any mix of options is legal, cheapest, and passes its own check in every style',
  250,
  (random, units) => ({
    from: random.point(units),
    to: random.point(units),
    viaOrder: random.pick(['given', 'best']),
    pathStyle: 'cells',
    ...random.routeOptions(units),
  }),
  (scene, request) => {
    const { ask, oracle } = scene;
    const { via = [], maxCost = Infinity, turnCost = 0 } = request;
    const answer = ask('route', request);
    const from = placeOf(scene, request.from, answer.snapped?.from);
    const to = placeOf(scene, request.to, answer.snapped?.to);
    const stops = via.map((point, at) =>
      placeOf(scene, point, answer.snapped?.via?.find(({ index }) => index === at)?.point),
    );
    const passed = answer.order?.map((index) => stops[index]) ?? stops;
    const expected = expectedRoute(scene, request, [from, ...passed], to);
    if (request.viaOrder === 'best') {
      const costOf = (order) => expectedRoute(scene, request, [from, ...order], to).cost ?? 1e9;
      assertNear(expected.cost ?? 1e9, least(permutations(stops), costOf), 'the cost of the order');
    }

    const overBudget = !(expected.cost * oracle.scale <= maxCost * (1 + SLACK)) && maxCost < Infinity;
    if (answer.status === 'over_budget') {
      assert.ok(overBudget && (!request.partial || answer.leg < via.length));
    } else {
      assert.equal(answer.status, overBudget && expected.ends && request.partial ? 'partial' : expected.status);
      assert.equal(answer.leg, request.via && expected.leg);
    }
    if (answer.cost === null) {
      assert.deepEqual([answer.length, answer.path, typeof answer.message], [null, [], 'string']);
      return answer.status;
    }

    const { cells, links } = cellsOf(oracle, answer);
    assert.ok(answer.cost <= maxCost * (1 + SLACK));
    assertNear(oracle.walk(cells, links, turnCost / oracle.scale), answer.cost / oracle.scale, 'the cost of the path');
    if (request.via) assertNear(sum(answer.legs), answer.cost, 'the sum of the legs');
    if (overBudget) verifyCut(scene, request, answer);
    else {
      assertNear(answer.cost / oracle.scale, expected.cost, 'cost');
      assert.ok(expected.ends.includes(cells.at(-1)), 'the route ends where it should');
    }
    verifyStyles(scene, request, answer, [from, ...passed, to]);
    return `${answer.status} by ${answer.algorithm}`;
  },
);

const costBetween = (oracle, from, to) => {
  const cost = from.fault || to.fault ? undefined : oracle.costsAfter([from.cell]).get(to.cell);
  return cost === undefined ? null : cost * oracle.scale;
};

property(
  'matrix, routes and nearest agree with the oracle and with route',
  80,
  (random, units) => ({
    sources: random.points(units, 1 + random.int(3)),
    targets: random.points(units, random.oneIn(5) ? 15 : 1 + random.int(3)),
    count: 1 + random.int(3),
  }),
  (scene, { sources, targets, count }) => {
    const { ask, oracle } = scene;
    const matrix = ask('matrix', { sources, targets });
    const places = {
      sources: placesOf(scene, sources, 'sources', matrix),
      targets: placesOf(scene, targets, 'targets', matrix),
    };
    const unusable = Object.entries(places).flatMap(([list, all]) =>
      all.flatMap(({ fault }, index) => (fault ? { list, index, reason: fault } : [])),
    );
    assert.deepEqual(matrix.unusable, unusable);
    for (const [row, from] of sources.entries()) {
      const { routes } = ask('routes', { pairs: targets.map((to) => ({ from, to })) });
      for (const [column, to] of targets.entries()) {
        assertNear(
          matrix.costs[row][column],
          costBetween(oracle, places.sources[row], places.targets[column]),
          'an entry',
        );
        assertNear(routes[column].cost, matrix.costs[row][column], 'a route');
        assert.deepEqual(routes[column], ask('route', { from, to }));
      }
    }

    const nearest = ask('nearest', { from: sources[0], targets, count });
    const cheapest = matrix.costs[0].filter((cost) => cost !== null).sort((one, other) => one - other);
    assert.equal(new Set(nearest.routes.map(({ target }) => target)).size, Math.min(count, cheapest.length));
    for (const [rank, route] of nearest.routes.entries()) {
      assertNear(route.cost, cheapest[rank], 'the cost of a nearest route');
      assertNear(route.cost, matrix.costs[0][route.target], "its target's cost");
      verifyLine(scene, route, places.sources[0], places.targets[route.target]);
    }
    const { fault } = places.sources[0];
    assert.equal(nearest.status, fault ? `start_${fault}` : cheapest.length > 0 ? 'found' : 'unreachable');
    return nearest.routes[0]?.algorithm ?? nearest.status;
  },
);

function verifyOutline(oracle, { coordinates }, reached) {
  const polygons = coordinates.map((rings) => rings.map((ring) => ring.map(([x, y]) => ({ x, y }))));
  for (const rings of polygons) {
    for (const [index, ring] of rings.entries()) {
      assert.deepEqual(ring[0], ring.at(-1));
      assert.equal(new Set(ring.map(({ x, y }) => `${x},${y}`)).size, ring.length - 1, 'no ring touches itself');
      assert.equal(signedArea(ring) > 0, index === 0, 'the outer ring alone is counterclockwise');
    }
  }
  for (const cell of oracle.byPlace.values()) {
    const point = oracle.units === 'world' ? oracle.fromPlane(cell.center) : cell;
    const holders = polygons.filter(
      ([outer, ...holes]) => encloses(outer, point) && !holes.some((hole) => encloses(hole, point)),
    );
    assert.equal(holders.length, +reached.has(cell));
  }
  const cellArea = oracle.units === 'world' ? signedArea(oracle.cells[0].corners) * oracle.scale ** 2 : 1;
  assertNear(sum(polygons.flat().map(signedArea)) / cellArea, reached.size, 'the area');
}

property(
  'reach lists and outlines exactly the cells that the budget pays for',
  80,
  (random, units) => ({ from: random.point(units), maxCost: random.amount(units, [0, 1, 3, 7, 100]) }),
  (scene, request) => {
    const { ask, oracle } = scene;
    const answer = ask('reach', request);
    const from = placeOf(scene, request.from, answer.snapped?.from);
    const costs = from.fault ? [] : [...oracle.costsAfter([from.cell])];
    const reached = new Map(costs.filter(([, cost]) => cost <= request.maxCost / oracle.scale + SLACK));
    assert.equal(answer.status, from.fault ? `start_${from.fault}` : 'found');
    assert.deepEqual(
      [answer.count, new Set(answer.cells.map((cell) => oracle.cellOf(cell))).size],
      [reached.size, reached.size],
    );
    for (const cell of answer.cells) assertNear(cell.cost / oracle.scale, reached.get(oracle.cellOf(cell)), 'a cost');
    verifyOutline(oracle, ask('reach', { ...request, as: 'outline' }).outline, reached);
    return answer.status;
  },
);

property(
  'following a flow field from any cell is a cheapest route to a target',
  60,
  (random, units) => ({ targets: random.points(units, 1 + random.int(3)) }),
  (scene, { targets }) => {
    const { ask, oracle } = scene;
    const answer = ask('flow', { targets });
    const goals = placesOf(scene, targets, 'targets', answer).flatMap(({ fault, cell }) => (fault ? [] : cell));
    const bytes = Buffer.from(answer.directions, 'base64');
    assert.equal(bytes.length, oracle.cells.length);
    const costOfFollowing = (cell) => {
      const byte = bytes[cell.y * answer.width + cell.x];
      if (byte >= 254) return byte === 254 && goals.includes(cell) ? 0 : Infinity;
      const link = answer.links.find(({ from }) => byte === 253 && from.x === cell.x && from.y === cell.y);
      const { x, y } = link?.to ?? { x: cell.x + answer.steps[byte].x, y: cell.y + answer.steps[byte].y };
      const next = oracle.at(x, y);
      return oracle.walk([cell, next], [{ pathIndex: 0, name: link?.name }]) + costOfFollowing(next);
    };
    // These equations have only one solution in which every chain of steps ends at a target.
    const costs = new Map(oracle.cells.map((cell) => [cell, costOfFollowing(cell)]));
    for (const [cell, cost] of costs) {
      const best = goals.includes(cell) ? 0 : least(cell.exits, (exit) => exit.cost + costs.get(exit.to));
      if (best === Infinity) assert.equal(bytes[cell.y * answer.width + cell.x], 255);
      else assertNear(cost, best, 'the cost of following the field');
    }
    return answer.links.length > 0;
  },
);

property(
  'check and locate describe what the oracle finds',
  200,
  (random, units) => ({ points: random.points(units, 3) }),
  (scene, request) => {
    const { ask, oracle } = scene;
    const answer = ask('check', request);
    const places = placesOf(scene, request.points, 'points', answer);
    const cut = [0, 1].find((segment) => !isClear(oracle, places[segment].point, places[segment + 1].point));
    assert.deepEqual([answer.clear, answer.segment], [cut === undefined, cut]);

    const located = ask('locate', request).points;
    for (const [index, { cell, fault }] of places.entries()) {
      const { inside, usable, terrain, clearance, world, region } = located[index];
      assert.deepEqual(
        [inside, usable, terrain, region === null],
        [!!cell, !fault, cell?.terrain.name ?? null, !!fault],
      );
      if (!cell) continue;
      assert.deepEqual(located[index].cell, { x: cell.x, y: cell.y });
      assertNear(distance(world, oracle.fromPlane(cell.center)), 0, "the world point's error");
      assertNear(clearance / oracle.scale, oracle.clearance(cell), 'clearance');
    }
    if (costBetween(oracle, places[0], places[1]) !== null) assert.equal(located[0].region, located[1].region);
    return answer.clear;
  },
);
