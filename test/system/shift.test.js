import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import t from 'tap';
import { ROOT } from '../support/manual.js';
import { startApp } from '../support/service.js';

t.setTimeout(600_000);

t.test('the robots of the example shift neither collide nor deadlock', async (t) => {
  const app = await startApp(t, { PATHBAKE_QUERY_TIMEOUT_MS: '300000' });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, 'examples/shift.js'), url, '120']);
  t.match(stdout, /the aisle is closed\n.*the aisle is open again\n120 jobs in/);
});
