// Too slow for the quick tests: test/system/thorough.test.js runs these.
import t from 'tap';
import { Asker, PATIENT } from '../../support/asking.js';
import { rect } from '../../support/calls.js';
import { judgeDiscs, runLate } from '../../support/disc-judge.js';
import { drawnMap } from '../../support/drawn-map.js';
import { LineOracle } from '../../support/line-oracle.js';
import { distance } from '../../support/oracle-geometry.js';
import { RandomWorld, seeds } from '../../support/random-world.js';

const SYMBOLS = { '~': { name: 'mud', cost: 3.5 }, '=': { name: 'road', cost: 0.25 } };
const SIDE = 16;

const sumOf = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

/** Of so many entries of a table, no two of them in one row or column. */
function leastTotal([row, ...rest], count, used = []) {
  if (count === 0 || row === undefined) return count === 0 ? 0 : Infinity;
  const taking = (time, column) =>
    used.includes(column) ? Infinity : time + leastTotal(rest, count - 1, [...used, column]);
  return Math.min(leastTotal(rest, count, used), ...row.map(taking));
}

/** A hall with pillars, in which any disc can get round any other. With `isRough` it has mud and one-way zones. */
class Hall {
  constructor(seed, isRough) {
    const dice = new RandomWorld(seed);
    const isPillar = (x, y) => x % 6 > 3 && y % 6 > 3 && !dice.oneIn(3);
    const symbolAt = (x, y) => (isPillar(x, y) ? '#' : isRough ? dice.pick('......~=') : '.');
    const rows = Array.from({ length: SIDE }, (_, y) =>
      Array.from({ length: SIDE }, (_, x) => symbolAt(x, y)).join(''),
    );
    const zones = ['a', 'b'].slice(isRough ? 0 : 2).map((name, at) => ({
      name,
      shape: rect(3 + 6 * at, 6, 6 + 6 * at, 8),
      direction: { x: dice.pick([-1, 1]), y: dice.int(3) - 1 },
      ...dice.maybe(2, { cost: () => 2 }),
      active: true,
      units: 'cells',
    }));
    const origin = dice.oneIn(4) ? { x: 448_251.3, y: 5_411_932.7 } : dice.world.frame.origin;
    this.dice = dice;
    this.world = {
      rows,
      symbols: SYMBOLS,
      zones,
      frame: { ...dice.world.frame, origin },
      units: dice.pick(['cells', 'world']),
    };
    this.asker = new Asker(drawnMap(rows, this.world));
    this.lines = new LineOracle(this.world, {});
    this.taken = { starts: [], ends: [] };
  }

  /** A point where a disc fits, in the hall's units, and not near any other of a list. */
  spot(radius, others = []) {
    const { dice, lines } = this;
    for (;;) {
      const point = { x: SIDE * dice.random() - 0.5, y: SIDE * dice.random() - 0.5 };
      const isFree = others.every((other) => distance(point, other.point) > radius + other.radius);
      if (!isFree || lines.grid.walls.some(({ center }) => distance(center, point) < radius + 0.71)) continue;
      others.push({ point, radius });
      return this.world.units === 'world' ? lines.grid.fromPlane(point) : point;
    }
  }

  agent() {
    const { dice, taken } = this;
    const { scale } = this.lines.grid;
    const radius = dice.pick([0.4, 0.75]);
    const stop = () => ({ at: this.spot(radius), dwell: dice.pick([0, 0.5, 4]) });
    const job = { to: this.spot(radius, taken.ends), ...dice.maybe(4, { via: () => [stop(), stop()] }) };
    return {
      from: this.spot(radius, taken.starts),
      ...(!dice.oneIn(5) && job),
      radius: radius * scale,
      speed: dice.pick([0.5, 1, 3]) * scale,
    };
  }

  agents(count) {
    return Array.from({ length: count }, () => this.agent());
  }

  loneTime({ from, to, radius, speed }) {
    return this.asker.ask('route', { from, to, radius, moves: 'any' }).cost / speed;
  }

  plan(request) {
    const answer = this.asker.ask('plan', { effortMs: 0, ...request }, PATIENT);
    judgeDiscs(this.world, request, answer);
    return answer;
  }
}

t.test('crowds get through on any ground and in any units, the same way whatever was asked before', async (t) => {
  for (const seed of seeds(8)) {
    const hall = new Hall(seed, seed % 2 === 0);
    const request = { agents: hall.agents(12), seed };
    const { agents } = hall.plan(request);
    t.same(
      agents.map(({ status }) => status),
      request.agents.map(({ to }) => (to ? 'found' : 'idle')),
      `seed ${seed}`,
    );
    hall.asker = new Hall(seed, seed % 2 === 0).asker;
    hall.plan({ agents: request.agents.slice(8), effortMs: 10 });
    t.same(hall.plan(request).agents, agents, `seed ${seed} again`);
  }
});

t.test('new jobs are planned round paths that are under way', async (t) => {
  for (const seed of seeds(8)) {
    const hall = new Hall(seed, seed % 2 === 0);
    const earlier = hall.agents(8);
    // There would be no plan if one of the earlier ones parked on a stop.
    const later = hall.agents(3).map((agent) => ({ ...agent, via: undefined }));
    const standing = later.map(({ from, radius }) => ({ path: [{ ...from, t: 0 }], radius }));
    const { agents } = hall.plan({ agents: earlier, reserved: standing, robust: true });
    const reserved = agents.map(({ path }, at) => ({
      path: path.map((point) => ({ ...point, t: point.t - 2 })),
      radius: earlier[at].radius,
    }));
    t.equal(hall.plan({ agents: later, reserved }).agents.length, 3, `seed ${seed}`);
  }
});

t.test('a robust plan is safe however late anyone runs', async (t) => {
  for (const seed of seeds(8)) {
    const hall = new Hall(seed, seed % 4 === 0);
    const request = { agents: hall.agents(10), robust: true, effortMs: seed % 2 ? 10 : 0 };
    const answer = hall.plan(request);
    for (let turn = 0; turn < 3; turn++)
      t.doesNotThrow(() => runLate(request, answer, () => hall.dice.random()), `seed ${seed}`);
  }
});

t.test('running late is not safe without `after`', async (t) => {
  const hall = new Hall(1, false);
  const request = { agents: hall.agents(12) };
  t.throws(() => runLate(request, hall.plan(request), () => hall.dice.random()), /late can collide/);
});

t.test('goals are shared out so that the lone times add up to the least, within 1%', async (t) => {
  for (const seed of seeds(8)) {
    const hall = new Hall(seed, false);
    const agents = hall.agents(3).map(({ from, radius, speed }) => ({ from, radius, speed }));
    const goals = Array.from({ length: 2 + (seed % 3) }, () => hall.spot(0.75, hall.taken.ends));
    const times = agents.map((agent) => goals.map((to) => hall.loneTime({ ...agent, to })));
    const given = hall.plan({ agents, goals }).agents.flatMap(({ goal }, agent) => times[agent][goal] ?? []);
    t.equal(given.length, Math.min(agents.length, goals.length));
    t.ok(sumOf(given) <= 1.01 * leastTotal(times, given.length), `seed ${seed}`);
  }
});

t.test('the lower bound is what the shortest lines take, within 1%', async (t) => {
  for (const seed of seeds(8)) {
    const hall = new Hall(seed, false);
    const agents = hall.agents(8).filter(({ to, via }) => to && !via);
    const alone = sumOf(agents.map((agent) => hall.loneTime(agent)));
    t.ok(Math.abs(hall.plan({ agents }).lowerBound - alone) <= 0.01 * alone, `seed ${seed}`);
  }
});
