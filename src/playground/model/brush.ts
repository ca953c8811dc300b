import { computed } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { Point, Shape, Terrain } from '../api/types.js';
import { distanceBetween, type Geometry } from './geometry.js';
import { change, geometry, map, perMap } from './open-map.js';

/** The service's default limit. */
const SHAPES_A_REQUEST = 1000;

export const chosenTerrain = perMap<string | undefined>(undefined);

/** Walls, until the user picks another terrain, and again when a bake has taken that one away. */
export const brushTerrain = computed(() => {
  const named = (wanted: string | undefined) => map.value?.terrains.find(({ name }) => name === wanted);
  return named(chosenTerrain.value) ?? named('wall');
});

/** In cells, and odd, so that the brush is centred on one. */
export const brushWidth = perMap<number | undefined>(undefined);

/** Until the user picks a width, it is one that shows with the whole map in view. */
export function brushWidthOn({ facts }: Geometry): number {
  return brushWidth.value ?? 1 + 2 * Math.min(Math.floor(Math.max(facts.width, facts.height) / 150), 15);
}

/** Paints along the centres of these cells. */
export function paint(cells: readonly Point[]): Promise<void> {
  return change(async (id) => {
    const grid = geometry.peek() as Geometry;
    const { name: terrain } = brushTerrain.peek() as Terrain;
    const edits = strokeShapes(grid, cells).map((shape) => ({ shape, terrain }));
    for (let first = 0; first < edits.length; first += SHAPES_A_REQUEST) {
      const body = { edits: edits.slice(first, first + SHAPES_A_REQUEST), units: 'world' } as const;
      await answerTo(service.PATCH('/v1/maps/{id}', { params: { path: { id } }, body }));
    }
  });
}

/** A disc on each cell and a band from one to the next, in world units, where a disc is round on every grid. */
function strokeShapes(grid: Geometry, cells: readonly Point[]): Shape[] {
  // A shape covers every cell that it overlaps, so it stops short of the brush's edge.
  const radius = (brushWidthOn(grid) / 2 - 0.4) * grid.facts.frame.cellSize;
  const centers = cells.map((cell) => grid.toWorld(grid.centerOf(cell)));
  return [
    ...centers.map((center): Shape => ({ type: 'circle', center, radius })),
    ...centers.slice(1).map((center, index) => band(centers[index], center, radius)),
  ];
}

function band(from: Point, to: Point, radius: number): Shape {
  const share = radius / distanceBetween(from, to);
  const aside = ({ x, y }: Point, side: number): Point => ({
    x: x + side * share * (to.y - from.y),
    y: y - side * share * (to.x - from.x),
  });
  return { type: 'polygon', points: [aside(from, 1), aside(to, 1), aside(to, -1), aside(from, -1)] };
}
