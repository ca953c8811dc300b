import type { Meter } from '../base/meter.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Surface } from '../movement/surface.js';
import { searchLeg, setOff } from '../search/astar.js';
import type { CellTest } from '../search/disc.js';
import { Heuristic } from '../search/heuristic.js';
import type { JumpGrid } from '../search/jump-grid.js';
import { JumpSearch } from '../search/jump-search.js';
import { Search } from '../search/search.js';
import type { Tally } from '../search/tally.js';
import type { Planner } from './planner.js';

/** A* over the cells. It needs nothing built, and without `jumps` is the reference for all other planners. */
export class SearchPlanner implements Planner {
  readonly algorithm = 'astar';

  /** `inRegionOf` spares it from searching the whole map for a cell that lies apart. */
  constructor(
    private readonly surface: Surface,
    private readonly inRegionOf: (start: number) => CellTest,
    private readonly tally: Tally,
    private readonly meter: Meter,
    private readonly jumps?: () => JumpGrid,
  ) {}

  route(from: number, to: number, maxCost?: number): ReturnType<Planner['route']> {
    if (!this.inRegionOf(from)(to)) return 'unreachable';
    if (this.jumps) return new JumpSearch(this.jumps(), to, this.meter).routeFrom(from, this.tally, maxCost);
    const result = searchLeg(this.surface, [setOff(from)], { cell: to }, { maxCost, tally: this.tally }, this.meter);
    return typeof result === 'string' ? result : (result[0].last?.route ?? 'unreachable');
  }

  *nearest(from: number, cells: readonly number[]): Generator<CellRoute> {
    const sought = cells.filter(this.inRegionOf(from));
    const search = this.searchFrom(from, sought, false);
    for (const node of search.reach(sought)) yield search.routeTo(node);
  }

  costs(sources: readonly number[], targets: readonly number[]): Float64Array {
    const costs = new Float64Array(sources.length * targets.length);
    const backward = targets.length < sources.length;
    const [origins, others] = backward ? [targets, sources] : [sources, targets];
    origins.forEach((origin, row) => {
      const sought = others.filter(this.inRegionOf(origin));
      const search = this.searchFrom(origin, sought, backward);
      const found = new Map(Array.from(search.reach(sought), (node) => [search.cellOf(node), search.costOf(node)]));
      others.forEach((other, column) => {
        costs[backward ? column * targets.length + row : row * targets.length + column] = found.get(other) ?? Infinity;
      });
    });
    return costs;
  }

  private searchFrom(origin: number, sought: readonly number[], backward: boolean): Search {
    const { surface, meter, tally } = this;
    const heuristic = backward ? undefined : Heuristic.toCells(surface, sought, meter);
    const search = new Search(surface, meter, { heuristic, backward, tally });
    search.start(origin);
    return search;
  }
}
