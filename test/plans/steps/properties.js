// Too slow for the quick tests: test/system/thorough.test.js runs these.
import assert from 'node:assert/strict';
import t from 'tap';
import { Asker, PATIENT } from '../../support/asking.js';
import { drawnMap } from '../../support/drawn-map.js';
import { Oracle } from '../../support/oracle.js';
import { RandomWorld, seeds } from '../../support/random-world.js';
import { StepJudge } from '../../support/step-judge.js';

/** A random world, and random fleets for it. */
class RandomFleets extends RandomWorld {
  /** `size` cuts the map down, before any zones and links are drawn. */
  constructor(seed, size) {
    super(seed);
    const { world } = this;
    if (size) {
      world.rows = world.rows.slice(0, size.height).map((row) => row.slice(0, size.width));
      world.zones = this.some(1, (index) => this.zone(index));
      world.links = this.some(2, (index) => this.link(index));
    }
    const { radius, snap, ...fields } = this.traveller();
    this.fields = { ...fields, seed, robust: this.oneIn(3) };
    this.grid = new Oracle(world, fields);
    this.usable = this.grid.cells.filter(({ cost }) => cost > 0);
    this.asker = new Asker(drawnMap(world.rows, world));
  }

  pointOf({ x, y, center }) {
    return this.fields.units === 'cells' ? { x, y } : this.grid.fromPlane(center);
  }

  shuffled(cells) {
    const keyed = cells.map((cell) => [this.random(), cell]);
    return keyed.sort(([one], [other]) => one - other).map(([, cell]) => cell);
  }

  /** A walk that starts before step 0 or after it, and is in `cell` at that step. */
  reservedFrom(cell) {
    const path = [{ ...this.pointOf(cell), t: this.int(5) - 2 }];
    for (let here = cell, left = this.int(6); left > 0; left--) {
      const { t } = path.at(-1);
      const waits = t < 0 || here.exits.length === 0 || this.oneIn(4);
      if (!waits) here = this.pick(here.exits).to;
      path.push({ ...this.pointOf(here), t: t + (waits ? 1 + this.int(2) : 1) });
    }
    return { path };
  }

  /** Some agents are idle, some have stops, and now and then a goal is blocked or taken. */
  request(count, reservedCount) {
    const [starts, goals] = [this.shuffled(this.usable), this.shuffled(this.usable)];
    const stop = () => ({ at: this.pointOf(this.pick(this.usable)), dwell: this.int(3) });
    const agents = starts.splice(0, count).map((start, index) => ({
      from: this.pointOf(start),
      ...(!this.oneIn(5) && { to: this.pointOf(this.oneIn(12) ? this.pick(this.grid.cells) : goals[index]) }),
      ...(this.oneIn(5) && { via: Array.from({ length: 1 + this.int(2) }, stop) }),
    }));
    return { ...this.fields, agents, reserved: starts.slice(0, reservedCount).map((cell) => this.reservedFrom(cell)) };
  }

  /** Plans, and has the judge look at whatever is found. */
  plan(request, options = PATIENT) {
    const answer = this.asker.ask('plan', request, options);
    if (answer.status !== 'found') return answer;
    const judge = new StepJudge(this.world, request);
    judge.check(answer);
    if (request.robust) judge.runLate(answer, () => this.random());
    return answer;
  }

  /** Gives nothing for a plan that takes much work, since some of these requests have none. */
  planBriefly(request) {
    let left = 300_000;
    const tooLong = new Error('too long');
    const spend = (units) => {
      left -= units;
      if (left < 0) throw tooLong;
    };
    try {
      return this.plan(request, {
        ...PATIENT,
        meter: { spend: (units) => units < 2 ** 50 && spend(units), reserve() {} },
      });
    } catch (error) {
      if (error === tooLong) return undefined;
      throw error;
    }
  }
}

/** Runs a property on each world with room for agents, and counts the outcomes that it gives. */
function tally(runs, size, property) {
  const counts = {};
  for (const seed of seeds(runs)) {
    const fleets = new RandomFleets(seed, size);
    if (fleets.usable.length < 3) continue;
    try {
      const outcome = property(fleets);
      counts[outcome] = (counts[outcome] ?? 0) + 1;
    } catch (error) {
      throw new Error(`With seed ${seed}: ${error.message}`, { cause: error });
    }
  }
  return counts;
}

t.test('a tiny fleet gets the least cost there is, or the proof that there is no plan', async (t) => {
  const counts = tally(160, { width: 3, height: 3 }, (fleets) => {
    const request = fleets.request(
      1 + fleets.int(fleets.usable.length > 6 ? 2 : 3),
      fleets.oneIn(2) ? fleets.int(3) : 0,
    );
    const least = new StepJudge(fleets.world, request).leastCost();
    const { status, cost, optimal } = fleets.plan(request);
    assert.deepEqual([status, cost, optimal], least === null ? ['no_plan', null, false] : ['found', least, true]);
    const first = fleets.plan({ ...request, effortMs: 0 });
    assert.equal(first.status, status);
    assert.ok(!first.optimal || first.cost === least);
    return status;
  });
  t.ok(counts.found > 15 && counts.no_plan > 1, JSON.stringify(counts));
});

t.test('a crowd gets a sound plan, the same one again, and no worse with more effort', async (t) => {
  const counts = tally(80, undefined, (fleets) => {
    const count = Math.ceil(fleets.usable.length * fleets.pick([0.04, 0.15, 0.3]));
    const request = { ...fleets.request(count, fleets.oneIn(3) ? 2 : 0), effortMs: 0 };
    const first = fleets.planBriefly(request);
    if (first?.status !== 'found') return 'other';
    assert.deepEqual(fleets.asker.ask('plan', request, PATIENT), first);
    assert.ok(fleets.plan({ ...request, effortMs: 5 }).cost <= first.cost);
    return 'found';
  });
  t.ok(counts.found > 2 * (counts.other ?? 0), JSON.stringify(counts));
});

t.test('as many goals as can be are shared out, at the least total', async (t) => {
  const counts = tally(60, { width: 6, height: 6 }, (fleets) => {
    const [starts, goals] = [0, 1].map(() => fleets.shuffled(fleets.usable).slice(0, 1 + fleets.int(4)));
    const agents = starts.map((cell) => ({ from: fleets.pointOf(cell) }));
    const request = { ...fleets.fields, agents, goals: goals.map((cell) => fleets.pointOf(cell)), effortMs: 0 };
    const judge = new StepJudge(fleets.world, request);
    // Each pair that is made earns more than any steps can cost.
    const PRIZE = 1000;
    const best = ([start, ...rest], left) => {
      if (start === undefined) return 0;
      const paired = left.map((goal, at) => judge.steps(start, goal) - PRIZE + best(rest, left.toSpliced(at, 1)));
      return Math.min(best(rest, left), ...paired);
    };
    const answer = fleets.planBriefly(request);
    if (answer?.status !== 'found') return 'other';
    const pairs = answer.agents.filter(({ goal }) => goal !== undefined).length;
    assert.equal(answer.lowerBound - PRIZE * pairs, best(starts, goals));
    return 'found';
  });
  t.ok(counts.found > 2 * (counts.other ?? 0), JSON.stringify(counts));
});
