import type { Result, Row, Target } from './section.js';

export function isMet(target: Target): boolean {
  return 'atLeast' in target ? target.measured >= target.atLeast : target.measured <= target.atMost;
}

/** A section's method and rows, as Markdown. */
export function detailsOf({ name, title, method, machine, rows }: Result): string {
  return `## ${name}\n\n**${title}.** ${method}\n\n${tableOf(rows)}\n\nMeasured on ${machine}.\n`;
}

/** A section's targets as the rows of a table. */
export function verdictsOf({ name, targets }: Result): Row[] {
  return targets.map((target) => ({
    Section: name,
    Target: target.what,
    Bound: 'atLeast' in target ? `≥${textOf(target.atLeast)}` : `≤${textOf(target.atMost)}`,
    Measured: isMet(target) ? textOf(target.measured) : `**${textOf(target.measured)}**, missed`,
  }));
}

export function tableOf(rows: readonly Row[]): string {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const rules = headings.map((heading) => (rows.some((row) => typeof row[heading] === 'string') ? '---' : '--:'));
  const lines = [headings, rules, ...rows.map((row) => headings.map((heading) => textOf(row[heading] ?? null)))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function textOf(cell: Row[string]): string {
  if (typeof cell !== 'number') return cell ?? '–';
  return cell.toLocaleString(
    'en-US',
    Math.abs(cell) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}
