import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));

/** What each layer stands on. It may also import whatever those stand on. */
const STANDS_ON = {
  base: [],
  grid: ['base'],
  movement: ['grid'],
  contract: ['grid'],
  baked: ['contract'],
  import: ['baked', 'movement'],
  lines: ['movement'],
  search: ['lines'],
  indexes: ['lines'],
  render: ['contract', 'movement'],
  planners: ['search', 'indexes'],
  plans: ['planners'],
  questions: ['plans', 'render'],
  sites: ['questions'],
  changes: ['questions'],
  workers: ['changes', 'sites', 'import'],
  store: ['base'],
  settings: ['base'],
  service: ['workers', 'store', 'settings'],
  http: ['service'],
  'index.ts': ['http'],
  cli: ['http'],
  client: [],
  playground: ['client'],
};

const reachOf = (layer) => [layer, ...STANDS_ON[layer].flatMap(reachOf)];
const layerOf = (path) => path.split(sep)[0];

const imports = readdirSync(SOURCE, { recursive: true })
  .filter((file) => /\.c?tsx?$/.test(file))
  .flatMap((file) =>
    [...readFileSync(join(SOURCE, file), 'utf8').matchAll(/(?:from |import\(?) ?'([^']+)'/g)].map(([, name]) => ({
      file,
      name,
    })),
  );

t.test('imports point one way', async (t) => {
  const local = imports.filter(({ name }) => name.startsWith('.'));
  const upward = local.filter(({ file, name }) => !reachOf(layerOf(file)).includes(layerOf(join(dirname(file), name))));
  t.ok(local.length > 100, 'the imports were found');
  t.same(upward, []);
});

t.test('only the top layers know HTTP, and only the store knows SQL', async (t) => {
  const users = (pattern) =>
    [...new Set(imports.filter(({ name }) => pattern.test(name)).map(({ file }) => layerOf(file)))].sort();
  t.same(users(/fastify/), ['cli', 'http', 'index.ts']);
  t.same(users(/^(kysely|libsql|pg)\b/), ['store']);
});
