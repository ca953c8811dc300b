import { computed } from '@preact/signals';
import type { MapDescription, Point, Terrain } from '../api/types.js';
import { between, distanceBetween, type Geometry } from './geometry.js';
import { geometry, map, perMap } from './open-map.js';
import { terrainReader } from './pictures.js';
import { type Change, patch, save } from './writes.js';

/** The service's default limit. */
const POINTS_A_REQUEST = 100_000;

/** A cell is to become one terrain, perhaps only if it is still another. */
interface Dab {
  readonly cell: Point;
  readonly terrain: string;
  readonly over?: string;
}

export const chosenTerrain = perMap<string | undefined>(undefined);

/** Walls, until the user picks another terrain, and again when a bake has taken that one away. */
export const brushTerrain = computed(() => {
  const named = (wanted: string | undefined) => map.value?.terrains.find(({ name }) => name === wanted);
  return named(chosenTerrain.value) ?? named('wall');
});

/** In cells, and odd, so that the brush is centred on one. */
export const brushWidth = perMap<number | undefined>(undefined);

/** Until the user picks a width, it is one that shows with the whole map in view. */
export function brushWidthOn({ longerSide }: Geometry): number {
  return brushWidth.value ?? 1 + 2 * Math.min(Math.floor(longerSide / 150), 15);
}

/** Paints along the centres of these cells. */
export async function paint(stroke: readonly Point[], grid = geometry.peek() as Geometry): Promise<void> {
  const { name: terrain } = brushTerrain.peek() as Terrain;
  const dabs = cellsUnder(grid, stroke).map((cell) => ({ cell, terrain }));
  const saves: Promise<void>[] = [];
  while (dabs.length > 0) saves.push(save(painting('save the paint', grid, dabs.splice(0, POINTS_A_REQUEST))));
  await Promise.all(saves);
}

function cellsUnder(grid: Geometry, stroke: readonly Point[]): Point[] {
  const radius = brushWidthOn(grid) / 2;
  const cells = new Map<number, Point>();
  for (const middle of unbroken(grid, stroke)) {
    const { x, y } = grid.centerOf(middle);
    const { first, last } = grid.cellsIn({ left: x - radius, top: y - radius, right: x + radius, bottom: y + radius });
    for (let row = first.y; row <= last.y; row++) {
      for (let column = first.x; column <= last.x; column++) {
        const [key, cell] = [row * grid.facts.width + column, { x: column, y: row }];
        if (!cells.has(key) && distanceBetween(grid.centerOf(cell), { x, y }) <= radius) cells.set(key, cell);
      }
    }
  }
  return [...cells.values()];
}

/** Fills in the cells that a quick stroke skipped. Each shares a side with the last, so a thin wall has no gap. */
function unbroken(grid: Geometry, [start, ...rest]: readonly Point[]): Point[] {
  const cells = [start];
  for (const end of rest) {
    const [from, to] = [grid.centerOf(cells[cells.length - 1]), grid.centerOf(end)];
    const steps = Math.ceil(3 * distanceBetween(from, to));
    for (let step = 1; step <= steps; step++) {
      const last = cells[cells.length - 1];
      const cell = grid.cellAt(between(from, to, step / steps));
      if (!grid.isHex && cell.x !== last.x && cell.y !== last.y) cells.push({ x: cell.x, y: last.y });
      if (cell.x !== last.x || cell.y !== last.y) cells.push(cell);
    }
  }
  return cells;
}

function painting(verb: string, grid: Geometry, dabs: readonly Dab[]): Change {
  // It outlasts a try, which may have been stored although its answer was lost.
  const undoing = new Map<Point, Dab>();
  return {
    verb,
    grid,
    async make({ map }) {
      const terrainAt = await terrainReader(
        map,
        grid,
        dabs.map(({ cell }) => cell),
      );
      const due = dabs.filter(({ cell, over }) => over === undefined || terrainAt?.(cell) === over);
      for (const { cell, terrain } of due) {
        const before = terrainAt?.(cell) ?? terrain;
        if (before !== terrain) undoing.set(cell, { cell, terrain: before, over: terrain });
      }
      if (due.length > 0) await store(map, due);
      return undoing.size > 0 ? painting('undo the paint', grid, [...undoing.values()]) : undefined;
    },
  };
}

function store(map: MapDescription, dabs: readonly Dab[]): Promise<void> {
  const edits = [...new Set(dabs.map(({ terrain }) => terrain))].map((terrain) => {
    const points = dabs.filter((dab) => dab.terrain === terrain).map(({ cell }) => cell);
    return { shape: { type: 'cells', points } as const, terrain };
  });
  return patch(map, { edits, units: 'cells' });
}
