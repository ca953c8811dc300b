import type { Findings, Row, Target } from './section.js';

export function isMet(target: Target): boolean {
  return 'atLeast' in target ? target.measured >= target.atLeast : target.measured <= target.atMost;
}

/** A section as Markdown, the way docs/performance.md holds it. */
export function markdownOf(title: string, { rows, targets }: Findings): string {
  const verdicts = targets.map((target) => ({
    Target: target.what,
    Bound: 'atLeast' in target ? `≥ ${textOf(target.atLeast)}` : `≤ ${textOf(target.atMost)}`,
    Measured: target.measured,
    Met: isMet(target) ? 'yes' : '**no**',
  }));
  return [`### ${title}`, ...[rows, verdicts].filter(({ length }) => length > 0).map(tableOf), ''].join('\n\n');
}

function tableOf(rows: readonly Row[]): string {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const rules = headings.map((heading) => (rows.some((row) => typeof row[heading] === 'string') ? '---' : '--:'));
  const lines = [headings, rules, ...rows.map((row) => headings.map((heading) => textOf(row[heading] ?? null)))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function textOf(cell: Row[string]): string {
  if (typeof cell !== 'number') return cell ?? '–';
  return cell.toLocaleString(
    'en-US',
    Math.abs(cell) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}
