import type { Meter } from '../../base/meter.js';
import type { Surface } from '../../movement/surface.js';
import type { Axes } from '../subgoals/axes.js';
import { isSeam, PLAIN, shapeAt } from '../subgoals/node-rules.js';
import { spotSetOf } from '../subgoals/spot-set.js';
import { ANY_TURN, trustsTurns } from '../subgoals/turns.js';
import { giveUpIf } from './effort.js';
import { measureRuns, type Spots } from './measure-runs.js';

/** More nodes than this would take gigabytes. */
const MOST_NODES = 1_500_000;

/** The cells where a cheapest route may have to bend, in the order of their spots, and the runs between them. */
export interface Nodes {
  readonly cells: Int32Array;
  readonly shapes: Uint8Array;
  readonly spots: Spots;
  readonly runs: Uint8Array;
  /** Without seams, a walk costs the same both ways. */
  readonly hasSeams: boolean;
}

export function findNodes(surface: Surface, axes: Axes, meter: Meter): Nodes {
  const { width, height, shiftsColumns } = surface.lattice;
  const [lines, lineLength] = shiftsColumns ? [width, height] : [height, width];
  const dearestHop = surface.hops.all.reduce((most, { cost }) => Math.max(most, cost), 0);
  const keepsShapes = trustsTurns(surface, dearestHop);
  const directionsBySpot = new Uint8Array(axes.size);
  const cells: number[] = [];
  const shapes: number[] = [];
  let hasSeams = false;
  for (let line = 0; line < lines; line++) {
    meter.spend(lineLength / 2);
    for (let along = 0; along < lineLength; along++) {
      const cell = shiftsColumns ? surface.lattice.cellAt(line, along) : surface.lattice.cellAt(along, line);
      if (!surface.isUsable(cell)) continue;
      const moves = surface.neighboursOf(cell);
      directionsBySpot[axes.spotOf(cell)] = axes.directionsOf(moves);
      const shape = shapeAt(surface, axes, cell, moves);
      if (shape === PLAIN) continue;
      hasSeams ||= isSeam(surface, cell);
      cells.push(cell);
      shapes.push(keepsShapes ? shape : ANY_TURN);
    }
    giveUpIf(cells.length > MOST_NODES, `the map has over ${MOST_NODES} corners and changes of cost`);
  }

  const nodeSpots = cells.map((cell) => axes.spotOf(cell));
  const spots = { directions: directionsBySpot, nodes: spotSetOf(nodeSpots, axes.size) };
  return {
    cells: Int32Array.from(cells),
    shapes: Uint8Array.from(shapes),
    spots,
    runs: measureRuns(axes, spots, meter),
    hasSeams,
  };
}
