import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { LiveMap } from '../grid/live-map.js';
import { exceeds } from '../search/budget.js';
import { type Corner, Outliner } from '../search/contours.js';
import { NO_NODE } from '../search/open-list.js';
import { Search } from '../search/search.js';
import { outcomeFrom } from './outcome.js';
import { type Position, positionOf } from './position.js';
import { type AskContext, Traveller } from './traveller.js';

type Answer = QuestionAnswers['reach'];

/** A closed GeoJSON ring. */
type Ring = number[][];

export function reach(map: LiveMap, request: QuestionRequests['reach'], context: AskContext): Answer {
  const traveller = new Traveller(map, request, context);
  traveller.ensureMovesByCells('`reach`');
  const from = positionOf(traveller, request.from, 'from');
  const maxCost = request.maxCost / traveller.ruler.scale;
  return {
    ...outcomeFrom(traveller, from),
    ...(request.as === 'outline' ? asOutline(traveller, from, maxCost) : asCells(traveller, from, maxCost)),
    units: traveller.units,
    revision: map.revision,
  };
}

/** Visits the cells in reach, cheapest first. */
export function spread(
  traveller: Traveller,
  from: Position,
  maxCost: number,
  visit: (cell: number, cost: number) => void,
): void {
  if (from.fault !== undefined) return;
  const search = new Search(traveller.surface, traveller.meter);
  search.start(from.cell);
  for (let node = search.next(); node !== NO_NODE && !exceeds(search.costOf(node), maxCost); node = search.next()) {
    visit(search.cellOf(node), search.costOf(node));
  }
}

function asCells(traveller: Traveller, from: Position, maxCost: number): Pick<Answer, 'count' | 'cells'> {
  const { ruler } = traveller;
  const cells: NonNullable<Answer['cells']> = [];
  spread(traveller, from, maxCost, (cell, cost) => {
    traveller.list(1);
    const { x, y } = ruler.pointOf(cell);
    cells.push({ x, y, cost: cost * ruler.scale });
  });
  return { count: cells.length, cells };
}

function asOutline(traveller: Traveller, from: Position, maxCost: number): Pick<Answer, 'count' | 'outline'> {
  const cells: number[] = [];
  spread(traveller, from, maxCost, (cell) => cells.push(cell));
  const pieces = new Map<number, Ring[]>();
  const rings = cells.length > 0 ? new Outliner(traveller.surface.lattice, cells, traveller.meter).rings() : [];
  for (const { piece, corners } of rings) {
    traveller.list(corners.length);
    if (!pieces.has(piece)) pieces.set(piece, []);
    pieces.get(piece)?.push([...corners, corners[0]].map((corner) => coordinatesOf(traveller, corner)));
  }
  return {
    count: cells.length,
    outline: { type: 'MultiPolygon', coordinates: Array.from(pieces.values(), asPolygon) },
  };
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
    .map((ring) => ({ ring, area: signedArea(ring) }))
    .sort((one, other) => Math.abs(other.area) - Math.abs(one.area))
    .map(({ ring, area }, index) => (area > 0 === (index === 0) ? ring : ring.reverse()));
}

function signedArea(ring: Ring): number {
  const [[left, top]] = ring;
  const cross = ([x, y]: number[], [nextX, nextY]: number[]): number =>
    (x - left) * (nextY - top) - (nextX - left) * (y - top);
  return ring.slice(1).reduce((sum, position, index) => sum + cross(ring[index], position), 0) / 2;
}
