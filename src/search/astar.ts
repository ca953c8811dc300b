import type { Meter } from '../base/meter.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Surface } from '../movement/surface.js';
import { Estimate } from './estimate.js';
import { NO_NODE } from './nodes.js';
import { Search } from './search.js';

export function astar(surface: Surface, from: number, to: number, meter: Meter): CellRoute | undefined {
  const { lattice } = surface;
  const estimate = new Estimate(surface, [{ x: lattice.xOf(to), y: lattice.yOf(to) }], 0, meter);
  const search = new Search(surface, meter, { estimate });
  search.start(from);
  for (let node = search.next(); node !== NO_NODE; node = search.next()) {
    if (search.cellOf(node) === to) return search.routeTo(node);
  }
  return undefined;
}
