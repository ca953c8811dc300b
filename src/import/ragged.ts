import type { Suggestion } from '../base/suggestion.js';
import { OPEN, WALL } from '../grid/terrain.js';
import type { UploadOptions } from './options.js';
import { suggest } from './suggestions.js';

export type Fill = NonNullable<UploadOptions['fill']>;

export const FILL_CODES: Readonly<Record<Fill, number>> = { open: OPEN, wall: WALL };

export interface RowSpan {
  /** Its line, in a file that has a row a line. */
  readonly line?: number;
  readonly width: number;
}

/** `subject` opens the label: "Empty cells". */
export function fillCures(subject: string, likelier: Fill): Suggestion[] {
  const fills: Fill[] = likelier === 'open' ? ['open', 'wall'] : ['wall', 'open'];
  return fills.map((fill) => suggest(`${subject} are ${fill === 'open' ? 'floor' : 'walls'}`, { fill }));
}

/** Rows of unequal length have lost their ends, or some of them are not the map: a size, a start, another level. */
export function raggedCures(rows: readonly RowSpan[], likelier: Fill): Suggestion[] {
  const fills = fillCures('The cells that short rows lack', likelier);
  if (rows[0].line === undefined) return fills;
  const block = runsOf(rows, (row) => row.width > 0).find((run) => run.length > 1 && run[0].width > 0);
  if (block && rows.some(({ width }) => width === 0)) return [onlyLines(block), ...fills];

  const even = runsOf(rows, (row) => row.width).reduce((longest, run) => (run.length > longest.length ? run : longest));
  const { width } = even[0];
  const isAllOfItsWidth = rows.filter((row) => row.width === width).length === even.length;
  if (!isAllOfItsWidth || even.length <= rows.length / 2) return fills;
  const areOthersUnlike = rows.every((row) => row.width === width || row.width <= width / 2);
  return areOthersUnlike ? [onlyLines(even), ...fills] : [...fills, onlyLines(even)];
}

function onlyLines(rows: readonly RowSpan[]): Suggestion {
  const [first, last] = [rows[0].line, rows[rows.length - 1].line];
  return suggest(`The map is lines ${first} to ${last}`, { lines: `${first}-${last}` });
}

function runsOf(rows: readonly RowSpan[], kindOf: (row: RowSpan) => unknown): RowSpan[][] {
  const runs: RowSpan[][] = [];
  for (const [at, row] of rows.entries()) {
    if (at === 0 || kindOf(row) !== kindOf(rows[at - 1])) runs.push([]);
    runs[runs.length - 1].push(row);
  }
  return runs;
}
