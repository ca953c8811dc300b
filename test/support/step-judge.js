// The contract for agents that step, written slowly and plainly. It shares no code with the engine or its validator.
import assert from 'node:assert/strict';
import { Oracle } from './oracle.js';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const nameOf = ({ x, y }) => `${x},${y}`;
const atStep = (cells, step) => cells[Math.min(step, cells.length - 1)];

/** Judges answers to one request, whose points are no names and need no `snap`. `world` is as `Oracle` takes it. */
export class StepJudge {
  constructor(world, request) {
    this.grid = new Oracle(world, request);
    this.request = request;
    this.reserved = (request.reserved ?? []).map(({ path }) => {
      const length = Math.max(path.at(-1).t, 0) + 1;
      return Array.from({ length }, (_, step) => this.cellOf(path.findLast(({ t }) => t <= step) ?? path[0]));
    });
  }

  cellOf(point) {
    return this.grid.units === 'cells' ? this.grid.at(point.x, point.y) : this.grid.cellOf(point);
  }

  /** The least steps between two cells. */
  steps(from, to) {
    const steps = new Map([[from, 0]]);
    for (const [cell, count] of steps)
      for (const exit of cell.exits) if (!steps.has(exit.to)) steps.set(exit.to, count + 1);
    return steps.get(to) ?? Infinity;
  }

  /** What each agent has to do, and the status that it should get. `goals` are the indexes that they were given. */
  jobs(goals = []) {
    const taken = new Set(this.reserved.map((cells) => cells.at(-1)));
    const jobOf = ({ from, via = [], to }) => {
      const [start, goal] = [from, to].map((point) => point && this.cellOf(point));
      const stops = via.map((stop) => ({ cell: this.cellOf(stop.at ?? stop), dwell: stop.dwell ?? 0 }));
      const ends = [start, ...stops.map(({ cell }) => cell), ...(to ? [goal] : [])];
      const idle = (status) => ({ status, start, stops: [], alone: 0 });
      if (ends.some(({ cost }) => cost === 0)) return idle('goal_blocked');
      const alone = sum(ends.slice(1).map((end, leg) => this.steps(ends[leg], end) + (stops[leg]?.dwell ?? 0)));
      if (alone === Infinity) return idle('unreachable');
      if (!to) return { ...idle('idle'), stops };
      if (taken.has(goal)) return idle('goal_taken');
      taken.add(goal);
      return { status: 'found', start, stops, goal, alone };
    };
    return this.request.agents.map((agent, index) => jobOf({ to: this.request.goals?.[goals[index]], ...agent }));
  }

  /** Throws unless the answer is a plan for the request. */
  check({ status, agents, cost, lowerBound, makespan }) {
    assert.equal(status, 'found');
    const jobs = this.jobs(agents.map(({ goal }) => goal));
    const paths = agents.map(({ path }) => path.map((point) => this.cellOf(point)));
    for (const [index, job] of jobs.entries()) {
      const { status: own, arrival, path } = agents[index];
      assert.deepEqual([own, arrival], [job.status, job.goal ? path.length - 1 : null], `agent ${index}`);
      assert.ok(
        path.every(({ t }, step) => t === step),
        `agent ${index} skips a step`,
      );
      checkPath(job, paths[index], `agent ${index}`);
    }
    assert.equal(cost, sum(agents.map(({ arrival }) => arrival ?? 0)));
    assert.equal(lowerBound, sum(jobs.map(({ alone }) => alone)));
    assert.equal(makespan, Math.max(...paths.map(({ length }) => length - 1)));
    const all = [...paths, ...this.reserved];
    for (let step = 0; all.some(({ length }) => step < length); step++) {
      const moves = all.map((cells) => [atStep(cells, Math.max(step - 1, 0)), atStep(cells, step)]);
      for (const index of paths.keys()) {
        const other = moves.findIndex((move, at) => at > index && this.collide(moves[index], move));
        assert.equal(other, -1, `agents ${index} and ${other} collide at step ${step}`);
      }
    }
  }

  /** Of two moves in one step, each as the cell before and the cell after. */
  collide([a, b], [c, d]) {
    const follows = this.request.robust ? b === c || d === a : b === c && d === a;
    return b === d || follows || this.cross([a, b], [c, d]);
  }

  cross([a, b], [c, d]) {
    const isDiagonal = (from, to) => Math.abs(from.x - to.x) === 1 && Math.abs(from.y - to.y) === 1;
    const share = a.x + b.x === c.x + d.x && a.y + b.y === c.y + d.y;
    return share && this.grid.world.kind === 'square' && isDiagonal(a, b) && isDiagonal(c, d);
  }

