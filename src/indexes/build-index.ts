import type { Meter } from '../base/meter.js';
import type { Surface } from '../movement/surface.js';
import { Contraction } from './build/contraction.js';
import { joinNodes } from './build/corner-graph.js';
import { giveUpIf, Hopeless, limitedTo } from './build/effort.js';
import { findNodes } from './build/find-nodes.js';
import { labelCore } from './build/labelling.js';
import { measureLeaps } from './build/measure-leaps.js';
import { renumber } from './build/renumber.js';
import { Axes } from './corners/axes.js';
import { NO_LEAPS } from './corners/sight.js';
import { entriesWithin, type IndexParts, LARGEST_CORE, packIndex } from './index-format.js';

const BYTES_PER_CELL = 128;
/** What any map may use, however small. */
const LEAST_BUDGET = 8_000_000;
/** Past this, more labels add more to a build than they take off queries. */
const MOST_ENTRIES = 5_000_000;
/** In the meter's units. */
const WORK_PER_CELL = 100;
/** What any map may take, however small: a minute or two. */
const LEAST_ALLOWANCE = 8e8;
/** When the labels would not fit, the next try aims to fill this much of their room. */
const AIM = 0.9;
/** Leaps may take this much of the budget. Labels make better use of the rest. */
const SHARE_FOR_LEAPS = 1 / 8;

/** What the choice of methods goes by. Tests change it, to try on small maps what only large ones need. */
export interface Thresholds {
  readonly largestCore: number;
  /** Where a look from a node reads fewer runs than this for each spoke, leaps would save too little for their bytes. */
  readonly effortForLeaps: number;
}

const STANDARD: Thresholds = { largestCore: LARGEST_CORE, effortForLeaps: 3.75 };

/** An index of at most `maxBytes`, or nothing when the surface is too intricate for one. docs/engine.md explains it. */
export function buildIndex(
  surface: Surface,
  maxBytes: number,
  meter: Meter,
  thresholds: Partial<Thresholds> = {},
): SharedArrayBuffer | undefined {
  const { width, height } = surface.lattice;
  const budget = Math.min(maxBytes, Math.max(BYTES_PER_CELL * width * height, LEAST_BUDGET));
  try {
    return packIndex(
      buildParts(surface, budget, { ...STANDARD, ...thresholds }, limitedTo(allowanceFor(surface), meter)),
    );
  } catch (error) {
    if (error instanceof Hopeless) return undefined;
    throw error;
  }
}

function allowanceFor({ lattice }: Surface): number {
  return Math.max(WORK_PER_CELL * lattice.width * lattice.height, LEAST_ALLOWANCE);
}

/** Labels answer faster than contraction does, so no more nodes are contracted than it takes for the labels to fit. */
function buildParts(surface: Surface, budget: number, thresholds: Thresholds, meter: Meter): Partial<IndexParts> {
  const axes = new Axes(surface.lattice, surface.moves);
  giveUpIf(axes.size * axes.moves > budget);
  const nodes = findNodes(surface, axes, meter);
  const graph = joinNodes(surface, axes, nodes, meter);
  const isOpen = graph.effort >= thresholds.effortForLeaps * axes.moves * nodes.cells.length;
  const hasLeaps = isOpen && nodes.runs.length <= budget * SHARE_FOR_LEAPS;
  const leaps = hasLeaps ? measureLeaps(axes, nodes, graph.turns, meter) : NO_LEAPS;
  const contraction = new Contraction(graph, allowanceFor(surface), meter);
  contraction.shrinkTo(thresholds.largestCore);
  for (;;) {
    const { parts, core } = renumber(axes, nodes, leaps, graph, contraction);
    const room = Math.min(entriesWithin(budget, parts, core.size), MOST_ENTRIES);
    giveUpIf(room < 0);
    const labelled = labelCore(core, room, meter);
    if ('labels' in labelled)
      return { ...parts, forwardLabels: labelled.labels[0], backwardLabels: labelled.labels[1] };
    contraction.shrinkTo(Math.floor((core.size * AIM * room) / labelled.entriesNeeded));
  }
}
