import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { Library } from '#src/service/library.js';
import { Reviser } from '#src/service/reviser.js';
import { drawnMap } from '../support/drawn-map.js';

// The store is scripted, so that another process's write falls at exactly the worst moment.

const { codes, zones, links, ...grid } = drawnMap('..');
const headAt = (revision) => ({ id: 'a', revision, gridRevision: revision, summary: JSON.stringify({ grid }) });
const outlineAt = (revision) => ({ head: headAt(revision), summary: { grid }, zones, links });
const libraryOver = (store) => new Library({ store: { watch() {}, ...store }, limits: STANDARD_LIMITS });

function reviserOver(store, line) {
  const library = libraryOver(store);
  const quiet = { indexer: { changed() {} }, metrics: { writes: { inc() {} } } };
  const reviser = new Reviser({ store, library, limits: STANDARD_LIMITS, line, ...quiet });
  const write = () =>
    reviser.revise('a', new AbortController().signal, () => ({ change: {}, after: outlineAt(1), codes }));
  return { library, reviser, write };
}

t.test('a revision that a writer has read outdates what was cached meanwhile', async (t) => {
  const library = libraryOver({
    head: async () => headAt(1),
    async load() {
      library.written(outlineAt(1), codes);
      return { head: headAt(2), features: [] };
    },
  });
  t.match(await library.lookUp('a'), { revision: 2 });
  t.equal(library.cache.held('a'), undefined);
});

t.test('word of a later write is not forgotten while our own commit is on its way back', async (t) => {
  const store = {
    head: async () => undefined,
    async commit() {
      library.changed('a', 2);
      return headAt(1);
    },
  };
  const { library, write } = reviserOver(store, 1);
  await write();
  t.equal(library.cache.held('a'), undefined);
});

t.test('an overtaken write is handed to the store again only if its change is now another', async (t) => {
  const overtakenTwice = async (changeAfter) => {
    let [latest, commits] = [1, 0];
    const { reviser } = reviserOver(
      {
        head: async () => headAt(latest),
        load: async () => ({ head: headAt(latest), features: [] }),
        async commit(_id, first, _change, rebase) {
          commits++;
          for (let base = first; base !== undefined; base = await rebase()) {
            if (base === 3) return headAt(4);
            latest++;
          }
        },
      },
      1,
    );
    const drafter = (before) => ({ change: changeAfter(before.head.revision), after: before });
    const { before } = await reviser.revise('a', new AbortController().signal, drafter);
    return { commits, base: before.head.revision };
  };
  t.same(await overtakenTwice(() => ({ type: 'grid', grid: codes })), { commits: 1, base: 3 });
  t.same(await overtakenTwice((revision) => ({ type: 'grid', grid: Uint8Array.of(revision) })), {
    commits: 3,
    base: 3,
  });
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
