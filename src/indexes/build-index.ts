import { limitedTo, type Meter } from '../base/meter.js';
import { bytesHeld } from '../base/shared-memory.js';
import type { Lines } from '../movement/rules.js';
import type { Surface } from '../movement/surface.js';
import { giveUpIf, Hopeless, TOO_INTRICATE } from './build/effort.js';
import { findNodes, type Nodes } from './build/find-nodes.js';
import { labelSubgoals } from './build/subgoal-graph.js';
import { entriesWithin, type Geometry, type IndexParts, LARGEST_CORE, packIndex } from './index-format.js';
import { labelLines } from './lines/build-line-index.js';
import { Origin } from './origin.js';
import { Axes } from './subgoals/axes.js';
import { NO_LEAPS } from './subgoals/sight.js';

const BYTES_PER_CELL = 128;
/** What any map may use, however small. */
const LEAST_BUDGET = 8_000_000;
/** Past this, more labels add more to a build than they take off queries. */
const MOST_ENTRIES = 5_000_000;
/** In the meter's units. */
const WORK_PER_CELL = 100;

/** What the choice of methods goes by. Tests change it, to try on small maps what only large ones need. */
export interface Thresholds {
  readonly largestCore: number;
  /** Where a look from a node reads fewer runs than this for each direction, leaps would save too little for their bytes. */
  readonly effortForLeaps: number;
  /** How much of the budget the views of an index of lines may take. */
  readonly shareForViews: number;
  /** The work that any map may take, however small. The standard is a minute or two. */
  readonly leastAllowance: number;
}

const STANDARD: Thresholds = {
  largestCore: LARGEST_CORE,
  effortForLeaps: 3.75,
  shareForViews: 2 / 3,
  leastAllowance: 8e8,
};

/** Each link joins far parts of the graph, and with more hops than these its labels would take minutes. */
const MOST_LABELLED_HOPS = 1024;

export interface Build {
  /** Missing when not even the graph fits. */
  readonly buffer?: SharedArrayBuffer;
  /** Why there is no index, or it has no labels. */
  readonly reason?: string;
}

export interface BuildOptions extends Partial<Thresholds> {
  readonly maxBytes: number;
  /** The graph alone takes a small part of the time. */
  readonly withLabels?: boolean;
  /** Makes it an index of lines at any angle, which is labels alone. */
  readonly lines?: Lines;
}

/** docs/engine.md explains an index. */
export function buildIndex(surface: Surface, options: BuildOptions, outer: Meter): Build {
  const { maxBytes, withLabels = true, lines } = options;
  const { largestCore, effortForLeaps, shareForViews, leastAllowance } = { ...STANDARD, ...options };
  const { width, height } = surface.lattice;
  const budget = Math.min(maxBytes, Math.max(BYTES_PER_CELL * width * height, LEAST_BUDGET));
  const tooLarge =
    budget < maxBytes
      ? `it would take over ${BYTES_PER_CELL} bytes a cell`
      : `it would take over the ${maxBytes} bytes of PATHBAKE_MAX_INDEX_MB`;
  const work = Math.max(WORK_PER_CELL * width * height, leastAllowance);
  // Counting work and not time keeps builds repeatable.
  const meter = limitedTo(work, outer, new Hopeless(TOO_INTRICATE));
  const axes = new Axes(surface.lattice, surface.moves);
  const own = { surface: Origin.partOf(surface) };
  let graphAlone: Partial<IndexParts> | undefined;
  try {
    const room = { bytes: budget - bytesHeld(own.surface), entries: MOST_ENTRIES, core: largestCore, work, tooLarge };
    const ensureFewHops = (): void =>
      giveUpIf(surface.hops.all.length > MOST_LABELLED_HOPS, `the map has over ${MOST_LABELLED_HOPS} ways over links`);
    if (lines) {
      ensureFewHops();
      if (!withLabels) return {};
      return { buffer: packIndex({ ...own, ...labelLines(surface, lines, room, shareForViews, meter) }) };
    }
    giveUpIf(axes.size * axes.moves > budget, tooLarge);
    const nodes = findNodes(surface, axes, meter);
    const parts = { ...own, geometry: bareGeometry(nodes) };
    giveUpIf(entriesWithin(budget, parts, 0) < 0, tooLarge);
    graphAlone = parts;
    if (!withLabels) return { buffer: packIndex(graphAlone) };
    ensureFewHops();
    return { buffer: packIndex({ ...own, ...labelSubgoals({ surface, axes, nodes }, room, effortForLeaps, meter) }) };
  } catch (error) {
    if (error instanceof Hopeless) return { buffer: graphAlone && packIndex(graphAlone), reason: error.message };
    throw error;
  }
}

function bareGeometry({ runs, cells, shapes }: Nodes): Geometry {
  const none = new Int32Array(0);
  return { runs, cells, shapes, leaps: NO_LEAPS, nodeSpots: none, nodesByRank: none, places: new Int16Array(0) };
}
