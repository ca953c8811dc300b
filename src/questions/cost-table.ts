import { Estimate } from '../search/estimate.js';
import { Search } from '../search/search.js';
import type { Tally } from '../search/tally.js';
import type { Traveller } from './traveller.js';

/** The cost from each usable cell of `sources` to each of `targets`, a row for each source; `Infinity` for no route. */
export function searchCosts(
  traveller: Traveller,
  sources: readonly number[],
  targets: readonly number[],
  tally?: Tally,
): Float64Array {
  const { surface, meter } = traveller;
  const costs = new Float64Array(sources.length * targets.length);
  const backward = targets.length < sources.length;
  const [origins, others] = backward ? [targets, sources] : [sources, targets];
  origins.forEach((origin, row) => {
    const sought = others.filter(traveller.inRegionOf(origin));
    const estimate = backward ? undefined : Estimate.toCells(surface, sought, meter);
    const search = new Search(surface, meter, { estimate, backward, tally });
    search.start(origin);
    const found = new Map(Array.from(search.reach(sought), (node) => [search.cellOf(node), search.costOf(node)]));
    others.forEach((other, column) => {
      costs[backward ? column * targets.length + row : row * targets.length + column] = found.get(other) ?? Infinity;
    });
  });
  return costs;
}
