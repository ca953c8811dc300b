import t from 'tap';
import { Asker } from '../support/asking.js';
import { at } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';

const PILLARS = Array.from({ length: 31 }, (_, y) => (y % 3 === 1 ? '.#.' : '...').repeat(10));
const ACROSS = { sources: [at(0, 0)], targets: [at(29, 30), at(0, 30)], moves: 'any' };
const graphEntryOf = ({ cache }) => cache.entryAt(cache.keys().find((key) => key.startsWith('visibility ')));

t.test('the cache counts what a search has added to the graph, even one that was stopped', async (t) => {
  for (const units of [3000, Infinity]) {
    const asker = new Asker(drawnMap(PILLARS));
    let spent = 0;
    const meter = {
      spend(more) {
        spent += more;
        if (spent > units) throw new Error('stopped');
      },
      reserve() {},
    };
    const ask = () => asker.ask('matrix', ACROSS, { meter });
    if (units < Infinity) t.throws(ask, /stopped/);
    else ask();
    const { bytes, value } = graphEntryOf(asker);
    t.ok(bytes > 10_000, `${bytes} bytes`);
    t.equal(bytes, value.bytes);
  }
});

t.test('a short search is not charged for the arcs that earlier ones left in the cache', async (t) => {
  const mostReservedOn = (asker) => {
    let most = 0;
    const meter = {
      spend() {},
      reserve(bytes) {
        most = Math.max(most, bytes);
      },
    };
    asker.ask('route', { from: at(0, 1), to: at(2, 1), moves: 'any' }, { meter });
    return most;
  };
  const [fresh, used] = [new Asker(drawnMap(PILLARS)), new Asker(drawnMap(PILLARS))];
  used.ask('matrix', ACROSS);
  t.ok(mostReservedOn(used) <= mostReservedOn(fresh));
});
