import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { PAGES, ROOT, textOf } from '../support/manual.js';

t.test('links between pages lead somewhere', async (t) => {
  const broken = PAGES.flatMap((page) =>
    (textOf(page).match(/(?<=\]\()(?!\w+:)[^)#\s]+/g) ?? [])
      .filter((target) => !existsSync(join(ROOT, dirname(page), target)))
      .map((target) => `${page}: ${target}`),
  );
  t.same(broken, []);
});
