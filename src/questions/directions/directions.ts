import type { Direction } from '../../contract/questions/directions.js';
import type { LinkUse } from '../../contract/questions/routes.js';
import type { Units } from '../../grid/frame.js';
import { DEGREE, distanceBetween, type Point, TOUCH } from '../../grid/point.js';
import { onPlane, type Position } from '../position.js';
import { type Line, lengthOf } from '../routes/line.js';
import type { Traveller } from '../traveller.js';
import { Landmarks } from './landmarks.js';
import { type Turn, TurnFinder } from './turns.js';
import { arrivalText, type Manoeuvre, rideText, startText, turnText } from './wording.js';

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
  | { readonly connector: string; readonly title: string; readonly to: string };

interface Walk {
  /** The link that leads to it. */
  readonly ride: LinkUse | undefined;
  /** The index of its first point in the whole line. */
  readonly first: number;
  readonly points: readonly Point[];
  /** The indexes in `points` of its ends, and of the `via` points between them. */
  readonly stops: readonly number[];
}

export function directionsFor(traveller: Traveller, line: Line, itinerary: Itinerary): Direction[] {
  const { units, ruler, meter } = traveller;
  const { from, via, to, isPartial, paysForTurns } = itinerary;
  const walls = traveller.walls();
  const finder = new TurnFinder(traveller, walls, paysForTurns || traveller.ground.rules.lines !== undefined);
  const landmarks = new Landmarks(traveller, walls, from.place);
  const directions: Direction[] = [];
  meter.spend(line.points.length);
  for (const { ride, first, points, stops } of walksOf(line, indexesOfStops(traveller, line.points, via))) {
    const turns = finder.turnsOf(points, stops);
    const cuts = [0, ...turns.map(({ at }) => at), points.length - 1];
    const legs = cuts.slice(1).map((end, leg) => points.slice(cuts[leg], end + 1));
    directions.push(settingOff(ride, lengthOf(legs[0]) * ruler.scale, units));
    for (const [leg, turn] of turns.entries()) {
      const [manoeuvre, distance] = [manoeuvreOf(traveller, turn), lengthOf(legs[leg + 1]) * ruler.scale];
      const near = landmarks.between(legs[leg], legs[leg + 1], turn.extent);
      const text = turnText(manoeuvre, near, distance, units);
      const { action } = manoeuvre;
      directions.push({ action, distance, pathIndex: first + turn.at, ...(near && { near: near.place.name }), text });
    }
  }
  const text = arrivalText(to.place, isPartial);
  directions.push({ action: 'arrive', distance: 0, pathIndex: line.points.length - 1, text });
  traveller.list(directions.length);
  return directions;
}

function settingOff(ride: LinkUse | undefined, distance: number, units: Units): Direction {
  if (ride === undefined) return { action: 'start', distance, pathIndex: 0, text: startText(distance, units) };
  const { name: link, pathIndex } = ride;
  return { action: 'ride', distance, pathIndex, link, text: rideText(link, undefined, distance, units) };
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
    const { connector, title, to } = own;
    const [{ distance }] = (parts[part + 1] as Extract<Part, { directions: unknown }>).directions;
    return [{ action: 'ride', distance, pathIndex: 0, part, connector, text: rideText(title, to, distance, units) }];
  });
}

function manoeuvreOf({ map }: Traveller, { angle, isStop }: Turn): Manoeuvre {
  const degrees = Math.abs(angle) / DEGREE;
  const side = angle > 0 === (map.frame.yAxis === 'down') ? 'right' : 'left';
  if (degrees > 135 + TOUCH) return { action: 'turn_around', side: isStop ? undefined : side };
  return { action: degrees < 45 - TOUCH ? `slight_${side}` : side, side };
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
