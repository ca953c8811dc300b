import type { Place } from '../../grid/features.js';
import { Footprint } from '../../grid/footprint.js';
import { rulersOf } from '../../grid/frame.js';
import { NO_CELL } from '../../grid/lattice.js';
import { distanceBetween, type Point } from '../../grid/point.js';
import { cellCount, valueAt } from '../../grid/spans.js';
import { cellTouching } from '../../lines/trace.js';
import { featuresNear } from '../feature-index.js';
import { visibilityFor } from '../sight.js';
import type { Traveller } from '../traveller.js';
import type { Landmark } from './wording.js';

/** A place is close within this many widths of the passage, or else within this many cells. */
const CLOSE = { widths: 1.25, cells: 4 };
/** In cells. It bounds the work for a turn in the open. */
const FARTHEST = 200;

/** The nearest place that is close and in sight of a point of the plane; failing that, the smallest that it lies in. */
export function landmarkAt(
  traveller: Traveller,
  point: Point,
  width: number,
  passedOver: readonly (string | undefined)[],
): Landmark | undefined {
  const { map, ruler, meter } = traveller;
  const reach = Math.min(Math.max(CLOSE.widths * width, CLOSE.cells), FARTHEST);
  const places = featuresNear(traveller, 'places', point, reach).filter(({ name }) => !passedOver.includes(name));
  if (places.length === 0) return undefined;
  // A line at any angle bends on the corner of a wall, and is seen from beside it.
  const own = traveller.isAnyAngle ? cellTouching(traveller.surface, point) : ruler.cellOf(ruler.pointAt(point));
  const seen = new Set(visibilityFor(traveller).from(own, reach));
  meter.spend(seen.size);

  let best: (Landmark & { rank: number }) | undefined;
  for (const place of places) {
    const cells = place.shape && Footprint.of(place.shape, rulersOf(map)[place.units]).cells(meter);
    const isAround = cells !== undefined && valueAt(cells, own) !== undefined;
    const distances = cellsSeenOf(traveller, place, point, seen, reach).map((cell) =>
      distanceBetween(point, ruler.lattice.centerOfCell(cell)),
    );
    const rank = isAround ? 2 * FARTHEST + cellCount(cells) : Math.min(...distances);
    if (rank < (best?.rank ?? Infinity)) best = { place, isAround, rank };
  }
  return best;
}

/** The cell of its point and the nearest of its shape, as far as they are seen. */
function cellsSeenOf(
  traveller: Traveller,
  { at, shape, units }: Place,
  point: Point,
  seen: ReadonlySet<number>,
  reach: number,
): number[] {
  const { map, meter } = traveller;
  const ruler = rulersOf(map)[units];
  const cells = at ? [ruler.cellOf(at)] : [];
  if (shape) {
    const footprint = Footprint.of(shape, ruler);
    const walls = traveller.walls();
    const isOpen = (cell: number): boolean => walls.isUsable(cell);
    // A room's shape often takes in its walls, which are seen from outside. A pillar is nothing else.
    const isSolid = footprint.nearestCell(point, isOpen, meter) === NO_CELL;
    cells.push(footprint.nearestCell(point, (cell) => seen.has(cell) && (isSolid || isOpen(cell)), meter, reach));
  }
  return cells.filter((cell) => seen.has(cell));
}
