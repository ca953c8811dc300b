import t from 'tap';
import { needsPostgres, startPostgres } from '../support/postgres.js';
import { postgresPlace } from './places.js';
import { storeContract } from './store-contract.js';

t.test('on PostgreSQL', needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(() => server.remove());
  storeContract(t, (t) => postgresPlace(t, server));
});
