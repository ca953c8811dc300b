import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import { cover, type RowVisitor } from '../grid/cover.js';
import type { Zone } from '../grid/features.js';
import { Ruler } from '../grid/frame.js';
import type { GridMap } from '../grid/grid-map.js';
import { Lattice } from '../grid/lattice.js';
import { TOUCH } from '../grid/point.js';
import type { Shape } from '../grid/shape.js';
import { erode, footprintOf } from './erosion.js';
import { hopsOf } from './hops.js';
import { CLOSED, type Overlay, OverlayPainter, shareOverlay } from './overlay.js';
import { keyOf, type Profile } from './profile.js';
import { type Shelf, shelved } from './shelf.js';
import { Surface } from './surface.js';

/**
 * Applies terrain, zones and radius to a map. The radius is kept from the terrain's walls and from each closed zone
 * separately, which gives the same cells as doing both at once and lets a door change without a pass over the map.
 */
export function laySurface(map: GridMap, profile: Profile, shelf: Shelf, meter: Meter): Surface {
  const { moves, corners, radius, costs, zones, links } = profile;
  const lattice = new Lattice(map);
  const codeCosts = Float64Array.from([0, ...costs]);
  meter.spend(zones.length + 4 * links.length);

  const erodedKey = `eroded ${radius} ${costs.map(Math.sign).join('')}`;
  const codes = narrows(radius)
    ? shelved(shelf, erodedKey, () => erode(lattice, map.codes, codeCosts, radius, meter))
    : map.codes;
  const overlay =
    zones.length > 0
      ? shelved(shelf, `overlay ${keyOf(profile)}`, () => shareOverlay(paintZones(map, lattice, profile, meter)))
      : undefined;
  return new Surface({ lattice, moves, corners, codes, codeCosts, overlay, hops: hopsOf(links, lattice, map.frame) });
}

/** The surface with more cells closed, for one request. `radius` is the one that the surface was laid with. */
export function withObstacles(
  surface: Surface,
  shapes: readonly Shape[],
  ruler: Ruler,
  radius: number,
  meter: Meter,
): Surface {
  meter.spend(2 * surface.parts.hops.length);
  const painter = new OverlayPainter(surface.lattice.size, meter, surface.overlay);
  const close = closing(painter, surface.lattice, radius, meter);
  for (const shape of shapes) cover(shape, ruler, meter, close);
  return new Surface({ ...surface.parts, overlay: painter.finish(surface.overlay?.costs ?? new Float64Array(1)) });
}

/** Every centre is half a cell from its neighbours' squares, so a smaller radius fits wherever a point does. */
function narrows(radius: number): boolean {
  return radius > 0.5 + TOUCH;
}

function paintZones(map: GridMap, lattice: Lattice, { zones, radius }: Profile, meter: Meter): Overlay {
  const costs = Float64Array.from(
    new Set([0, ...zones.map(({ blocked, cost }) => (blocked ? 0 : (cost ?? 0)))]),
  ).sort();
  const ranks = new Map(Array.from(costs, (cost, rank) => [cost, rank]));
  const painter = new OverlayPainter(lattice.size, meter);
  const close = closing(painter, lattice, radius, meter);
  for (const zone of zones) {
    const ruler = new Ruler(lattice, map.frame, zone.units);
    const rank = ranks.get(zone.cost ?? 0) ?? 0;
    const bans = bansOf(zone, ruler);
    const mark: RowVisitor = (y, left, right) =>
      painter.paint(lattice.cellAt(left, y), lattice.cellAt(right, y), rank, bans);
    cover(zone.shape, ruler, meter, zone.blocked ? close : mark);
  }
  return painter.finish(costs);
}

/** Closes the cells that it visits, and those that are then too near them for the radius. */
function closing(painter: OverlayPainter, lattice: Lattice, radius: number, meter: Meter): RowVisitor {
  const footprint = footprintOf(radius, lattice);
  const paint = (first: number, last: number): void => {
    meter.spend(1 / 4 + Math.max(last - first, 0) / CELLS_PER_UNIT);
    painter.paint(first, last, CLOSED, 0);
  };
  // Each row of a shape reaches the rows around it, so without this a cell would be closed as often as the radius.
  const lastClosed = new Map<number, { first: number; last: number }>();
  return (y, left, right) => {
    const bottom = Math.min(y + footprint.length, lattice.height);
    for (let row = Math.max(y - footprint.length + 1, 0); row < bottom; row++) {
      const reach = footprint[Math.abs(row - y)];
      const first = lattice.cellAt(Math.max(left - reach, 0), row);
      const last = lattice.cellAt(Math.min(right + reach, lattice.width - 1), row);
      const closed = lastClosed.get(row);
      if (closed === undefined || last < closed.first || closed.last < first) {
        paint(first, last);
        lastClosed.set(row, { first, last });
        continue;
      }
      paint(first, closed.first - 1);
      paint(closed.last + 1, last);
      closed.first = Math.min(closed.first, first);
      closed.last = Math.max(closed.last, last);
    }
  };
}

function bansOf({ direction }: Zone, ruler: Ruler): number {
  if (direction === undefined) return 0;
  const { x, y } = ruler.vectorToPlane(direction);
  const against = -TOUCH * Math.hypot(x, y);
  return ruler.lattice.headings.reduce(
    (bans, heading, bit) => bans | (+(heading.x * x + heading.y * y < against) << bit),
    0,
  );
}
