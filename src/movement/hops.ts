import { firstWhere } from '../base/bisect.js';
import type { Meter } from '../base/meter.js';
import { goneAndNew, type Link } from '../grid/features.js';
import type { Rulers } from '../grid/frame.js';
import { NO_CELL } from '../grid/lattice.js';

/** One way over a link, between cells and at a cost in cell units. */
export interface Hop {
  readonly name: string;
  readonly from: number;
  readonly to: number;
  readonly cost: number;
}

type Order = (one: Hop, other: Hop) => number;

const BY_ENTRY: Order = (one, other) => one.from - other.from || one.to - other.to || one.cost - other.cost;
const BY_EXIT: Order = (one, other) => one.to - other.to || BY_ENTRY(one, other);

/** Past this many changes, sorting anew is quicker than moving each into place. */
const MOST_SPLICED = 64;

const UNITS_TO_SORT_A_LINK = 30;

const NONE: readonly Hop[] = [];

/** The ways over some links, whether or not their ends are usable. */
export class Hops {
  static readonly NONE: Hops = new Hops([], NONE, NONE);

  private constructor(
    private readonly links: readonly Link[],
    /** In the order of their entries. */
    readonly all: readonly Hop[],
    private readonly byExit: readonly Hop[],
  ) {}

  /** From `toNumbers`. They have no names. */
  static fromNumbers(numbers: Float64Array): Hops {
    const hopAt = (at: number): Hop => ({
      name: '',
      from: numbers[at] | 0,
      to: numbers[at + 1] | 0,
      cost: numbers[at + 2],
    });
    const all = Array.from({ length: numbers.length / 3 }, (_, place) => hopAt(3 * place));
    return new Hops([], all, all.toSorted(BY_EXIT));
  }

  toNumbers(): Float64Array {
    const numbers = new Float64Array(3 * this.all.length);
    for (const [place, { from, to, cost }] of this.all.entries()) numbers.set([from, to, cost], 3 * place);
    return numbers;
  }

  /** The hops of other links, in time by those that differ. */
  over(links: readonly Link[], rulers: Rulers, meter: Meter): Hops {
    const changed = goneAndNew(this.links, links);
    const count = changed[0].length + changed[1].length;
    meter.spend(UNITS_TO_SORT_A_LINK * (2 * count > MOST_SPLICED ? Math.max(count, links.length) : count));
    const [gone, fresh] = changed.map((list) => list.flatMap((link) => hopsOf(link, rulers)));
    if (gone.length + fresh.length === 0) return this;
    const updated = (sorted: readonly Hop[], order: Order): Hop[] => {
      if (gone.length + fresh.length > MOST_SPLICED) return links.flatMap((link) => hopsOf(link, rulers)).sort(order);
      const hops = sorted.slice();
      const placeOf = (hop: Hop): number => firstWhere(hops, (other) => order(other, hop) >= 0);
      for (const hop of gone) {
        let at = placeOf(hop);
        while (hops[at].name !== hop.name) at++;
        hops.splice(at, 1);
      }
      for (const hop of fresh) hops.splice(placeOf(hop), 0, hop);
      return hops;
    };
    return new Hops(links, updated(this.all, BY_ENTRY), updated(this.byExit, BY_EXIT));
  }

  from(cell: number): readonly Hop[] {
    const { all } = this;
    const first = firstWhere(all, ({ from }) => from >= cell);
    let end = first;
    while (end < all.length && all[end].from === cell) end++;
    return end === first ? NONE : all.slice(first, end);
  }

  into(cell: number): readonly Hop[] {
    const { byExit } = this;
    const first = firstWhere(byExit, ({ to }) => to >= cell);
    let end = first;
    while (end < byExit.length && byExit[end].to === cell) end++;
    return end === first ? NONE : byExit.slice(first, end);
  }

  /** The cheapest from one cell to another. There must be one. */
  between(from: number, to: number): Hop {
    return this.all[firstWhere(this.all, (hop) => (hop.from - from || hop.to - to) >= 0)];
  }

  /** Whether any starts or ends at a cell. */
  endAt(cell: number): boolean {
    return this.all.length > 0 && this.from(cell).length + this.into(cell).length > 0;
  }

  /** The hops that only one of the two has, by ends and cost. */
  differences({ all: others }: Hops): Hop[] {
    const { all } = this;
    const differing: Hop[] = [];
    for (let a = 0, b = 0; all !== others && (a < all.length || b < others.length); ) {
      const order =
        a === all.length ? 1 : b === others.length ? -1 : all[a] === others[b] ? 0 : BY_ENTRY(all[a], others[b]);
      if (order !== 0) differing.push(order < 0 ? all[a] : others[b]);
      if (order <= 0) a++;
      if (order >= 0) b++;
    }
    return differing;
  }
}

function hopsOf({ name, from, to, cost, oneWay, units }: Link, rulers: Rulers): Hop[] {
  const ruler = rulers[units];
  const hop = { name, from: ruler.cellOf(from), to: ruler.cellOf(to), cost: cost / ruler.scale };
  if (hop.from === NO_CELL || hop.to === NO_CELL || hop.from === hop.to) return [];
  return oneWay ? [hop] : [hop, { name, from: hop.to, to: hop.from, cost: hop.cost }];
}
