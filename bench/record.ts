// Keeps the manual's figures: the targets and the rows in results.md, and the chart.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chartOf } from './chart.js';
import { detailsOf, tableOf, verdictsOf } from './report.js';
import type { Result } from './section.js';

const CHARTED_SECTION = 'eight';
const SUMMARY = /^(\| Section \|.*\n.*\n)((?:\|.*\n)*)/m;

/** Replaces what the results in a folder say of one section. `order` has the names of all sections. */
export async function record(result: Result, folder: string, order: readonly string[]): Promise<void> {
  const replaced = (parts: string[], fresh: string[]): string => {
    const sectionOf = (part: string): string | undefined => /[\w-]+/.exec(part)?.[0];
    const partsOf = (name: string): string[] =>
      name === result.name ? fresh : parts.filter((part) => sectionOf(part) === name);
    return order.flatMap(partsOf).join('');
  };
  const page = join(folder, 'results.md');
  const [preface, ...sections] = (await readFile(page, 'utf8')).split(/(?=\n## )/);
  const verdicts = linesOf(`${tableOf(verdictsOf(result))}\n`).slice(2);
  const summary = preface.replace(SUMMARY, (_, head: string, rows: string) => head + replaced(linesOf(rows), verdicts));
  await writeFile(page, summary + replaced(sections, [`\n${detailsOf(result)}`]));
  if (result.name === CHARTED_SECTION) await writeFile(join(folder, 'speed.svg'), chartOf(result));
}

function linesOf(text: string): string[] {
  return text.match(/.*\n/g) ?? [];
}
