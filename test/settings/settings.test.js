import t from 'tap';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { settingsFrom } from '#src/settings/settings.js';

t.test('with nothing set, the service is local and has the standard limits', async (t) => {
  const settings = settingsFrom({ PATHBAKE_PORT: '', PATHBAKE_SERVICE_HOST: '10.0.0.1' });
  t.match(settings, { port: 8080, host: '127.0.0.1', dataDir: './data', open: false, limits: STANDARD_LIMITS });
});

t.test('values are read as people type them', async (t) => {
  const env = {
    PATHBAKE_OPEN: 'Yes',
    PATHBAKE_LOG_LEVEL: 'WARN',
    PATHBAKE_CACHE_MB: ' 3 ',
    PATHBAKE_READ_KEYS: 'a, b,',
    PATHBAKE_CORS_ORIGINS: 'https://App.example:443/',
  };
  t.match(settingsFrom(env), {
    open: true,
    logLevel: 'warn',
    limits: { cacheBytes: 3 * 2 ** 20 },
    readKeys: ['a', 'b'],
    corsOrigins: ['https://app.example'],
  });
});

t.test('a wrong setting names itself', async (t) => {
  for (const [name, value] of Object.entries({
    PATHBAKE_PORT: '65536',
    PATHBAKE_OPEN: 'perhaps',
    PATHBAKE_CACHE_MB: '2GB',
    PATHBAKE_MAX_SIDE: '40000',
    PATHBAKE_LOG_LEVEL: 'loud',
    PATHBAKE_CORS_ORIGINS: 'app.example',
    PATHBAKE_WRITE_KEYS: ',',
  })) {
    t.throws(() => settingsFrom({ [name]: value }), new RegExp(`^${name} must be`), name);
  }
  t.throws(() => settingsFrom({ PATHBAKE_WRITE_KEY: 'k' }), /Did you mean PATHBAKE_WRITE_KEYS/);
});

t.test('a secret is not quoted', async (t) => {
  for (const name of ['PATHBAKE_DATABASE_URL', 'PATHBAKE_READ_KEYS']) {
    t.throws(() => settingsFrom({ [name]: 'hunter two' }), /^(?!.*hunter)/, name);
  }
});

t.test('other machines need keys or an open service', async (t) => {
  t.throws(() => settingsFrom({ PATHBAKE_HOST: '0.0.0.0' }), /--open/);
  for (const more of [{ PATHBAKE_OPEN: '1' }, { PATHBAKE_READ_KEYS: 'k' }]) {
    t.match(settingsFrom({ PATHBAKE_HOST: '0.0.0.0', ...more }), { host: '0.0.0.0' });
  }
});
