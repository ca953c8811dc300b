import t from 'tap';
import { Cache } from '#src/base/cache.js';
import { MIB, STANDARD_LIMITS } from '#src/base/limits.js';
import { Semaphore } from '#src/base/semaphore.js';
import { liveMapOf } from '#src/grid/live-map.js';
import { CancellableMeter, cancel, newHoldings, newToken, release } from '#src/workers/cancellation.js';
import { pack } from '#src/workers/parcel.js';
import { Pool } from '#src/workers/pool.js';
import { at, serpentine } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';
import { eventually } from '../support/eventually.js';

const never = new AbortController().signal;

t.test('a thread that dies is replaced, and only its own task fails', async (t) => {
  const pool = new Pool({
    places: 1,
    queue: 1,
    patienceMs: 60_000,
    of: 'tasks',
    niceness: 0,
    warmThreads: 1,
    limits: STANDARD_LIMITS,
  });
  t.teardown(() => pool.close());
  const parcel = pack(liveMapOf(drawnMap(serpentine(501))), new Cache());
  const ask = async (count) => {
    const pairs = Array(count).fill({ from: at(0, 0), to: at(500, 500) });
    const body = Buffer.from(JSON.stringify({ pairs, pathStyle: 'none' }));
    const reply = await pool.run('answer', { parcel, kind: 'routes', body }, never);
    return JSON.parse(Buffer.from(reply.body)).routes[0].cost;
  };
  t.equal(await ask(1), 126_000);

  const doomed = t.rejects(ask(10_000), /exited/);
  const waiting = ask(1);
  await eventually('one waits', () => pool.semaphore.waiting === 1);
  await pool.threads.threads[0].terminate();
  await doomed;
  t.equal(await waiting, 126_000);
});

t.test('searches share one budget of memory', async (t) => {
  const shared = newHoldings();
  const tokens = [1, 2, 3].map(() => newToken(shared));
  const [first, second, third] = tokens.map(
    (token) => new CancellableMeter(token, { ...STANDARD_LIMITS, searchBytes: 100 }),
  );
  t.throws(() => first.reserve(101), { code: 'LIMIT_EXCEEDED' });
  first.reserve(40);
  first.reserve(60);
  t.throws(() => second.reserve(41), { code: 'OVERLOADED' });
  release(tokens[1]);
  third.reserve(40);
  tokens.forEach(release);
  t.equal(shared[0], 0n);
});

t.test('a semaphore admits in order, and turns away those who cannot wait', async (t) => {
  const semaphore = new Semaphore({ places: 1, queue: 2, patienceMs: 60_000, of: 'tasks' });
  const order = [];
  const leaving = new AbortController();
  const pass = (name, signal) => semaphore.pass(async () => order.push(name), signal);
  const passes = [pass('first'), t.rejects(pass('leaves', leaving.signal), /gone/), pass('second')];
  passes.push(t.rejects(pass('one too many'), { code: 'OVERLOADED' }));
  leaving.abort(new Error('gone'));
  await Promise.all([...passes, pass('third')]);
  t.same([order, semaphore.running, semaphore.waiting], [['first', 'second', 'third'], 0, 0]);

  const impatient = new Semaphore({ places: 1, queue: 1, patienceMs: 1, of: 'tasks' });
  await impatient.pass(() =>
    t.rejects(
      impatient.pass(async () => {}),
      { code: 'OVERLOADED' },
    ),
  );
});

t.test('past the shared room for answers, one task goes on and the others wait', async (t) => {
  const shared = newHoldings();
  const limits = { ...STANDARD_LIMITS, searchBytes: 256 * MIB };
  const tokens = [1, 2, 3].map(() => newToken(shared));
  const [first, second, third] = tokens.map((token) => new CancellableMeter(token, limits));
  // A task that waits looks at its token, so with all pulled a wait shows as a throw.
  const waits = { code: 'DEADLINE_EXCEEDED' };
  first.makeRoom(100 * MIB);
  tokens.forEach(cancel);
  t.doesNotThrow(() => first.makeRoom(100 * MIB), 'the first goes on');
  t.doesNotThrow(() => second.makeRoom(MIB), 'so does a small one');
  t.throws(() => second.makeRoom(20 * MIB), waits);
  release(tokens[0]);
  t.doesNotThrow(() => second.makeRoom(20 * MIB));
  t.doesNotThrow(() => third.makeRoom(20 * MIB), 'those that fit go on together');
});