  /** Lets agents set off and arrive in any order that `after` allows. Throws if two meet, or all are stuck. */
  runLate({ agents }, random) {
    const runners = agents.map(({ path }) => ({
      path,
      cells: path.map((point) => this.cellOf(point)),
      from: 0,
      to: 0,
    }));
    const spanOf = ({ cells, from, to }) => [cells[from], cells[to]];
    const mayGoOn = ({ path, from, to }) =>
      from < to ||
      (to + 1 < path.length && (path[to + 1].after ?? []).every(({ agent, point }) => runners[agent].from >= point));
    for (let free = runners.filter(mayGoOn); free.length > 0; free = runners.filter(mayGoOn)) {
      // Those at the front of the list run far ahead of the rest.
      const runner = free[Math.floor(free.length * random() ** 4)];
      runner[runner.from < runner.to ? 'from' : 'to']++;
      const span = spanOf(runner);
      const meets = (other) => spanOf(other).some((cell) => span.includes(cell)) || this.cross(span, spanOf(other));
      assert.ok(!runners.some((other) => other !== runner && meets(other)), 'late agents collide');
    }
    assert.ok(
      runners.every(({ path, from }) => from === path.length - 1),
      'late agents are deadlocked',
    );
  }

  /** The least cost, or `null` if there is no plan, by trying every joint move. For a tiny request without `goals`. */
  leastCost() {
    const jobs = this.jobs();
    const horizon = Math.max(0, ...this.reserved.map(({ length }) => length));
    const mayStay = (job, { cell, stop }, step) =>
      stop === job.stops.length &&
      (job.goal ?? cell) === cell &&
      this.reserved.every((cells) => !cells.slice(Math.min(step, cells.length - 1)).includes(cell));
    const byCost = [[{ step: 0, agents: jobs.map((job) => progress(job, { stop: 0, held: 0 }, job.start)) }]];
    const seen = new Set();
    for (let cost = 0; cost < byCost.length; cost++) {
      for (const { step, agents } of byCost[cost] ?? []) {
        const key = [
          step,
          ...agents.map(({ cell, stop, held, isHome }) => `${nameOf(cell)} ${stop} ${held} ${isHome}`),
        ].join();
        if (seen.has(key)) continue;
        seen.add(key);
        const staying = agents.map((agent, index) => mayStay(jobs[index], agent, step));
        if (staying.every(Boolean)) return cost;
        for (const [index, agent] of agents.entries())
          if (staying[index] && jobs[index].goal)
            byCost[cost].push({ step, agents: agents.with(index, { ...agent, isHome: true }) });
        const dearer = cost + agents.filter(({ isHome }, index) => jobs[index].goal && !isHome).length;
        byCost[dearer] ??= [];
        for (const cells of this.jointMoves(agents, step)) {
          const moved = agents.map((agent, index) =>
            agent.isHome ? agent : progress(jobs[index], agent, cells[index]),
          );
          byCost[dearer].push({ step: Math.min(step + 1, horizon), agents: moved });
        }
      }
    }
    return null;
  }

  /** Each list of cells that the agents may be in after a step. */
  jointMoves(agents, step) {
    let joint = [this.reserved.map((cells) => [atStep(cells, step), atStep(cells, step + 1)])];
    for (const { cell, isHome } of agents) {
      const moves = [cell, ...(isHome ? [] : cell.exits.map(({ to }) => to))].map((to) => [cell, to]);
      joint = joint.flatMap((others) =>
        moves.filter((move) => !others.some((other) => this.collide(move, other))).map((move) => [...others, move]),
      );
    }
    return joint.map((moves) => moves.slice(this.reserved.length).map(([, to]) => to));
  }
}

/** Which stop is next once an agent has spent a step in a cell, and for how many points it has been there. */
function progress({ stops }, before, cell) {
  let [stop, held] = [before.stop, stops[before.stop]?.cell === cell ? before.held + 1 : 0];
  while (held > stops[stop]?.dwell) held = stops[++stop]?.cell === cell ? 1 : 0;
  return { cell, stop, held, isHome: false };
}

function checkPath(job, cells, who) {
  assert.ok(cells[0] === job.start && cells.at(-1) === (job.goal ?? cells.at(-1)), `${who} has a wrong end`);
  const isLegal = (to, step) => to === cells[step] || cells[step].exits.some((exit) => exit.to === to);
  assert.ok(cells.slice(1).every(isLegal), `${who} makes an illegal move`);
  const { stop } = cells.reduce((before, cell) => progress(job, before, cell), { stop: 0, held: 0 });
  assert.equal(stop, job.stops.length, `${who} misses a stop`);
}
