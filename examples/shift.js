// A shift in the sample warehouse: 30 robots take jobs as they come, run late at random, and meet an aisle that closes.
//
//   npm start
//   node examples/shift.js [URL] [JOBS]
//
// The dispatcher halts the fleet, asks for a robust plan from where each robot stands, and lets them go again. The
// robots ignore the plan's times and obey only `after`. It ends with an error if two touch or the work stops.
import { readFile } from 'node:fs/promises';
import { createClient } from 'pathbake/client';

const [baseUrl = 'http://localhost:8080', jobCount = '1000'] = process.argv.slice(2);
const JOBS = Number(jobCount);
const ROBOTS = 30;
const RETRIES = 5;

// Metres and seconds.
const BODIES = [
  { radius: 0.2, speed: 1.2 },
  { radius: 0.28, speed: 0.8 },
];
const SHELVES = [1.55, 3.65, 5.75, 7.85].flatMap((y) => [4.5, 6, 8.5, 10.5, 12, 15].map((x) => ({ x, y })));
const STATIONS = [-1, 10.1].flatMap((y) => Array.from({ length: 20 }, (_, at) => ({ x: 2 + 0.75 * at, y })));
const AISLE = { type: 'rect', from: { x: 10, y: 5.1 }, to: { x: 12.5, y: 6.4 } };
const LOADING = 2;
const BETWEEN_JOBS = 1;
const BETWEEN_PLANS = 5;
const BETWEEN_STALLS = 40;
const LONGEST_STALL = 6;
const TICK = 0.05;
const DEADLOCK = 120;

const client = createClient({ baseUrl });
const params = { path: { id: 'shift', name: 'spill' } };

async function call(method, path, body) {
  const { data, error } = await client[method](`/v1/maps/{id}${path}`, { params, body });
  if (error) throw new Error(error.detail);
  return data;
}

let state = 1;
/** Seeded, so that every run is the same shift. */
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

const anyOf = (list) => list[Math.floor(random() * list.length)];
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

class Robot {
  /** A shelf to load at, until it has, and the station to take the load to. */
  job = undefined;
  stalledFor = 0;

  constructor(position, { radius, speed }) {
    Object.assign(this, { position, radius, speed });
    this.follow([position]);
  }

  /** What the planner is told. */
  get agent() {
    const { position, radius, speed, job } = this;
    return { from: position, radius, speed, to: job?.station, via: job?.shelf && [{ at: job.shelf, dwell: LOADING }] };
  }

  follow(path) {
    Object.assign(this, { path, reached: 0, loadingFor: 0 });
  }

  /** Gives true when it has delivered its load. */
  tick(fleet) {
    const { job, position } = this;
    if (random() < TICK / BETWEEN_STALLS) this.stalledFor = random() * LONGEST_STALL;
    this.stalledFor -= TICK;
    if (this.stalledFor > 0) return false;
    if (job?.shelf && distance(position, job.shelf) === 0) {
      this.loadingFor += TICK;
      if (this.loadingFor >= LOADING) job.shelf = undefined;
    } else if (job && !job.shelf && distance(position, job.station) === 0) {
      this.job = undefined;
      return true;
    } else this.drive(fleet);
    return false;
  }

  drive(fleet) {
    const { path, position, speed } = this;
    const next = path[this.reached + 1];
    if (!next || next.after?.some(({ agent, point }) => fleet[agent].reached < point)) return;
    const share = (speed * TICK) / distance(position, next);
    if (share >= 1) this.reached++;
    const along = (from, to) => (share >= 1 ? to : from + share * (to - from));
    this.position = { x: along(position.x, next.x), y: along(position.y, next.y) };
  }

  touches({ from, to }) {
    const { x, y } = this.position;
    return Math.hypot(Math.max(from.x - x, 0, x - to.x), Math.max(from.y - y, 0, y - to.y)) < this.radius - 1e-6;
  }
}

class Shift {
  fleet = STATIONS.slice(0, ROBOTS).map((station, at) => new Robot(station, BODIES[at % BODIES.length]));
  jobs = { come: 0, taken: 0, done: 0 };
  aisle = 'open';
  now = 0;
  plans = 0;
  plannedAt = -Infinity;
  deliveredAt = 0;
  leastGap = Infinity;

