import type { Meter } from '../../base/meter.js';
import type { Surface } from '../../movement/surface.js';
import type { Axes } from '../corners/axes.js';
import { isCorner, isSeam } from '../corners/node-rules.js';
import { spotSetOf } from '../corners/spot-set.js';
import { ANY_TURN } from '../corners/turns.js';
import { giveUpIf } from './effort.js';
import { measureRuns, type Spots } from './measure-runs.js';

/** More nodes than this would take gigabytes. */
const MOST_NODES = 1_500_000;

/** Beyond this ratio of costs, rounding in a long route could hide the difference between a slack turn and a taut one. */
const WIDEST_COST_RATIO = 1e5;

/** The cells where a cheapest route may have to bend, in the order of their spots, and the runs between them. */
export interface Nodes {
  readonly cells: Int32Array;
  readonly shapes: Uint8Array;
  readonly spots: Spots;
  readonly runs: Uint8Array;
  /** True when every route costs the same both ways. */
  readonly isSymmetric: boolean;
}

export function findNodes(surface: Surface, axes: Axes, meter: Meter): Nodes {
  const { width, height, shiftsColumns } = surface.lattice;
  const [lines, lineLength] = shiftsColumns ? [width, height] : [height, width];
  const hopEnds = new Set(surface.hops.flatMap(({ from, to }) => [from, to]));
  const mayHaveSeams = surface.hasBans || surface.leastCost < surface.greatestCost;
  const dearest = surface.hops.reduce((most, { cost }) => Math.max(most, cost), surface.greatestCost);
  const trustsTurns = dearest <= WIDEST_COST_RATIO * surface.leastCost;
  const asSpokes = new Uint8Array(2 ** axes.moves).map((_, moves) => axes.spokesOf(moves));

  const spokesBySpot = new Uint8Array(axes.size);
  const cells: number[] = [];
  const shapes: number[] = [];
  let hasSeams = false;
  for (let line = 0; line < lines; line++) {
    meter.spend(lineLength / 2);
    for (let along = 0; along < lineLength; along++) {
      const cell = shiftsColumns ? surface.lattice.cellAt(line, along) : surface.lattice.cellAt(along, line);
      if (!surface.isUsable(cell)) continue;
      const moves = surface.movesFrom(cell);
      spokesBySpot[axes.spotOf(cell)] = asSpokes[moves];
      const seam = mayHaveSeams && isSeam(surface, cell);
      const turnsFreely = seam || (hopEnds.size > 0 && hopEnds.has(cell));
      if (!turnsFreely && !isCorner(surface, cell, moves)) continue;
      hasSeams ||= seam;
      cells.push(cell);
      shapes.push(turnsFreely || !trustsTurns ? ANY_TURN : asSpokes[moves]);
    }
    giveUpIf(cells.length > MOST_NODES);
  }

  const nodeSpots = cells.map((cell) => axes.spotOf(cell));
  const spots = { spokes: spokesBySpot, nodes: spotSetOf(nodeSpots, axes.size) };
  return {
    cells: Int32Array.from(cells),
    shapes: Uint8Array.from(shapes),
    spots,
    runs: measureRuns(axes, spots, meter),
    isSymmetric: !hasSeams && hopsGoBothWays(surface),
  };
}

function hopsGoBothWays({ hops }: Surface): boolean {
  const ways = new Set(hops.map(({ from, to, cost }) => `${from} ${to} ${cost}`));
  return hops.every(({ from, to, cost }) => ways.has(`${to} ${from} ${cost}`));
}
