import t from 'tap';
import { openStore } from '#src/store/open-store.js';
import { gridChange, sqlitePlace } from './places.js';
import { storeContract } from './store-contract.js';

storeContract(t, sqlitePlace);

t.test('a store in memory is private', async (t) => {
  const [one, other] = [await openStore({ dataDir: ':memory:' }), await openStore({ dataDir: ':memory:' })];
  t.teardown(() => Promise.all([one.close(), other.close()]));
  await one.commit('town', 0, gridChange());
  t.equal((await one.load('town')).grid.length, 10);
  t.equal(await other.head('town'), undefined);
});
