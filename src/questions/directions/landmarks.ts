import type { Place } from '../../grid/features.js';
import { Footprint } from '../../grid/footprint.js';
import { rulersOf } from '../../grid/frame.js';
import { NO_CELL } from '../../grid/lattice.js';
import { distanceBetween, type Point, pointBetween } from '../../grid/point.js';
import { cellCount, NO_SPANS, valueAt } from '../../grid/spans.js';
import { cellTouching } from '../../lines/trace.js';
import type { Surface } from '../../movement/surface.js';
import type { Visibility } from '../../search/visibility.js';
import { featuresNear } from '../feature-index.js';
import { lengthOf } from '../routes/line.js';
import { visibilityFor } from '../sight.js';
import type { Traveller } from '../traveller.js';

/** A place is close to a turn within this many times the turn's extent, and between these numbers of cells. */
const CLOSE = { extents: 1.25, least: 4, most: 200 };

/** How a turn lies to a place, the most telling first: it leads into its shape, is beside it, or lies in it. */
const RELATIONS = ['into', 'at', 'in'] as const;

export interface Landmark {
  readonly place: Place;
  readonly relation: (typeof RELATIONS)[number];
  /** The walker was by it at the last turn too, or started there, so its name does not help to find this one. */
  readonly isStale: boolean;
}

/** Picks the places that help to find the turns of a route. */
export class Landmarks {
  private visibility: Visibility | undefined;

  /** `last` is the place that was named last, or else the start. */
  constructor(
    private readonly traveller: Traveller,
    private readonly walls: Surface,
    private last: Place | undefined,
  ) {}

  /** For the turn from one leg to the next. The turns of a route are asked about in order. */
  between(before: readonly Point[], after: readonly Point[], extent: number): Landmark | undefined {
    const reach = Math.min(Math.max(CLOSE.extents * extent, CLOSE.least), CLOSE.most);
    const places = featuresNear(this.traveller, 'places', after[0], reach);
    const best = places.length > 0 ? this.bestOf(places, before, after, reach) : undefined;
    this.last = best?.place;
    return best;
  }

  /** Of those in sight, by their relation; then the nearest that the turn is beside, or else the smallest. */
  private bestOf(
    places: readonly Place[],
    before: readonly Point[],
    after: readonly Point[],
    reach: number,
  ): Landmark | undefined {
    const { traveller } = this;
    const [behind, own, ahead] = [
      pointAlong(before.toReversed(), reach),
      after[0],
      pointAlong(after, Math.min(reach, lengthOf(after) / 2)),
    ].map((point) => this.cellAt(point));
    this.visibility ??= visibilityFor(traveller);
    const seen = new Set(this.visibility.from(own, reach));
    traveller.meter.spend(seen.size);

    const ranked = places.flatMap((place) => {
      const distance = this.distanceInSight(place, after[0], seen, reach);
      if (distance === Infinity) return [];
      const cells = this.footprintOf(place)?.cells(traveller.meter) ?? NO_SPANS;
      const holds = (cell: number): boolean => valueAt(cells, cell) !== undefined;
      const relation: Landmark['relation'] = holds(ahead) && !holds(behind) ? 'into' : holds(own) ? 'in' : 'at';
      const isStale = place === this.last && relation !== 'into';
      return { place, relation, isStale, rank: relation === 'at' ? distance : cellCount(cells) };
    });
    return ranked.sort(
      (one, other) =>
        Number(one.isStale) - Number(other.isStale) ||
        RELATIONS.indexOf(one.relation) - RELATIONS.indexOf(other.relation) ||
        one.rank - other.rank,
    )[0];
  }

  /** To its point or to the nearest cell of its shape, whichever is seen. */
  private distanceInSight(place: Place, point: Point, seen: ReadonlySet<number>, reach: number): number {
    const { walls } = this;
    const { map, meter } = this.traveller;
    const cells = place.at ? [rulersOf(map)[place.units].cellOf(place.at)] : [];
    const footprint = this.footprintOf(place);
    if (footprint) {
      // A room's shape often takes in its walls, which are seen from outside. A pillar is nothing but wall.
      const isSolid = footprint.nearestCell(point, (cell) => walls.isUsable(cell), meter) === NO_CELL;
      cells.push(
        footprint.nearestCell(point, (cell) => seen.has(cell) && (isSolid || walls.isUsable(cell)), meter, reach),
      );
    }
    return Math.min(
      ...cells.filter((cell) => seen.has(cell)).map((cell) => distanceBetween(point, walls.lattice.centerOfCell(cell))),
    );
  }

  private footprintOf({ shape, units }: Place): Footprint | undefined {
    return shape && Footprint.of(shape, rulersOf(this.traveller.map)[units]);
  }

  /** A line at any angle bends on the corner of a wall, and is seen from beside it. */
  private cellAt(point: Point): number {
    const { lattice } = this.walls;
    if (!lattice.isHex) return cellTouching(this.walls, point);
    const { x, y } = lattice.locate(point);
    return lattice.cellAt(x, y);
  }
}

/** So far from the start of a line, or else its end. */
function pointAlong(line: readonly Point[], distance: number): Point {
  let left = distance;
  for (let at = 1; at < line.length; at++) {
    const [from, to] = [line[at - 1], line[at]];
    const share = left / distanceBetween(from, to);
    if (share < 1) return pointBetween(from, to, share);
    left -= distanceBetween(from, to);
  }
  return line[line.length - 1];
}
