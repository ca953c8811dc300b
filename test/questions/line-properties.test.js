import { Asker } from '../support/asking.js';
import { randomChange } from '../support/changing-world.js';
import { drawnMap } from '../support/drawn-map.js';
import { patchyWorld, property } from '../support/judge.js';
import { LineOracle } from '../support/line-oracle.js';
import { Oracle } from '../support/oracle.js';
import { distance } from '../support/oracle-geometry.js';

const near = (one, other) => one === other || Math.abs(one - other) < 1e-6;
const askerOf = ({ rows, ...fields }) => new Asker(drawnMap(rows, fields));
const said = (fault, ...context) => fault && `${fault}: ${JSON.stringify(context)}`;

/** A world of squares. An even one has walls, doors and links only. */
function squareWorld(random, side, isEven) {
  const { world } = random;
  Object.assign(world, { kind: 'square', moves: random.pick([4, 8]) }, isEven && { symbols: {} });
  if (random.oneIn(4)) world.frame.origin = { x: 5000, y: 54_000 };
  if (isEven) patchyWorld(random, side);
  if (isEven) world.zones = world.zones.filter(({ blocked }) => blocked);
  return world;
}

/** Usable points of the plane: centres, corners, the middles of sides, and anywhere. None is where two walls touch. */
function pointsOn(random, oracle, count) {
  const offset = () => random.pick([0, 0, 0.5, -0.5, random.random() - 0.5]);
  const draw = ({ x, y } = random.pick(oracle.grid.cells)) => ({ x: x + offset(), y: y + offset() });
  const isPinch = (point) => oracle.pinches.some((pinch) => distance(pinch, point) === 0);
  return Array.from({ length: count }, () => draw()).filter((point) => oracle.isUsable(point) && !isPinch(point));
}

const inUnits = ({ grid }, point) => (grid.units === 'world' ? grid.fromPlane(point) : point);

/** What is wrong with a line that was found, whatever it should have cost. */
function faultInPath(asker, oracle, request, answer, isClear) {
  const { moves, units, radius, avoid, zones, links, terrain, keepAway } = request;
  if (!near(oracle.follow(answer, isClear), answer.cost / oracle.grid.scale))
    return 'its path does not cost what it says';
  const verdict = asker.ask('check', {
    points: answer.path,
    moves,
    units,
    radius,
    avoid,
    zones,
    links,
    terrain,
    keepAway,
  });
  return verdict.clear ? undefined : 'it fails `check`';
}

function* faultsOfShortest(random, asker, radii) {
  const units = random.units();
  const traveller = {
    moves: 'any',
    units,
    radius: random.amount(units, radii),
    ...random.maybe(5, { avoid: () => [random.shape(units)] }),
  };
  const oracle = new LineOracle(random.world, traveller);
  const [from, ...targets] = pointsOn(random, oracle, 7);
  const isPlain = Object.keys(random.world.symbols).length === 0 && random.world.zones.every(({ blocked }) => blocked);
  if (targets.length === 0 || !isPlain) return;
  const best = oracle.costs(from, targets);
  const [source, ...ends] = [from, ...targets].map((point) => inUnits(oracle, point));
  const { costs, exact } = asker.ask('matrix', { sources: [source], targets: ends, ...traveller });
  for (const [at, to] of ends.entries()) {
    const request = {
      from: source,
      to,
      ...traveller,
      ...random.maybe(3, { spacing: () => random.amount(units, [0.4, 2]) }),
    };
    const answer = asker.ask('route', request);
    const cost = (answer.cost ?? Infinity) / oracle.grid.scale;
    const isRight = oracle.radius === 0 ? near(cost, best[at]) && exact : cost <= 1.009 * best[at] + 1e-9;
    yield said(isRight ? undefined : `it costs ${cost}, not ${best[at]}`, request);
    yield said(
      near(answer.cost ?? Infinity, costs[0][at] ?? Infinity) || oracle.radius > 0 ? undefined : 'the matrix differs',
      request,
    );
    if (answer.cost !== null) yield said(faultInPath(asker, oracle, request, answer), request, answer);
  }
}

