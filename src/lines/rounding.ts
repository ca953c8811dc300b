import type { Meter } from '../base/meter.js';
import { NO_CELL } from '../grid/lattice.js';
import { type Point, TOUCH } from '../grid/point.js';
import type { WallBits } from './wall-bits.js';

/** A polygon of this many sides to the quarter circle is 0.6% longer than the arc inside it. */
const SIDES = 6;
const TURN = Math.PI / 2 / SIDES;

/** A point round which a line may bend, and the unit vectors along the obstacle's two edges that end there. */
export interface Vertex extends Point {
  readonly edges: readonly [Point, Point];
}

/** From a corner into its one blocked square, as 1 or -1 along each axis; `undefined` where there is no outer corner. */
export function wallwardOf(walls: WallBits, corner: number): Point | undefined {
  const above = corner - walls.lattice.stride;
  const [right, left, aboveRight, aboveLeft] = [
    walls.at(corner),
    walls.at(corner - 1),
    walls.at(above),
    walls.at(above - 1),
  ];
  if (right + left + aboveRight + aboveLeft !== 1) return undefined;
  return { x: right + aboveRight > 0 ? 1 : -1, y: right + left > 0 ? 1 : -1 };
}

/** Where a line bends round an outer corner: at the corner, or with a radius at those points round it where a disc fits. */
export function verticesAt(walls: WallBits, corner: number, radius: number, meter: Meter): Vertex[] {
  const { lattice } = walls;
  const wallward = wallwardOf(walls, corner) as Point;
  const [x, y] = [lattice.xOf(corner) - 0.5, lattice.yOf(corner) - 0.5];
  if (radius === 0)
    return [
      {
        x,
        y,
        edges: [
          { x: wallward.x, y: 0 },
          { x: 0, y: wallward.y },
        ],
      },
    ];

  if (2 * (radius - TOUCH) > Math.min(lattice.width, lattice.height)) return [];
  meter.spend(radius + radius ** 2 / 32);

  const outward = (along: number, aside: number): Point => ({ x: -wallward.x * along, y: -wallward.y * aside });
  const normals = normalsAt(walls, corner, radius, outward);
  return normals.slice(1).flatMap((after, at): Vertex[] => {
    const before = normals[at];
    const reach = radius / (1 + before.x * after.x + before.y * after.y);
    const offset = outward(reach * (before.x + after.x), reach * (before.y + after.y));
    const point = { x: x + offset.x, y: y + offset.y };
    if (walls.near(point, point, radius - TOUCH, meter) !== NO_CELL) return [];
    return [{ ...point, edges: [outward(-after.y, after.x), outward(before.y, -before.x)] }];
  });
}

/** Those of the polygon's sides, in turn. One faces each wall that leaves a disc too little room to pass a vertex. */
function normalsAt(
  walls: WallBits,
  corner: number,
  radius: number,
  outward: (along: number, aside: number) => Point,
): Point[] {
  const { lattice } = walls;
  const angles = Array.from({ length: SIDES - 1 }, (_, side) => (side + 1) * TURN);
  const [narrowest, widest] = [2 * (radius - TOUCH), (2 * radius) / Math.cos(TURN / 2)];
  for (let along = 1; along < widest; along++) {
    const least = Math.max(Math.ceil(Math.sqrt(Math.max(narrowest ** 2 - along ** 2, 0))), 1);
    for (let aside = least; Math.hypot(along, aside) < widest; aside++) {
      const { x, y } = outward(along + 0.5, aside + 0.5);
      const [column, row] = [lattice.xOf(corner) - 0.5 + x, lattice.yOf(corner) - 0.5 + y];
      if (lattice.contains(column, row) && walls.at(lattice.cellAt(column, row))) angles.push(Math.atan2(aside, along));
    }
  }
  const distinct = angles
    .sort((one, other) => one - other)
    .filter((angle, at) => at === 0 || angle - angles[at - 1] > TOUCH);
  return [{ x: 1, y: 0 }, ...distinct.map((angle) => ({ x: Math.cos(angle), y: Math.sin(angle) })), { x: 0, y: 1 }];
}
