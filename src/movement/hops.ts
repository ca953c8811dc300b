import type { Link } from '../grid/features.js';
import { type Frame, Ruler } from '../grid/frame.js';
import { type Lattice, NO_CELL } from '../grid/lattice.js';

/** One way over a link, between cells and at a cost in cell units. */
export interface Hop {
  readonly name: string;
  readonly from: number;
  readonly to: number;
  readonly cost: number;
}

export function hopsOf(links: readonly Link[], lattice: Lattice, frame: Frame): Hop[] {
  const rulers = { cells: new Ruler(lattice, frame, 'cells'), world: new Ruler(lattice, frame, 'world') };
  return links.flatMap((link) => {
    const ruler = rulers[link.units];
    const hop = {
      name: link.name,
      from: ruler.cellOf(link.from),
      to: ruler.cellOf(link.to),
      cost: link.cost / ruler.scale,
    };
    if (hop.from === NO_CELL || hop.to === NO_CELL || hop.from === hop.to) return [];
    return link.oneWay ? [hop] : [hop, { ...hop, from: hop.to, to: hop.from }];
  });
}

export function hopsBy(end: 'from' | 'to', hops: readonly Hop[]): Map<number, Hop[]> {
  const byCell = new Map<number, Hop[]>();
  for (const hop of hops) {
    const others = byCell.get(hop[end]);
    if (others) others.push(hop);
    else byCell.set(hop[end], [hop]);
  }
  return byCell;
}