for (const [name, runs, side, radii] of [
  ['a line is the shortest, with an index or without, before changes and after', 80, 13, [0]],
  ['a disc keeps its distance, and is within 1% of the shortest', 16, 6, [0.2, 0.5, 0.7, 1, 1.1]],
]) {
  property(name, runs, function* (random) {
    const asker = askerOf(squareWorld(random, side, true));
    const radius = random.pick(radii);
    for (let step = 0; step < 4; step++) {
      yield* faultsOfShortest(random, asker, [radius]);
      const thresholds = { largestCore: random.pick([0, 5, 1000]), shareForViews: random.pick([0, 0.5, 0.5]) };
      if (step === 0 || random.oneIn(3)) asker.index(undefined, thresholds);
      else asker.change(randomChange(random));
    }
  });
}

property('on larger maps, what the views of an index see is what a scan does', 24, function* (random) {
  const world = squareWorld(random, 90, true);
  const [plain, indexed] = [askerOf(world), askerOf(world)];
  const radius = random.pick([0, 0, 0.4, 1.3]);
  const traveller = { moves: 'any', units: 'cells', radius };
  const offset = () => random.pick([0, 0.5, 0.5, random.random() - 0.5]);
  const draw = () => ({ x: random.int(world.rows[0].length) + offset(), y: random.int(world.rows.length) + offset() });
  const request = {
    sources: Array.from({ length: 25 }, draw),
    targets: Array.from({ length: 25 }, draw),
    ...traveller,
  };
  indexed.index([{ lines: { radius, cost: 1 } }]);
  const [expected, found] = [plain, indexed].map((asker) => asker.ask('matrix', request).costs.flat());
  if (indexed.misses.size > 0) yield 'the index was not used';
  for (const [at, cost] of expected.entries())
    yield near(found[at] ?? Infinity, cost ?? Infinity) ? undefined : `entry ${at} is ${found[at]}, not ${cost}`;
});

property(
  'a line into the pocket of a slanting wall is the shortest, and so is one through a link there',
  24,
  function* (random) {
    const [width, height] = [60, 44];
    const slopes = [0, 1].map(() => random.pick([0.15, 0.4, 1, 2.5]));
    const isWall = (x, y) => y > 14 + Math.abs(x - 30) * slopes[+(x > 30)] || random.oneIn(150);
    const rows = Array.from({ length: height }, (_, y) =>
      Array.from({ length: width }, (_, x) => '.#'[+isWall(x, y)]).join(''),
    );
    const footAt = (x) => ({ x, y: Math.min(Math.floor(14 + Math.abs(x - 30) * slopes[+(x > 30)]), height - 1) });
    const [plain, indexed] = [0, 1].map(() => askerOf({ rows }));
    const links = { tunnel: { from: footAt(27), to: { x: 59, y: 0 }, cost: 1 } };
    for (const asker of random.oneIn(2) ? [] : [plain, indexed]) asker.change({ links });
    indexed.index([{ lines: { radius: 0, cost: 1 } }]);
    for (let pair = 0; pair < 60; pair++) {
      const ends = [footAt(random.int(width)), { x: random.int(width), y: random.int(height) }];
      const [from, to] = random.oneIn(2) ? ends : ends.reverse();
      const [expected, found] = [plain, indexed].map(
        (asker) => asker.ask('route', { from, to, moves: 'any' }).cost ?? Infinity,
      );
      yield said(near(found, expected) ? undefined : `it costs ${found}, not ${expected}`, from, to);
    }
    if (indexed.misses.size > 0) yield 'the index was not used';
  },
);