  async run() {
    const { fleet, jobs } = this;
    for (; jobs.done < JOBS; this.now += TICK) {
      if (jobs.come < JOBS && random() < TICK / BETWEEN_JOBS) jobs.come++;
      const hasChanged = await this.tendAisle();
      if (hasChanged || (this.now >= this.plannedAt + BETWEEN_PLANS && this.handOutJobs())) await this.plan();
      for (const robot of fleet) {
        if (!robot.tick(fleet)) continue;
        jobs.done++;
        this.deliveredAt = this.now;
      }
      this.watch();
    }
  }

  /** Gives true if it has handed out any. */
  handOutJobs() {
    const { fleet, jobs } = this;
    const free = fleet.filter(({ job }) => !job).slice(0, jobs.come - jobs.taken);
    for (const robot of free) {
      const stations = STATIONS.filter((station) => !fleet.some(({ job }) => job?.station === station));
      robot.job = { shelf: anyOf(SHELVES), station: anyOf(stations) };
    }
    jobs.taken += free.length;
    return free.length > 0;
  }

  /** It closes after a fifth of the jobs, once nobody is in it, and opens after a minute. Gives true if it does either. */
  async tendAisle() {
    const { fleet, jobs, now } = this;
    const margin = (point, by) => ({ x: point.x + by, y: point.y + by });
    const surroundings = { from: margin(AISLE.from, -0.1), to: margin(AISLE.to, 0.1) };
    if (this.aisle === 'open' && jobs.done >= JOBS / 5 && !fleet.some((robot) => robot.touches(surroundings))) {
      await call('PUT', '/zones/{name}', { shape: AISLE, blocked: true });
      Object.assign(this, { aisle: 'closed', opensAt: now + 60 });
    } else if (this.aisle === 'closed' && now >= this.opensAt) {
      await call('DELETE', '/zones/{name}');
      this.aisle = 'open again';
    } else return false;
    console.log(`${now.toFixed(0)} s: the aisle is ${this.aisle}`);
    return true;
  }

  /** A robot whose shelf is in the closed aisle gets `goal_blocked`, and only makes way for others until the next plan. */
  async plan() {
    const agents = this.fleet.map(({ agent }) => agent);
    const ask = (seed) => call('POST', '/plan', { agents, robust: true, effortMs: 0, seed });
    let plan = await ask(0);
    // The fleet is halted, so it is safe to ask again. Another seed searches another way.
    for (let seed = 1; plan.status === 'limit_reached' && seed <= RETRIES; seed++) plan = await ask(seed);
    if (plan.status !== 'found') throw new Error(`${plan.status}: ${plan.message}`);
    for (const [at, robot] of this.fleet.entries()) robot.follow(plan.agents[at].path);
    this.plans++;
    this.plannedAt = this.now;
  }

  watch() {
    const { fleet, now } = this;
    for (const [at, one] of fleet.entries()) {
      for (const other of fleet.slice(0, at))
        this.leastGap = Math.min(this.leastGap, distance(one.position, other.position) - one.radius - other.radius);
    }
    if (this.leastGap < -1e-6) throw new Error(`Two robots collided at ${now} s.`);
    if (this.aisle === 'closed' && fleet.some((robot) => robot.touches(AISLE)))
      throw new Error(`A robot entered the closed aisle at ${now} s.`);
    if (now > this.deliveredAt + DEADLOCK) throw new Error(`Nothing has been delivered since ${this.deliveredAt} s.`);
  }
}

const files = new FormData();
for (const name of ['warehouse.yaml', 'warehouse.pgm'])
  files.append('file', new Blob([await readFile(new URL(`../maps/${name}`, import.meta.url))]), name);
await call('PUT', '', files);
try {
  const shift = new Shift();
  await shift.run();
  const { jobs, now, plans, leastGap } = shift;
  console.log(
    `${jobs.done} jobs in ${now.toFixed(0)} s, with ${plans} plans. The least gap was ${(1000 * leastGap).toFixed(1)} mm.`,
  );
} finally {
  await call('DELETE', '');
}
