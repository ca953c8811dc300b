import type { Direction } from '../../contract/questions/directions.js';
import type { LinkUse } from '../../contract/questions/routes.js';
import type { Units } from '../../grid/frame.js';
import { distanceBetween, type Point, TOUCH } from '../../grid/point.js';
import { type Line, lengthOf } from '../line.js';
import { onPlane, type Position } from '../position.js';
import type { Traveller } from '../traveller.js';
import { DEGREE } from './bends.js';
import { Landmarks } from './landmarks.js';
import { type Turn, TurnFinder } from './turns.js';
import { arrivalText, rideText, startText, type Turning, turnText } from './wording.js';

/** What a route was asked to join. */
export interface Itinerary {
  readonly from: Position;
  /** As they are passed. */
  readonly via: readonly Position[];
  readonly to: Position;
  readonly isPartial: boolean;
  readonly paysForTurns: boolean;
}

/** A part of a route over several maps: a walk with its own directions, or a ride between two walks. */
export type Part =
  | { readonly directions: readonly Direction[] }
  | { readonly connector: string; readonly label?: string; readonly to?: string };

interface Walk {
  /** The link that leads to it. */
  readonly ride: LinkUse | undefined;
  /** The index of its first point in the whole line. */
  readonly first: number;
  readonly points: readonly Point[];
  /** The indexes in `points` of its ends, and of the `via` points between them. */
  readonly stops: readonly number[];
}

export function directionsFor(
  traveller: Traveller,
  line: Line,
  { from, via, to, isPartial, paysForTurns }: Itinerary,
): Direction[] {
  const { units, ruler, meter } = traveller;
  const walls = traveller.walls();
  const finder = new TurnFinder(traveller, walls, paysForTurns || traveller.ground.rules.lines !== undefined);
  const landmarks = new Landmarks(traveller, walls);
  const directions: Direction[] = [];
  meter.spend(line.points.length);
  for (const { ride, first, points, stops } of walksOf(line, indexesOfStops(traveller, line.points, via))) {
    const turns = finder.turnsOf(points, stops);
    const ends = [0, ...turns.map(({ at }) => at), points.length - 1];
    const [distance, ...onward] = ends
      .slice(1)
      .map((end, at) => lengthOf(points.slice(ends[at], end + 1)) * ruler.scale);
    if (ride === undefined)
      directions.push({ action: 'start', distance, pathIndex: 0, text: startText(distance, units) });
    else {
      const { name: link, pathIndex } = ride;
      directions.push({ action: 'ride', distance, pathIndex, link, text: rideText(link, undefined, distance, units) });
    }
    for (const [index, turn] of turns.entries()) {
      const action = actionOf(traveller, turn);
      // Where one has just been tells nothing.
      const near = landmarks.of(points, turn, [directions.length === 1 ? from.place?.name : directions.at(-1)?.near]);
      const text = turnText(action, near, onward[index], units);
      directions.push({
        action,
        distance: onward[index],
        pathIndex: first + turn.at,
        ...(near && { near: near.place.name }),
        text,
      });
    }
  }
  directions.push({
    action: 'arrive',
    distance: 0,
    pathIndex: line.points.length - 1,
    text: arrivalText(to.place, isPartial),
  });
  traveller.list(directions.length);
  return directions;
}

/** A link ends one walk, and starts the next. */
function* walksOf({ points, linksUsed }: Line, via: readonly number[]): Generator<Walk> {
  for (let walk = 0, next = 0; walk <= linksUsed.length; walk++) {
    const ride = walk > 0 ? linksUsed[walk - 1] : undefined;
    const [first, last] = [ride ? ride.pathIndex + 1 : 0, linksUsed.at(walk)?.pathIndex ?? points.length - 1];
    const stops = new Set([0]);
    while (via[next] <= last) stops.add(via[next++] - first);
    yield { ride, first, points: points.slice(first, last + 1), stops: [...stops.add(last - first)] };
  }
}

/** One list for parts that alternate, and begin and end with a walk. A ride stands for the arrival and the start round it. */
export function joinDirections(parts: readonly Part[], units: Units): Direction[] {
  return parts.flatMap((own, part): Direction[] => {
    if ('directions' in own) {
      const kept = own.directions.slice(part === 0 ? 0 : 1, part === parts.length - 1 ? undefined : -1);
      return kept.map((direction) => ({ ...direction, part }));
    }
    const { connector, label = connector, to } = own;
    const [{ distance }] = (parts[part + 1] as Extract<Part, { directions: unknown }>).directions;
    return [{ action: 'ride', distance, pathIndex: 0, part, connector, text: rideText(label, to, distance, units) }];
  });
}

function actionOf({ map }: Traveller, { angle }: Turn): Turning {
  const degrees = Math.abs(angle) / DEGREE;
  if (degrees > 135 + TOUCH) return 'turn_around';
  const side = angle > 0 === (map.frame.yAxis === 'down') ? 'right' : 'left';
  return degrees < 45 - TOUCH ? `slight_${side}` : side;
}

/** A line has a point at each of its stops, and a cheapest leg gets there only at its end. */
function indexesOfStops(
  { ruler, isAnyAngle }: Traveller,
  points: readonly Point[],
  via: readonly Position[],
): number[] {
  let at = 0;
  return via.map(({ point, cell }) => {
    const stop = isAnyAngle ? onPlane(ruler, point) : ruler.lattice.centerOfCell(cell);
    while (at + 1 < points.length && distanceBetween(points[at], stop) > TOUCH) at++;
    return at;
  });
}
