import { UNMETERED } from '#src/base/meter.js';
import { astar } from '#src/search/astar.js';
import { drawnMap, labelsOf, surfaceOf } from '../support/drawn-map.js';
import { agree, Judge, patchyWorld, property, usableCells } from '../support/judge.js';

/** Every node labelled, a mixture, and every node contracted; with leaps and without. */
const THRESHOLDS = [
  { effortForLeaps: 0 },
  { largestCore: 12, effortForLeaps: Infinity },
  { largestCore: 0, effortForLeaps: 0 },
];

function surfaceFor({ rows, ...fields }) {
  return surfaceOf(drawnMap(rows, fields));
}

function indexesOf(surface) {
  return THRESHOLDS.map((thresholds) => labelsOf(surface, thresholds));
}

property('routes, costs and matrices are those of an independent oracle', 120, function* (random) {
  const world = random.oneIn(3) ? random.world : patchyWorld(random, 24);
  const surface = surfaceFor(world);
  const judge = new Judge(world, surface.lattice);
  const sources = usableCells(random, surface, 3);
  const targets = [...usableCells(random, surface, 30), ...sources];
  const expected = sources.flatMap((from) => judge.costs(from, targets));
  for (const index of indexesOf(surface)) {
    const matrix = index.costs(sources, targets);
    const column = index.costs(sources, targets.slice(0, 1));
    if (!column.every((cost, row) => agree(cost, expected[row * targets.length]))) yield 'a tall matrix disagrees';
    for (const [entry, cost] of expected.entries()) {
      const [from, to] = [sources[Math.floor(entry / targets.length)], targets[entry % targets.length]];
      yield judge.faultIn(index.route(from, to), from, to, cost);
      if (!agree(index.cost(from, to), cost)) yield 'cost() disagrees';
      if (!agree(matrix[entry], cost)) yield `the matrix says ${matrix[entry]}, not ${cost}`;
    }
  }
});

property('on maps wider than the longest stored run, routes cost what A* finds', 12, function* (random) {
  const world = patchyWorld(random, 300);
  Object.assign(world, { rows: world.rows.map((row) => row.replace(/[^.]/g, '#')), zones: [] });
  const surface = surfaceFor(world);
  const index = labelsOf(surface, { effortForLeaps: 0 });
  const [from, ...targets] = usableCells(random, surface, 12);
  const faultIn = (route, ground, to) =>
    agree(route?.cost ?? Infinity, astar(ground, from, to, UNMETERED)?.cost ?? Infinity) ? undefined : 'A* disagrees';
  for (const to of targets) {
    yield faultIn(index.route(from, to), surface, to);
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
  const [leaping, sweeping] = [0, Infinity].map((effortForLeaps) => labelsOf(surface, { effortForLeaps }));
  const cells = usableCells(random, surface, 80);
  for (const [place, from] of cells.entries()) {
    const isRight = (to) => agree(leaping.cost(from, to), sweeping.cost(from, to));
    yield cells.every(isRight) ? undefined : 'sweeping finds another cost';
    if (place % 16 > 0) continue;
    const cost = astar(surface, from, cells.at(-1), UNMETERED)?.cost ?? Infinity;
    yield agree(leaping.cost(from, cells.at(-1)), cost) ? undefined : 'A* disagrees';
  }
});
