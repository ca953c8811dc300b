import { distanceBetween, type Point } from '../../grid/point.js';
import type { Traveller } from '../traveller.js';

/** Where along a leg it is measured. The median is taken, so that one door or side passage does not count. */
const SAMPLES = [1 / 4, 1 / 2, 3 / 4];

/** How wide, in cells, the passage is that a straight leg runs along. It stops counting at `most`. */
export function widthAlong(traveller: Traveller, from: Point, to: Point, most: number): number {
  const walls = traveller.walls();
  const { lattice } = walls;
  const length = distanceBetween(from, to) || 1;
  const aside = { x: (from.y - to.y) / length, y: (to.x - from.x) / length };
  const isOpen = (share: number, offset: number): boolean => {
    const { x, y } = lattice.locate({
      x: from.x + share * (to.x - from.x) + offset * aside.x,
      y: from.y + share * (to.y - from.y) + offset * aside.y,
    });
    return lattice.contains(x, y) && walls.isUsable(lattice.cellAt(x, y));
  };
  const widths = SAMPLES.map((share) => {
    let width = 1;
    for (const side of [-1, 1]) for (let step = 1; width < most && isOpen(share, side * step); step++) width++;
    traveller.meter.spend(width / 2);
    return width;
  });
  return widths.sort((one, other) => one - other)[1];
}
