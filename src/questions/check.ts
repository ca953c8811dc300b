import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import { NO_CELL } from '../grid/lattice.js';
import type { LiveMap } from '../grid/live-map.js';
import { distanceBetween, type Point, TOUCH } from '../grid/point.js';
import { pinchAt } from '../lines/trace.js';
import type { Surface } from '../movement/surface.js';
import { isLegalRun } from '../search/waypoints.js';
import { obstacleAt } from './obstacle.js';
import { snappedAmong } from './point-reports.js';
import { bounded, onPlane, type Position, positionsOf } from './position.js';
import { type AskContext, Traveller } from './traveller.js';

export function check(map: LiveMap, request: QuestionRequests['check'], context: AskContext): QuestionAnswers['check'] {
  const traveller = new Traveller(map, request, context);
  const points = positionsOf(traveller, request.points, 'points');
  const rest = { ...snappedAmong({ points }), units: traveller.units, revision: map.revision };
  let before: Position | undefined;
  // One point alone is a segment to itself.
  for (let segment = 0; segment < Math.max(points.length - 1, 1); segment++) {
    const [from, to = from] = [points[segment], points.at(segment + 1)];
    const obstacle = obstacleBetween(traveller, from, to, before);
    if (distanceBetween(from.point, to.point) > 0) before = from;
    if (obstacle !== undefined) return { clear: false, segment, ...obstacle, ...rest };
  }
  return { clear: true, ...rest };
}

/** The centre of the cell that stops a segment, if any does, and what is there. */
function obstacleBetween(
  traveller: Traveller,
  from: Position,
  to: Position,
  before: Position | undefined,
): { blockedAt: Point; blockedBy: string } | undefined {
  const { ruler } = traveller;
  if (from.fault !== undefined) {
    const { x, y } = ruler.locate(bounded(from.point));
    const blockedAt = ruler.units === 'cells' ? { x, y } : ruler.fromPlane(ruler.lattice.centerOf(x, y));
    return { blockedAt, blockedBy: obstacleAt(traveller, from.cell) };
  }
  const blockedAt = traveller.isAnyAngle
    ? stopOfLine(traveller, from, to, before)
    : stopOfShortcut(traveller, from, to);
  return blockedAt === NO_CELL
    ? undefined
    : { blockedAt: ruler.pointOf(blockedAt), blockedBy: obstacleAt(traveller, blockedAt) };
}

function stopOfShortcut(traveller: Traveller, from: Position, to: Position): number {
  const [start, end] = [from, to].map(({ point }) => onPlane(traveller.ruler, point));
  if (to.fault === undefined && isTravelled(traveller, from.cell, to.cell, [start, end])) return NO_CELL;
  return traveller.lineRule().follow(start, end).blockedAt;
}

/** At any angle. `before` is where the segment before starts. */
function stopOfLine(traveller: Traveller, from: Position, to: Position, before: Position | undefined): number {
  const { ruler, surface, meter } = traveller;
  const { lines } = traveller.ground.rules;
  const [start, end, earlier] = [from, to, before ?? from].map(({ point }) => onPlane(ruler, point));
  const isLink =
    areCenters(surface, [from.cell, to.cell], [start, end]) &&
    surface.hopsFrom(from.cell).some((hop) => hop.to === to.cell);
  meter.spend(2 + surface.hops.from(from.cell).length / 8);
  if (to.fault === undefined && (isLink || (from.cell === to.cell && lines === undefined))) return NO_CELL;
  const tolerance = TOUCH + ruler.noise;
  if (lines?.radius) return traveller.visibilityGraph().bends.walls.near(start, end, lines.radius - tolerance, meter);
  const pinch = pinchAt(surface, earlier, start, end, tolerance);
  return pinch === NO_CELL ? traveller.lineRule().followAny(start, end, tolerance).blockedAt : pinch;
}

/** Whether a segment is inside one cell, a link, or a run of legal moves from centre to centre. */
function isTravelled({ surface, meter }: Traveller, from: number, to: number, ends: readonly Point[]): boolean {
  const hops = surface.hopsFrom(from);
  meter.spend(2 + hops.length / 8);
  if (from === to || hops.some((hop) => hop.to === to)) return true;
  return areCenters(surface, [from, to], ends) && isLegalRun(surface, from, to, meter);
}

function areCenters({ lattice }: Surface, cells: readonly number[], points: readonly Point[]): boolean {
  return cells.every((cell, at) => distanceBetween(lattice.centerOfCell(cell), points[at]) === 0);
}
