import { signedArea } from '../grid/point.js';
import { type Corner, Outliner } from '../search/contours.js';
import type { Traveller } from './traveller.js';

/** A closed GeoJSON ring. */
type Ring = number[][];

/** Along the borders of some cells, in the traveller's units. */
export function outlineOf(traveller: Traveller, cells: number[]): { type: 'MultiPolygon'; coordinates: Ring[][] } {
  const pieces = new Map<number, Ring[]>();
  const rings = cells.length > 0 ? new Outliner(traveller.surface.lattice, cells, traveller.meter).rings() : [];
  for (const { piece, corners } of rings) {
    traveller.list(corners.length);
    if (!pieces.has(piece)) pieces.set(piece, []);
    pieces.get(piece)?.push([...corners, corners[0]].map((corner) => coordinatesOf(traveller, corner)));
  }
  return { type: 'MultiPolygon', coordinates: Array.from(pieces.values(), asPolygon) };
}

/** The mean of the centres around a corner. In cell units on hexes, that keeps each (x, y) inside its own cell. */
function coordinatesOf({ ruler, units }: Traveller, corner: Corner): number[] {
  const { lattice } = ruler;
  const centers = corner
    .map((cell) => ({ x: lattice.xOf(cell), y: lattice.yOf(cell) }))
    .map((at) => (units !== 'cells' ? lattice.centerOf(at.x, at.y) : at));
  const mean = (axis: 'x' | 'y'): number => centers.reduce((sum, center) => sum + center[axis], 0) / centers.length;
  const { x, y } = ruler.fromPlane({ x: mean('x'), y: mean('y') });
  return [x, y];
}

/** GeoJSON wants the outer ring first and counterclockwise, and the holes clockwise. */
function asPolygon(rings: readonly Ring[]): Ring[] {
  return rings
    .map((ring) => ({ ring, area: signedArea(ring.map(([x, y]) => ({ x, y }))) }))
    .sort((one, other) => Math.abs(other.area) - Math.abs(one.area))
    .map(({ ring, area }, index) => (area > 0 === (index === 0) ? ring : ring.reverse()));
}
