import type { Snapped, Status } from '../contract/questions/answer-fields.js';
import type { Point } from '../grid/point.js';
import { obstacleAt } from './obstacle.js';
import { snappedEnds } from './point-reports.js';
import type { Position } from './position.js';
import type { Traveller } from './traveller.js';

export type Failure = Exclude<Status, 'found' | 'partial'>;

type Blocked = Pick<Position, 'cell'>;

const FOUND = { status: 'found' } as const;

const MESSAGES: Readonly<Record<Failure, (traveller: Traveller, position: Blocked) => string>> = {
  start_outside: (traveller) => `The start is ${outside(traveller)}. ${snapAdvice(traveller)}.`,
  goal_outside: (traveller) => `The goal is ${outside(traveller)}. ${snapAdvice(traveller)}, or use \`partial\`.`,
  start_blocked: (traveller, { cell }) =>
    `The start is blocked by ${obstacleAt(traveller, cell)}. ${snapAdvice(traveller)}.`,
  goal_blocked: (traveller, { cell }) =>
    `The goal is blocked by ${obstacleAt(traveller, cell)}. ${snapAdvice(traveller)}, or use \`within\` or \`partial\`.`,
  unreachable: () =>
    "No route leads there for this traveller. The map's `/image?view=regions` shows which areas are joined.",
  over_budget: () => 'No route costs `maxCost` or less.',
  limit_reached: () => 'The search used up `maxExpanded` before it was done, so a route may exist.',
};

/** `position` is the point that a failure of the start or the goal is about. */
export function messageFor(failure: Failure, traveller: Traveller, position: Blocked): string {
  return MESSAGES[failure](traveller, position);
}

/** How a question that sets off from one point turned out. `failure` counts where nothing is wrong with that point. */
export function outcomeFrom(
  traveller: Traveller,
  from: Position,
  failure?: Failure,
): { status: Status; message?: string; snapped?: Snapped } {
  const status = startFailure(from) ?? failure;
  return { ...(status ? { status, message: messageFor(status, traveller, from) } : FOUND), ...snappedEnds(from) };
}

export function startFailure({ fault }: Position): Failure | undefined {
  return fault && `start_${fault}`;
}

function snapAdvice({ snap }: Traveller): string {
  return snap
    ? 'No usable cell is within `snap` of it. Check the point, or raise `snap`'
    : 'Set `snap` to the distance that it may be moved to a usable cell';
}

function outside(traveller: Traveller): string {
  return `outside the map, which ${extentOf(traveller)} with \`"units":"${traveller.units}"\``;
}

function extentOf({ ruler, map }: Traveller): string {
  const { width, height, isHex } = ruler.lattice;
  if (ruler.units === 'cells') return span({ x: 0, y: 0 }, { x: width - 1, y: height - 1 });
  const last = ruler.lattice.centerOf(width - 1, height - 1);
  const corners = [-0.5, last.y + 0.5].flatMap((y) => [-0.5, last.x + 0.5].map((x) => ruler.fromPlane({ x, y })));
  // Hexes have a ragged edge, and a turned map does not fill the box around it.
  if (!isHex && ruler.units === 'world' && map.frame.yaw === 0) return span(corners[0], corners[3]);
  return `has its corners near ${corners.map(({ x, y }) => `(${brief(x)}, ${brief(y)})`).join(', ')}`;
}

function span(least: Point, greatest: Point): string {
  return `spans x from ${least.x} to ${greatest.x} and y from ${least.y} to ${greatest.y}`;
}

/** Enough digits to tell metres apart in a national grid. */
function brief(coordinate: number): number {
  return Number(coordinate.toPrecision(8));
}
