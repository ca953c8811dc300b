import { textOf } from './report.js';
import type { Result } from './section.js';

const UNIT = ', µs';
/** Okabe and Ito's, which the colour-blind tell apart. */
const COLORS = ['#d55e00', '#000000', '#999999', '#0072b2', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
const [WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT] = [860, 180, 40, 64, 20];

/** An SVG dot plot on a logarithmic scale: a line for each map, and a colour for each column of times. */
export function chartOf({ title, rows }: Result): string {
  const columns = Object.keys(rows[0]).filter((heading) => heading.endsWith(UNIT));
  const times = rows.flatMap((row) => columns.map((column) => row[column])).filter((time) => typeof time === 'number');
  const least = Math.floor(Math.log10(Math.min(...times)));
  const decades = Math.ceil(Math.log10(Math.max(...times))) - least;
  const xOf = (time: number): number =>
    Math.round(LEFT + ((Math.log10(time) - least) / decades) * (WIDTH - LEFT - RIGHT));
  const bottom = TOP + rows.length * ROW_HEIGHT;

  const legend = columns.flatMap((column, at) => {
    const x = Math.round(LEFT + (at * (WIDTH - LEFT)) / columns.length);
    return [dot(x, 42, at), label(x + 9, 42, column.slice(0, -UNIT.length), 'start')];
  });
  const scale = Array.from({ length: decades + 1 }, (_, decade) => 10 ** (least + decade)).flatMap((time) => [
    rule(`M${xOf(time)} ${TOP - 4}V${bottom}`),
    label(xOf(time), bottom + 12, textOf(time), 'middle'),
  ]);
  const lines = rows.flatMap((row, line) => {
    const y = TOP + (line + 0.5) * ROW_HEIGHT;
    const dots = columns.flatMap((column, at) => (typeof row[column] === 'number' ? dot(xOf(row[column]), y, at) : []));
    return [rule(`M${LEFT} ${y}H${WIDTH - RIGHT}`), label(LEFT - 10, y, textOf(row.Map), 'end'), ...dots.reverse()];
  });
  const heading = `${title}: microseconds for each, on a logarithmic scale`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 28}" font-family="sans-serif" font-size="12">`,
    `<title>${escaped(heading)}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    label(WIDTH / 2, 16, heading, 'middle'),
    ...legend,
    ...scale,
    ...lines,
    '</svg>\n',
  ].join('\n');
}

function dot(x: number, y: number, column: number): string {
  return `<circle cx="${x}" cy="${y}" r="5" fill="${COLORS[column % COLORS.length]}"/>`;
}

function rule(path: string): string {
  return `<path d="${path}" stroke="#e4e4e4"/>`;
}

function label(x: number, y: number, text: string, anchor: 'start' | 'middle' | 'end'): string {
  return `<text x="${x}" y="${y + 4}" text-anchor="${anchor}">${escaped(text)}</text>`;
}

function escaped(text: string): string {
  return text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
