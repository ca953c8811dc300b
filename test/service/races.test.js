import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { liveMapOf } from '#src/grid/live-map.js';
import { summaryOf, withHead } from '#src/service/maps/outline.js';
import { Repository } from '#src/service/maps/repository.js';
import { Reviser } from '#src/service/writes/reviser.js';
import { drawnMap } from '../support/drawn-map.js';

// The store is scripted, so that another process's write falls at exactly the worst moment.

const MAP = liveMapOf(drawnMap('..'), 'a');
const headAt = (revision) => ({ id: 'a', revision, gridRevision: revision, summary: summaryOf(MAP) });
const outlineAt = (revision) => withHead(MAP, headAt(revision));
const storedAt = (revision) => ({ head: headAt(revision), features: [], cells: [] });
const repositoryOver = (store) => new Repository({ store: { watch() {}, ...store }, limits: STANDARD_LIMITS });

function reviserOver(store, line) {
  const repository = repositoryOver(store);
  const quiet = { metrics: { writes: { inc() {} } } };
  const reviser = new Reviser({ store, repository, limits: STANDARD_LIMITS, line, ...quiet });
  const write = () => reviser.revise('a', new AbortController().signal, () => ({ change: {}, after: outlineAt(1) }));
  return { repository, reviser, write };
}

t.test('a revision that a writer has read outdates what was cached meanwhile', async (t) => {
  const repository = repositoryOver({
    head: async () => headAt(1),
    async load() {
      repository.written(undefined, outlineAt(1));
      return storedAt(2);
    },
  });
  t.match(await repository.lookUp('a'), { revision: 2 });
  t.equal(repository.maps.held('a'), undefined);
});

t.test('word of a later write is not forgotten while our own commit is on its way back', async (t) => {
  const store = {
    head: async () => undefined,
    async commit() {
      repository.changed('a', 2);
      return headAt(1);
    },
  };
  const { repository, write } = reviserOver(store, 1);
  await write();
  t.equal(repository.maps.held('a'), undefined);
});

t.test("an overtaken write waits out another's lease, takes its own, and starts over", async (t) => {
  const calls = [];
  let latest = 1;
  const { reviser } = reviserOver(
    {
      head: async () => headAt(latest),
      load: async () => storedAt(latest),
      lease: async () => calls.push('lease') > 2,
      async commit(_id, base) {
        calls.push(base);
        return latest++ === 1 ? undefined : headAt(latest);
      },
    },
    1,
  );
  const { after } = await reviser.revise('a', new AbortController().signal, (before) => ({
    change: {},
    after: before,
  }));
  t.same([calls, after.revision], [[1, 'lease', 'lease', 2], 3]);
});

t.test('the line of writes to one map has an end', async (t) => {
  const { write } = reviserOver({ head: async () => undefined, commit: async () => headAt(1) }, 2);
  const outcomes = await Promise.allSettled([write(), write(), write(), write()]);
  t.same(
    outcomes.map(({ reason }) => reason?.code),
    [undefined, undefined, undefined, 'OVERLOADED'],
  );
  await t.resolves(write());
});

t.test('a writer that gives up gives its lease back', async (t) => {
  const leases = [];
  const store = {
    head: async () => headAt(1),
    load: async () => storedAt(1),
    lease: async (_id, ms) => leases.push(ms) > 0,
    commit: async () => undefined,
  };
  const draft = (before) => (leases.length === 0 ? { change: {}, after: before } : Promise.reject(new Error('412')));
  await t.rejects(reviserOver(store, 1).reviser.revise('a', new AbortController().signal, draft), /412/);
  t.same(leases.map(Math.sign), [1, 0]);
});
