import type { Direction } from '../../contract/questions/directions.js';
import type { Units } from '../../grid/frame.js';
import { distanceBetween, type Point, TOUCH } from '../../grid/point.js';
import { type Line, lengthOf } from '../line.js';
import { onPlane, type Position } from '../position.js';
import type { Traveller } from '../traveller.js';
import { landmarkAt } from './landmarks.js';
import { DEGREE, type Turn, turnsOf } from './turns.js';
import { arrivalText, rideText, startText, type Turning, turnText } from './wording.js';

/** What a route was asked to join. */
export interface Itinerary {
  readonly from: Position;
  /** As they are passed. */
  readonly via: readonly Position[];
  readonly to: Position;
  readonly isPartial: boolean;
}

/** A part of a route over several maps: a walk with its own directions, or a ride between two walks. */
export type Part =
  | { readonly directions: readonly Direction[] }
  | { readonly connector: string; readonly label?: string; readonly to?: string };

export function directionsFor(traveller: Traveller, { points, linksUsed }: Line, itinerary: Itinerary): Direction[] {
  const { units, ruler } = traveller;
  const { from, via, to, isPartial } = itinerary;
  const stops = indexesOfStops(traveller, points, via);
  const directions: Direction[] = [];
  traveller.meter.spend(points.length);
  // A link ends one walk, and starts the next.
  for (let walk = 0, stop = 0; walk <= linksUsed.length; walk++) {
    const ride = walk > 0 ? linksUsed[walk - 1] : undefined;
    const [first, last] = [ride ? ride.pathIndex + 1 : 0, linksUsed.at(walk)?.pathIndex ?? points.length - 1];
    const passed = new Set([first]);
    while (stops[stop] <= last) passed.add(stops[stop++]);
    const turns = turnsOf(traveller, points, [...passed.add(last)]);
    const walked = (start: number, turn: number): number =>
      lengthOf(points.slice(start, (turns.at(turn)?.at ?? last) + 1)) * ruler.scale;

    const distance = walked(first, 0);
    directions.push(
      ride
        ? {
            action: 'ride',
            distance,
            pathIndex: ride.pathIndex,
            link: ride.name,
            text: rideText(ride.name, undefined, distance, units),
          }
        : { action: 'start', distance, pathIndex: 0, text: startText(distance, units) },
    );
    for (const [index, turn] of turns.entries()) {
      const [action, distance] = [actionOf(traveller, turn), walked(turn.at, index + 1)];
      const near = landmarkAt(traveller, points[turn.at], turn.width, [from.place?.name, directions.at(-1)?.near]);
      const text = turnText(action, near, distance, units);
      directions.push({ action, distance, pathIndex: turn.at, ...(near && { near: near.place.name }), text });
    }
  }
  directions.push({
    action: 'arrive',
    distance: 0,
    pathIndex: points.length - 1,
    text: arrivalText(to.place, isPartial),
  });
  traveller.list(directions.length);
  return directions;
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