property('`via`, `snap`, `within`, `partial` and `maxCost` work at any angle', 120, function* (random) {
  const asker = askerOf(squareWorld(random, 10, true));
  const traveller = { moves: 'any', units: 'cells' };
  const oracle = new LineOracle(random.world, traveller);
  const [from, stop] = pointsOn(random, oracle, 4);
  if (stop === undefined) return;
  const centers = oracle.grid.cells.filter(({ cost }) => cost > 0).map(({ center }) => center);
  const [toStop] = oracle.costs(from, [stop]);
  const toCenters = oracle.costs(stop, centers);
  const to = random.pick(oracle.grid.cells).center;
  const cheapestOf = (passes) => Math.min(...toCenters.filter((_, at) => passes(centers[at])));
  const nearestOf = (points) => Math.min(...points.map((point) => distance(point, to)));
  const reached = Math.min(nearestOf(centers.filter((_, at) => toCenters[at] < Infinity)), distance(stop, to) + 1e-9);
  const within = random.pick([0, 1.5, 4.5]);
  const ask = (options) => asker.ask('route', { from, to, via: [stop], ...traveller, ...options });
  const expected = [
    [{ within }, distance(stop, to) <= within ? 0 : cheapestOf((center) => distance(center, to) <= within)],
    [{ partial: true }, cheapestOf((center) => near(distance(center, to), reached))],
  ];
  for (const [options, cost] of expected) {
    const answer = ask(options);
    const total = toStop + (options.partial && cost === Infinity ? 0 : cost);
    yield said(
      near(answer.cost ?? Infinity, total) ? undefined : `it costs ${answer.cost}, not ${total}`,
      from,
      stop,
      to,
      options,
    );
    if (answer.cost === null) continue;
    yield said(faultInPath(asker, oracle, traveller, answer), options, answer);
    const maxCost = toStop + random.random() * (total - toStop);
    const part = ask({ ...options, maxCost, partial: true });
    const isPaid = part.cost <= maxCost + 1e-9 && (near(part.cost, maxCost) || answer.linksUsed);
    yield said(
      isPaid ? faultInPath(asker, oracle, traveller, part) : 'it does not spend `maxCost`',
      options,
      maxCost,
      part,
    );
  }
  const { snapped } = ask({ via: undefined, snap: 50 });
  yield near(distance(snapped?.to ?? to, to), nearestOf(centers)) ? undefined : 'it snaps too far';
});

property('over costs and one-way zones a line is clear, and no dearer than a smooth route', 100, function* (random) {
  const asker = askerOf(squareWorld(random, 0, false));
  const { corners: _, snap: __, ...fields } = random.traveller();
  const traveller = { ...fields, moves: 'any' };
  const oracle = new LineOracle(random.world, { ...traveller, radius: 0 });
  const corners = traveller.radius ? 'avoid' : random.world.corners.replace('squeeze', 'cut');
  const cells = new Oracle(random.world, { ...traveller, moves: 8, corners });
  const usable = cells.cells.filter(({ cost }) => cost > 0);
  if (oracle.isEven || usable.length === 0) return;
  const goesTheWay = (a, b) =>
    usable.every(({ center, directions }) => {
      const isCrossed = Array.from({ length: 40 }, (_, n) => (n + 0.5) / 40).some(
        (share) =>
          Math.max(...['x', 'y'].map((axis) => Math.abs(a[axis] + share * (b[axis] - a[axis]) - center[axis]))) < 0.499,
      );
      return !isCrossed || directions.every(({ x, y }) => x * (b.x - a.x) + y * (b.y - a.y) > -1e-6);
    });
  const radial = new LineOracle(random.world, traveller);
  for (let pair = 0; pair < 4; pair++) {
    const [from, to] = [0, 1].map(() => inUnits(oracle, random.pick(usable).center));
    const request = {
      from,
      to,
      ...traveller,
      ...random.maybe(3, { spacing: () => random.amount(traveller.units, [0.3]) }),
    };
    const answer = asker.ask('route', request);
    const smooth = asker.ask('route', { from, to, ...traveller, moves: 8, corners, pathStyle: 'smooth' });
    yield said(answer.status === smooth.status && !answer.exact ? undefined : 'its status differs', request);
    if (answer.cost === null) continue;
    yield said(
      faultInPath(asker, oracle, request, answer, (a, b) => radial.isClear(a, b) && goesTheWay(a, b)),
      request,
      answer,
    );
    yield said(answer.cost / cells.scale <= oracle.follow(smooth) + 1e-6 ? undefined : 'it is dearer', request);
  }
});

property('on a small map of several costs, an index changes no line', 24, function* (random) {
  const rows = Array.from({ length: 24 }, () => Array.from({ length: 24 }, () => random.pick('....#~=')).join(''));
  const symbols = { '~': { name: 'mud', cost: 3.5 }, '=': { name: 'road', cost: 0.25 } };
  const [plain, indexed] = [0, 1].map(() => askerOf({ rows, symbols, moves: 8 }));
  indexed.index([{}]);
  for (let pair = 0; pair < 12; pair++) {
    const [from, to] = [0, 1].map(() => ({ x: random.int(24), y: random.int(24) }));
    const request = { from, to, ...random.pick([{ moves: 'any' }, { pathStyle: 'smooth' }]) };
    const [expected, found] = [plain, indexed].map((asker) => JSON.stringify(asker.ask('route', request).path));
    yield said(found === expected ? undefined : 'the line differs', request);
  }
});

