import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);

export const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

/** A page's fenced blocks. `printed` is the JSON block that follows one with no prose between. */
export function blocksOf(page, language) {
  const text = textOf(page);
  const fences = new RegExp(`^ *\`\`\`${language}\\n(.*?)^ *\`\`\`(?:\\s*\`\`\`json\\n(.*?)\`\`\`)?`, 'gms');
  return Array.from(text.matchAll(fences), ({ 1: code, 2: printed, index }) => ({
    code,
    printed,
    line: text.slice(0, index).split('\n').length,
  }));
}

/** The manual's service is on port 8080, and a test's is wherever there was room. */
export const atPortOf = (url, code) => code.replace(/(?<=localhost:|127\.0\.0\.1:)8080/g, new URL(url).port);

/** What an example says that it prints, in the comment that ends it. */
export const promisedBy = (code) => /(?:\/\/|#) (.*)\n$/.exec(code)[1];
