import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { HTTP_STATUS } from '#src/base/refusal.js';
import { PAGES, ROOT, textOf } from '../support/manual.js';

t.test('every error code is listed with its status', async (t) => {
  const rows = [...textOf('docs/clients.md').matchAll(/^\| (\d{3}) \| (.*?) \|/gm)];
  const listed = rows.flatMap(([, status, codes]) => codes.match(/\w+/g).map((code) => [code, Number(status)]));
  t.strictSame(Object.fromEntries(listed), HTTP_STATUS);
});

t.test('links between pages lead somewhere', async (t) => {
  const broken = PAGES.flatMap((page) =>
    (textOf(page).match(/(?<=\]\()(?!\w+:)[^)#\s]+/g) ?? [])
      .filter((target) => !existsSync(join(ROOT, dirname(page), target)))
      .map((target) => `${page}: ${target}`),
  );
  t.same(broken, []);
});
