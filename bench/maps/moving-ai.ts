import type { Surface } from '#src/movement/surface.js';
import type { Pair } from './bench-map.js';

/** The rows of a `.scen` file. Each ends with the start, the goal and the cost. */
export function parseScenario(text: string): Pair[] {
  const rows = text
    .trim()
    .split(/\s*\n\s*/)
    .slice(1);
  return rows.map((row) => {
    const [fromX, fromY, toX, toY, cost] = row.split(/\s+/).slice(-5).map(Number);
    return { from: { x: fromX, y: fromY }, to: { x: toX, y: toY }, cost };
  });
}

export function scenarioText({ lattice }: Surface, mapFile: string, pairs: readonly Pair[]): string {
  const rows = pairs.map(({ from, to, cost = 0 }) =>
    [0, mapFile, lattice.width, lattice.height, from.x, from.y, to.x, to.y, cost].join('\t'),
  );
  return ['version 1', ...rows, ''].join('\n');
}

/** Whether each cell is usable, by row. */
export function usableRows(surface: Surface): boolean[][] {
  const { lattice } = surface;
  return Array.from({ length: lattice.height }, (_, y) =>
    Array.from({ length: lattice.width }, (_, x) => surface.isUsable(lattice.cellAt(x, y))),
  );
}

export function mapText(surface: Surface): string {
  const { width, height } = surface.lattice;
  const rows = usableRows(surface).map((row) => row.map((usable) => (usable ? '.' : '@')).join(''));
  return ['type octile', `height ${height}`, `width ${width}`, 'map', ...rows, ''].join('\n');
}
