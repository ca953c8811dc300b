import type { Meter } from '../base/meter.js';
import { NO_CELL } from '../grid/lattice.js';
import { TOUCH } from '../grid/point.js';
import { VOID } from '../grid/terrain.js';
import type { Surface } from '../movement/surface.js';
import { Disc } from './disc.js';
import { Ray } from './ray.js';

/**
 * Two cells are in sight when the line between their centres enters no opaque cell, and passes between no two that touch
 * by their corners. The two themselves count as clear, so sight is mutual and a wall can be seen.
 */
export class Visibility {
  /** What is not usable on the surface is opaque. */
  constructor(
    private readonly surface: Surface,
    private readonly meter: Meter,
  ) {}

  between(one: number, other: number): boolean {
    if (one === NO_CELL || other === NO_CELL) return false;
    const { surface, meter } = this;
    const { lattice } = surface;
    const isUsable = (cell: number): boolean => cell === one || cell === other || surface.isUsable(cell);
    const ray = new Ray(lattice, { isUsable }, isUsable, lattice.centerOfCell(one), lattice.centerOfCell(other));
    meter.spend(4);
    do {
      meter.spend(1 / 2);
      if (ray.isPinched || !isUsable(ray.cell)) return false;
    } while (ray.advance());
    return true;
  }

  /** The cells of the map that one has in sight within a range, itself first. It may stop once there are over `most`. */
  from(cell: number, range: number, most = Infinity): number[] {
    const { isHex, stride } = this.surface.lattice;
    const seen = [cell];
    if (isHex) return this.spreadOverHexes(seen, range, most);
    for (const ahead of [1, -1, stride, -stride]) {
      const aside = Math.abs(ahead) === 1 ? stride : 1;
      // Neighbouring octants share their edges.
      this.castShadows(seen, range, most, ahead, aside, 0);
      this.castShadows(seen, range, most, ahead, -aside, 1);
    }
    return seen;
  }

  /**
   * Follows beams of slopes from 0 to 1 through one octant, and lists the cells from `firstListed` aside. Slopes are
   * ratios of small whole numbers, so equal ones are the same number.
   */
  private castShadows(
    seen: number[],
    range: number,
    most: number,
    ahead: number,
    aside: number,
    firstListed: number,
  ): void {
    const { surface, meter } = this;
    const reach = (range + TOUCH) ** 2;
    const listsDiagonal = Math.abs(ahead) === 1;
    let beams = [0, 1];
    for (let depth = 1; depth * depth <= reach && beams.length > 0 && seen.length <= most; depth++) {
      const widest = Math.min(depth, Math.floor(Math.sqrt(reach - depth * depth)) + 1);
      const row = seen[0] + depth * ahead;
      const onward: number[] = [];
      for (let beam = 0; beam < beams.length; beam += 2) {
        const [least, high] = [beams[beam], beams[beam + 1]];
        const first = Math.max(Math.floor(least * (depth - 0.5) + 0.5 - TOUCH), 0);
        const last = Math.min(Math.floor(high * (depth + 0.5) + 0.5), widest);
        // The beam has left the range for good.
        if (first > last) continue;
        meter.spend(1 + (last - first) / 4);
        let low = least;
        for (let step = first; step <= last; step++) {
          const cell = row + step * aside;
          const isOpen = surface.isUsable(cell);
          const isOnMap = isOpen || surface.codes[cell] !== VOID;
          const isListed =
            step >= firstListed && (listsDiagonal || step < depth) && depth * depth + step * step <= reach;
          if (isOnMap && isListed && step / depth >= least && step / depth <= high && (step < depth || low <= 1))
            seen.push(cell);
          if (isOpen) continue;
          const shadow = (step - 0.5) / (depth + 0.5);
          if (low <= Math.min(shadow, high)) onward.push(low, Math.min(shadow, high));
          low = Math.max(low, (step + 0.5) / (depth - 0.5));
          // The one ray that is left may pass between this square and one that it touches by a corner.
          const isLastRay = low === high && (step + 0.5) / (depth - 0.5) === high;
          if (!isOnMap || (isLastRay && !surface.isUsable(cell + aside - ahead))) low = Infinity;
          if (!isOnMap) break;
        }
        if (low <= high) onward.push(low, high);
      }
      beams = onward;
    }
  }

  /** A line of sight passes only clear hexes that are nearly as close as its end, so those are all that are tried. */
  private spreadOverHexes(seen: number[], range: number, most: number): number[] {
    const { surface } = this;
    const { lattice } = surface;
    const [start] = seen;
    const center = lattice.centerOfCell(start);
    const [inRange, nearly] = [new Disc(lattice, center, range), new Disc(lattice, center, range + 1)];
    const tried = new Set(seen);
    for (const cell of tried) {
      if (seen.length > most) break;
      if (cell !== start && inRange.holds(cell) && this.between(start, cell)) seen.push(cell);
      if (cell !== start && !surface.isUsable(cell)) continue;
      this.meter.spend(6);
      for (const offset of lattice.offsetsAt(cell)) {
        if (surface.codes[cell + offset] !== VOID && nearly.holds(cell + offset)) tried.add(cell + offset);
      }
    }
    return seen;
  }
}
