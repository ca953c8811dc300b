import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MIB } from '#src/base/limits.js';
import { Globe } from '#src/grid/globe.js';
import type { Point } from '#src/grid/point.js';
import type { Row, Section, Target } from '../section.js';
import type { Baking } from './bake-drawing.js';
import { inFreshProcess } from './fresh-process.js';

const BAKER = new URL('./bake-drawing.js', import.meta.url);

/** Rooms a side. The second has ten times the rooms of the first. */
const SIDES = [63, 199];
const WARM_UP_SIDE = 8;
/** In metres, and so in cells. */
const ROOM = 10;
const ROOMS_A_NAME = 4;

/** A room has a wall to its west and one to its south, each with a door at its far end. */
const WALL_CELLS = 13;
const WALL_LENGTH = 6;

interface Plan {
  /** In metres. */
  readonly side: number;
  readonly walls: readonly (readonly [Point, Point])[];
  readonly names: readonly (Point & { readonly name: string })[];
}

const WRITERS: Record<string, (plan: Plan) => string> = { SVG: svgOf, DXF: dxfOf, GeoJSON: geojsonOf };

export const drawings: Section = {
  name: 'drawings',
  title: 'Baking a drawing to scale',
  method:
    'A plan has two walls a room and a name for every fourth, and its grid grows with it. Each is baked in a fresh ' +
    "process, and the best of three counts. Memory is the growth of peak resident size, with that of an SVG's painter.",
  async run({ scratch, progress }) {
    const rows: Row[] = [];
    const targets: Target[] = [];
    for (const [format, write] of Object.entries(WRITERS)) {
      const bakings: Baking[] = [];
      for (const side of SIDES) {
        const plan = planOf(side);
        const entities = plan.walls.length + plan.names.length;
        progress(`Baking ${format}, ${entities} entities`);
        const baking = await bake(plan, write, scratch);
        bakings.push(baking);
        rows.push({
          Format: format,
          Entities: entities,
          'Bake, ms': baking.bakeMs,
          'Peak, MB': baking.peakBytes / MIB,
        });
      }
      const [small, large] = bakings;
      targets.push(
        { what: `${format}: time for ten times the entities`, measured: large.bakeMs / small.bakeMs, atMost: 12 },
        {
          what: `${format}: memory for ten times the entities`,
          measured: large.peakBytes / small.peakBytes,
          atMost: 12,
        },
      );
    }
    return { rows, targets };
  },
};

async function bake(plan: Plan, write: (plan: Plan) => string, scratch: string): Promise<Baking> {
  const paths = ['warm-up', 'drawing'].map((name) => join(scratch, name));
  await writeFile(paths[0], write(planOf(WARM_UP_SIDE)));
  await writeFile(paths[1], write(plan));
  const baking = await inFreshProcess<Baking>(BAKER, paths);
  const walls = WALL_CELLS * (plan.side / ROOM) ** 2;
  if (baking.wallCells === walls && baking.places === plan.names.length) return baking;
  throw new Error(
    `The plan has ${walls} cells of wall and ${plan.names.length} names, but its map is ${JSON.stringify(baking)}.`,
  );
}

function planOf(rooms: number): Plan {
  const corners = Array.from({ length: rooms ** 2 }, (_, room) => ({
    x: ROOM * (room % rooms) + 0.25,
    y: ROOM * Math.floor(room / rooms) + 0.25,
  }));
  return {
    side: ROOM * rooms,
    walls: corners.flatMap(({ x, y }) => [
      [
        { x, y },
        { x: x + WALL_LENGTH, y },
      ] as const,
      [
        { x, y },
        { x, y: y + WALL_LENGTH },
      ] as const,
    ]),
    names: corners
      .filter((_, room) => room % ROOMS_A_NAME === 0)
      .map(({ x, y }, index) => ({ x: x + 3, y: y + 3, name: `Room ${index}` })),
  };
}

function svgOf({ side, walls, names }: Plan): string {
  const lines = walls.map(([from, to]) => `<line x1="${from.x}" y1="${from.y}" x2="${to.x}" y2="${to.y}"/>`);
  const texts = names.map(({ x, y, name }) => `<text x="${x}" y="${y}">${name}</text>`);
  return `<svg viewBox="0 0 ${side} ${side}"><g stroke="black" stroke-width="0.1">${lines.join('\n')}</g>${texts.join('\n')}</svg>`;
}

function dxfOf({ walls, names }: Plan): string {
  const lines = walls.map(([from, to]) => [0, 'LINE', 8, 'Walls', 10, from.x, 20, from.y, 11, to.x, 21, to.y]);
  const texts = names.map(({ x, y, name }) => [0, 'TEXT', 10, x, 20, y, 1, name]);
  return [0, 'SECTION', 2, 'ENTITIES', lines.flat(), texts.flat(), 0, 'ENDSEC', 0, 'EOF'].flat().join('\n');
}

function geojsonOf({ walls, names }: Plan): string {
  const globe = new Globe({ anchor: { x: 10, y: 0 }, at: { x: 0, y: 0 }, metersPerCell: 1, turn: 0 }, 'up');
  const positionOf = (point: Point): number[] => Object.values(globe.fromPlane(point));
  const featureOf = (type: string, coordinates: unknown, properties = {}) => ({
    type: 'Feature',
    properties,
    geometry: { type, coordinates },
  });
  const features = [
    // The world starts at the file's south-west corner, and this keeps the walls off the borders of cells.
    featureOf('LineString', [positionOf({ x: 0, y: 0 }), positionOf({ x: 0.25, y: 0.25 })]),
    ...walls.map((wall) => featureOf('LineString', wall.map(positionOf))),
    ...names.map(({ name, ...at }) => featureOf('Point', positionOf(at), { name })),
  ];
  return JSON.stringify({ type: 'FeatureCollection', features });
}
