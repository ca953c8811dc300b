import { distanceBetween, type Point, pointBetween } from '../../grid/point.js';
import { girthOf } from './floor.js';
import { farthest } from './taut-line.js';
import { type Errand, Trip } from './trip.js';

/** The distance between two looks to the side, in radii. */
const STRIDE = 3;
/** The room to each side is measured in this many steps. */
const STEPS = 64;
/** Less room to spare than this share may be too little for the other's roadmap. */
const SPARE = 1.2;

/**
 * The same trip, but along one wall (`side` is 1 or -1) wherever another disc of this radius could pass only then. On its
 * shortest line, the first to be planned would take the middle of an aisle that has room for two.
 */
export function keepingAside(trip: Trip, radius: number, side: number): Trip {
  const { robot, start, errand, legs, meter } = trip;
  const needed = 2 * radius;
  const aside = (point: Point, from: Point, to: Point): Point[] => {
    const scale = (side * SPARE * needed) / STEPS / distanceBetween(from, to);
    const moved = (steps: number): Point => ({
      x: point.x - steps * scale * (to.y - from.y),
      y: point.y + steps * scale * (to.x - from.x),
    });
    const roomTo = (way: number): number =>
      farthest(0, STEPS, (steps) => robot.navigator.floor.isClear(point, moved(way * steps), meter));
    const [near, far] = [roomTo(1), roomTo(-1)];
    return Math.max(near, far) < STEPS && near + far >= STEPS / SPARE ? [moved(Math.max(near - 1, 0))] : [];
  };
  const pointsBeside = (from: Point, to: Point): Point[] => {
    const count = Math.floor(distanceBetween(from, to) / (STRIDE * girthOf(robot)));
    return Array.from({ length: count }, (_, at) => aside(pointBetween(from, to, (at + 0.5) / count), from, to)).flat();
  };
  const stops = legs.flatMap(({ way }, leg): Errand['stops'] => {
    const points = way?.line.slice(1).flatMap((to, at) => pointsBeside(way.line[at], to)) ?? [];
    return [...points.map((point) => ({ point, dwell: 0 })), ...errand.stops.slice(leg, leg + 1)];
  });
  return stops.length === errand.stops.length ? trip : new Trip(robot, start, { ...errand, stops }, meter);
}
