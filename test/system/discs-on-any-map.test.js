// Discs on small maps with all that a map can have, where there is often no room, no route or no plan.
import assert from 'node:assert/strict';
import t from 'tap';
import { doneWithin, UNMETERED } from '#src/base/meter.js';
import { Asker, PATIENT } from '../support/asking.js';
import { judgeDiscs, positionAt, runLate } from '../support/disc-judge.js';
import { drawnMap } from '../support/drawn-map.js';
import { LineOracle } from '../support/line-oracle.js';
import { distance } from '../support/oracle-geometry.js';
import { RandomWorld, seeds } from '../support/random-world.js';

/** Discs that cannot pass each other are searched for until the deadline. Counted work ends that alike on any machine. */
const UNITS = 60_000;
const SLACK = 1e-7;

class Yard {
  constructor(dice) {
    const { units, terrain, zones, links, avoid } = dice.traveller();
    this.dice = dice;
    this.world = dice.world;
    this.fields = { units, terrain, zones, links, avoid };
    this.asker = new Asker(drawnMap(dice.world.rows, dice.world));
    this.radii = [0, 1].map(() => dice.amount(units, [0, 0.2, 0.3, 0.45, 0.5, 0.7, 1]));
    // Walls alone decide where a disc can go, so the oracles get no links.
    const flat = { ...this.world, links: [] };
    this.oracles = new Map(this.radii.map((radius) => [radius, new LineOracle(flat, { ...this.fields, radius })]));
    this.grid = this.oracles.get(this.radii[0]).grid;
    const rows = flat.rows.map((row, y) =>
      Array.from(row, (_, x) => (this.grid.at(x, y).cost > 0 ? '.' : '#')).join(''),
    );
    this.bareWalls = new Asker(drawnMap(rows));
  }

  fits(point, radius) {
    return this.oracles.get(radius).isUsable(this.grid.onPlane(point));
  }

  /** Mostly where the disc fits. */
  point(radius) {
    const tries = this.dice.points(this.fields.units, this.dice.oneIn(12) ? 1 : 8);
    return tries.find((point) => this.fits(point, radius)) ?? tries[0];
  }

  agent() {
    const { dice } = this;
    const radius = dice.pick(this.radii);
    const via = () => [{ at: this.point(radius), dwell: dice.pick([0, 2]) }];
    const job = dice.oneIn(4) ? {} : { to: this.point(radius), ...dice.maybe(4, { via }) };
    return { from: this.point(radius), ...job, radius, speed: dice.amount(this.fields.units, [0.3, 1, 1, 4]) };
  }

  /** It heeds no walls. */
  reservation() {
    const { dice } = this;
    const [start, pause] = [dice.int(12) - 6, 1 + dice.int(9)];
    const path = dice.points(this.fields.units, 1 + dice.int(3)).map((to, at) => ({ ...to, t: start + at * pause }));
    return { path, radius: dice.pick(this.radii) };
  }

  request() {
    const { dice } = this;
    return {
      ...this.fields,
      agents: Array.from({ length: 1 + dice.int(4) }, () => this.agent()),
      ...dice.maybe(3, { reserved: () => [this.reservation()], robust: () => true }),
      effortMs: 0,
    };
  }

  plan(request) {
    return doneWithin(UNITS, UNMETERED, (counted) => {
      // A plan begins by spending all that there is, to get off the event loop.
      const meter = { ...counted, spend: (units) => units < Number.MAX_SAFE_INTEGER && counted.spend(units) };
      return this.asker.ask('plan', request, { ...PATIENT, meter });
    });
  }

  overlap(one, other) {
    return distance(one.point, other.point) < one.radius + other.radius - SLACK;
  }

  firstBadStart({ agents, reserved = [] }) {
    const standing = reserved.map(({ path, radius }) => ({ point: positionAt(path, 0), radius }));
    for (const [agent, { from: point, radius }] of agents.entries()) {
      if (!this.fits(point, radius)) return { agent, status: /^start_(outside|blocked)$/ };
      if (standing.some((other) => this.overlap({ point, radius }, other))) return { agent, status: /^start_taken$/ };
      standing.push({ point, radius });
    }
    return undefined;
  }

  /** By the shortest line past the walls alone, which other tests hold to the oracle. */
  connects(one, other, radius) {
    const [from, to] = [one, other].map((point) => this.grid.onPlane(point));
    return this.bareWalls.ask('route', { from, to, radius: radius / this.grid.scale, moves: 'any' }).status === 'found';
  }

  /** The statuses that an agent may get. One-way zones may cut a route that the walls leave. */
  statusOf({ from, via = [], to, radius }, ends) {
    if (to === undefined) return /^idle$/;
    const targets = [...via.map(({ at }) => at), to];
    if (!targets.every((point) => this.fits(point, radius))) return /^goal_(outside|blocked)$/;
    if (!targets.every((point) => this.connects(from, point, radius))) return /^unreachable$/;
    const status = ends.some((other) => this.overlap({ point: to, radius }, other)) ? 'goal_taken' : 'found';
    const hasAisles = this.grid.cells.some(({ directions }) => directions.length > 0);
    return new RegExp(`^(${status}${hasAisles ? '|unreachable' : ''})$`);
  }

  /** Throws at a fault, and otherwise gives the statuses that came up. */
  examine(request) {
    const answer = this.plan(request);
    if (answer === undefined) return [];
    const badStart = this.firstBadStart(request);
    assert.equal(answer.agent, badStart?.agent);
    assert.match(answer.status, badStart?.status ?? /^(found|no_plan|limit_reached)$/);
    if (answer.status !== 'found') return [answer.status];

    judgeDiscs(this.world, request, answer);
    const ends = (request.reserved ?? []).map(({ path, radius }) => ({ point: path.at(-1), radius }));
    for (const [at, agent] of request.agents.entries()) {
      const { status } = answer.agents[at];
      assert.match(status, this.statusOf(agent, ends), `agent ${at} is ${status}`);
      if (status === 'found') ends.push({ point: agent.to, radius: agent.radius });
    }
    if (request.robust) runLate(request, answer, () => this.dice.random());
    return answer.agents.map(({ status }) => status);
  }
}

t.setTimeout(600_000);

t.test('every plan is sound, and every status is the right one', async (t) => {
  const [faults, seen] = [[], new Set()];
  for (const seed of seeds(1200)) {
    const dice = new RandomWorld(seed);
    if (dice.world.kind !== 'square') continue;
    const yard = new Yard(dice);
    try {
      for (const status of yard.examine(yard.request())) seen.add(status);
    } catch (error) {
      faults.push(`seed ${seed}: ${error.message}`);
    }
  }
  t.same(faults, []);
  const usual = ['found', 'idle', 'unreachable', 'goal_blocked', 'goal_taken', 'start_blocked', 'start_taken'];
  t.same(
    usual.filter((status) => !seen.has(status)),
    [],
    'each of these came up',
  );
});