property('`size` and `keepAway` give each cell its cost, through changes', 60, function* (random) {
  const world = squareWorld(random, 0, false);
  patchyWorld(random, 16);
  const asker = askerOf(world);
  const size = { width: 1 + random.int(4), height: 1 + random.int(3) };
  const keepAway = { distance: random.pick([0.7, 2.5, 9]), cost: random.pick([2, 10]) };
  const body = random.pick([{ size }, { keepAway }, { keepAway, radius: random.pick([0.3, 1.2]) }]);
  for (let step = 0; step < 4; step++) {
    const request = { units: 'cells', moves: 8, ...body, ...random.maybe(3, { avoid: () => [random.shape('cells')] }) };
    const oracle = new Oracle(world, request);
    const costs = oracle.cells.map((cell) => {
      if (body.size) {
        const block = Array.from({ length: size.width * size.height }, (_, n) =>
          oracle.at(cell.x + (n % size.width), cell.y + Math.floor(n / size.width)),
        );
        const directions = block.flatMap((one) => one?.directions ?? []);
        return {
          cost: block.every((one) => one?.cost > 0) ? Math.max(...block.map((one) => one.cost)) : 0,
          directions,
        };
      }
      const nearness = Math.max(0, 1 - (oracle.clearance(cell) - (body.radius ?? 0)) / keepAway.distance);
      return { cost: cell.cost * (1 + (keepAway.cost - 1) * nearness) };
    });
    for (const [at, cell] of oracle.cells.entries()) Object.assign(cell, costs[at]);
    for (const cell of oracle.cells)
      cell.exits = cell.cost > 0 ? [...oracle.movesFrom(cell), ...oracle.linksFrom(cell)] : [];
    const from = random.pick(oracle.cells);
    const expected = oracle.costsAfter([from]);
    const [row] = asker.ask('matrix', {
      sources: [from.center],
      targets: oracle.cells.map(({ center }) => center),
      ...request,
    }).costs;
    const isRight = (cell, at) =>
      near(
        (row[at] ?? Infinity) / (expected.get(cell) || 1),
        expected.has(cell) ? Math.sign(expected.get(cell)) : Infinity,
      );
    const wrong = oracle.cells.find((cell, at) => !isRight(cell, at));
    yield said(wrong && `cell ${wrong.x},${wrong.y} at step ${step}`, request);
    if (random.oneIn(2)) asker.index();
    asker.change(randomChange(random));
  }
});

property('sight is that of the oracle, on squares and hexes, by pairs and all round', 120, function* (random) {
  const world = random.oneIn(2) ? patchyWorld(random, 14) : random.world;
  const asker = askerOf(world);
  const seesWater = Boolean(world.symbols.w) && random.oneIn(2);
  const grid = new Oracle(world, { units: 'cells', terrain: seesWater ? { river: { cost: 1 } } : {} });
  const request = { units: 'cells', seeThrough: seesWater ? ['river'] : [], avoid: [random.shape('cells')] };
  const from = random.pick(grid.cells);
  const pointOf = ({ x, y }) => ({ x, y });
  const expected = grid.cells.map((to) => LineOracle.inSight(grid, from, to));
  const { visible } = asker.ask('visible', {
    pairs: grid.cells.map((to) => ({ from: pointOf(to), to: pointOf(from) })),
    ...request,
  });
  yield String(visible) === String(expected) ? undefined : 'the pairs differ';
  const range = random.pick([1, 3, 5, 7.5, 99]);
  const names = (cells) => String(cells.map(({ x, y }) => `${x} ${y}`).sort());
  const inRange = grid.cells.filter((to, at) => expected[at] && distance(from.center, to.center) < range + 1e-9);
  yield names(asker.ask('visible', { from: pointOf(from), range, ...request }).cells) === names(inRange)
    ? undefined
    : 'the view differs';
});
