import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import { NO_CELL } from '../grid/lattice.js';
import type { LiveMap } from '../grid/live-map.js';
import type { Point } from '../grid/point.js';
import { isLegalRun } from '../search/waypoints.js';
import { obstacleAt } from './obstacle.js';
import { bounded, onPlane, type Place, placeAll, snappedAmong } from './place.js';
import { type AskContext, Traveller } from './traveller.js';

export function check(map: LiveMap, request: QuestionRequests['check'], context: AskContext): QuestionAnswers['check'] {
  const traveller = new Traveller(map, request, context);
  const points = placeAll(traveller, request.points, 'points');
  const rest = { ...snappedAmong({ points }), units: traveller.units, revision: map.revision };
  // One point alone is a segment to itself.
  for (let segment = 0; segment < Math.max(points.length - 1, 1); segment++) {
    const obstacle = obstacleBetween(traveller, points[segment], points[segment + 1] ?? points[segment]);
    if (obstacle !== undefined) return { clear: false, segment, ...obstacle, ...rest };
  }
  return { clear: true, ...rest };
}

/** The centre of the cell that stops a segment, if any does, and what is there. */
function obstacleBetween(
  traveller: Traveller,
  from: Place,
  to: Place,
): { blockedAt: Point; blockedBy: string } | undefined {
  const { ruler } = traveller;
  if (from.fault !== undefined) {
    const { x, y } = ruler.locate(bounded(from.point));
    const blockedAt = ruler.units === 'cells' ? { x, y } : ruler.fromPlane(ruler.lattice.centerOf(x, y));
    return { blockedAt, blockedBy: obstacleAt(traveller, from.cell) };
  }
  const start = onPlane(ruler, from.point);
  const end = onPlane(ruler, to.point);
  if (to.fault === undefined && isTravelled(traveller, from.cell, to.cell, [start, end])) return undefined;
  const { blockedAt } = traveller.lineRule().follow(start, end);
  return blockedAt === NO_CELL
    ? undefined
    : { blockedAt: ruler.pointOf(blockedAt), blockedBy: obstacleAt(traveller, blockedAt) };
}

/** Whether a segment is inside one cell, a link, or a run of legal moves from centre to centre. */
function isTravelled({ surface, meter }: Traveller, from: number, to: number, ends: readonly Point[]): boolean {
  const { lattice } = surface;
  const hops = surface.hopsFrom(from);
  meter.spend(2 + hops.length / 8);
  if (from === to || hops.some((hop) => hop.to === to)) return true;
  const areCenters = [from, to].every((cell, end) => {
    const { x, y } = lattice.centerOfCell(cell);
    return x === ends[end].x && y === ends[end].y;
  });
  return areCenters && isLegalRun(surface, from, to, meter);
}
