// Holds the tables of docs/operating.md to the code.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { LIMITS, MIB } from '#src/base/limits.js';
import { SETTINGS } from '#src/settings/settings.js';
import { startApp } from '../support/service.js';

const page = readFileSync(new URL('../../docs/operating.md', import.meta.url), 'utf8');

/** The rows of the table under a heading, as cells without their markup. */
function table(heading) {
  const section = page.split(/^#+ /m).find((text) => text.startsWith(`${heading}\n`));
  const rows = section.split('\n').filter((line) => line.startsWith('| `'));
  return rows.map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.replaceAll('`', '').trim()),
  );
}

const written = (value) =>
  typeof value === 'number' && value >= 10_000 ? value.toLocaleString('en') : String(value ?? '');

t.test('every setting is listed with its default', async (t) => {
  const standards = { ...SETTINGS, workers: { ...SETTINGS.workers, standard: 'cores, at least 4' } };
  t.same(
    Object.fromEntries(table('Settings').map(([variable, standard]) => [variable, standard])),
    Object.fromEntries(Object.values(standards).map(({ variable, standard }) => [variable, written(standard)])),
  );
});

t.test('every limit is listed with its default and its ceiling', async (t) => {
  const rowOf = ({ setting, standard, ceiling }) => {
    const unit = setting.endsWith('_MB') ? MIB : 1;
    return [setting, [written(standard / unit), ceiling && written(ceiling / unit)]];
  };
  t.same(
    Object.fromEntries(
      table('Limits').map(([setting, standard, what]) => [setting, [standard, /at most ([\d,]+)/.exec(what)?.[1]]]),
    ),
    Object.fromEntries(Object.values(LIMITS).map(rowOf)),
  );
});

t.test('the metrics to watch exist', async (t) => {
  const { body } = await (await startApp(t)).inject('/metrics');
  const names = table('Metrics').map(([name]) => name);
  t.ok(names.length > 0);
  for (const name of names) t.match(body, `# HELP ${name} `);
});
