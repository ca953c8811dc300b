import type { Meter } from '../../base/meter.js';
import { NO_CELL } from '../../grid/lattice.js';
import type { Point } from '../../grid/point.js';
import type { Surface } from '../../movement/surface.js';
import type { Agent, Plan, Problem } from '../fleet.js';

const NOBODY = -1;

/** Checks a plan of steps against the contract. It knows the surface, and nothing of the search or its graph. */
export class StepValidator {
  private readonly cells: readonly Int32Array[];
  /** One more than the agent in each cell, at the step that is being checked and at the one before. */
  private now: Int32Array;
  private before: Int32Array;

  constructor(
    private readonly surface: Surface,
    private readonly problem: Problem,
    private readonly paths: Plan['paths'],
    private readonly meter: Meter,
  ) {
    this.cells = paths.map((path) => {
      const cells = new Int32Array(path.length);
      for (let step = 0; step < path.length; step++) cells[step] = this.cellOf(path[step]);
      return cells;
    });
    this.now = new Int32Array(surface.lattice.size);
    this.before = new Int32Array(surface.lattice.size);
  }

  static bytesFor({ lattice }: Surface, paths: Plan['paths']): number {
    return Int32Array.BYTES_PER_ELEMENT * paths.reduce((sum, { length }) => sum + length, 2 * lattice.size);
  }

  fault(): string | undefined {
    const { agents, robust } = this.problem;
    if (this.paths.length !== agents.length) return 'not every agent has a path';
    for (const [index, agent] of agents.entries()) {
      const fault = this.faultOfWay(index) ?? faultOfJob(agent, this.cells[index]);
      if (fault) return `agent ${index} ${fault}`;
    }
    return this.collision() ?? (robust ? this.missingDependency() : undefined);
  }

  private faultOfWay(agent: number): string | undefined {
    const { surface } = this;
    const [path, cells] = [this.paths[agent], this.cells[agent]];
    this.meter.spend(path.length / 4);
    for (let step = 0; step < cells.length; step++) {
      const from = cells[Math.max(step - 1, 0)];
      const to = cells[step];
      if (path[step].t !== step) return `has no point for step ${step}`;
      if (to === NO_CELL || !surface.isUsable(to)) return `is on no usable cell at step ${step}`;
      if (from !== to && !this.isMove(from, to)) return `makes an illegal move at step ${step}`;
    }
    return undefined;
  }

  private isMove(from: number, to: number): boolean {
    const { surface } = this;
    const offsets = surface.lattice.offsetsAt(from);
    for (let direction = 0; direction < surface.moves; direction++)
      if (from + offsets[direction] === to && surface.allows(from, direction)) return true;
    return surface.hopsFrom(from).some((hop) => hop.to === to);
  }

  /** Plays the plan, until a step after the last agent has stopped. */
  private collision(): string | undefined {
    const { cells } = this;
    const { reserved } = this.problem;
    const end = cells.reduce((longest, { length }) => Math.max(longest, length), 0);
    const places = new Int32Array(reserved.length);
    const reservedCells = new Int32Array(reserved.length);
    for (let step = 0; step <= end; step++) {
      this.meter.spend((cells.length + reserved.length) / 4);
      [this.before, this.now] = [this.now, this.before];
      const { now } = this;
      for (let agent = 0; step > 1 && agent < cells.length; agent++) now[this.cellAt(agent, step - 2)] = 0;
      for (let agent = 0; agent < cells.length; agent++) {
        const cell = this.cellAt(agent, step);
        if (now[cell] !== 0) return `agents ${now[cell] - 1} and ${agent} are in one cell at step ${step}`;
        now[cell] = agent + 1;
      }
      for (let agent = 0; step > 0 && agent < cells.length; agent++) {
        const other = this.metOnTheWay(this.cellAt(agent, step - 1), this.cellAt(agent, step));
        if (other !== NOBODY) return `agents ${other} and ${agent} meet on the way to step ${step}`;
      }
      for (let index = 0; index < reserved.length; index++) {
        const { path } = reserved[index];
        while (places[index] + 1 < path.length && path[places[index] + 1].t <= step) places[index]++;
        const cell = this.cellOf(path[places[index]]);
        const met = step > 0 ? this.metOnTheWay(reservedCells[index], cell) : NOBODY;
        const agent = met === NOBODY ? this.occupant(now, cell) : met;
        if (agent !== NOBODY) return `agent ${agent} meets reserved path ${index} by step ${step}`;
        reservedCells[index] = cell;
      }
    }
    for (const [index, { path }] of reserved.entries()) {
      for (let at = places[index]; at < path.length; at++) {
        const agent = this.occupant(this.now, this.cellOf(path[at]));
        if (agent !== NOBODY) return `agent ${agent} has stopped where reserved path ${index} comes by`;
      }
    }
    return undefined;
  }

  /** The agent that one who moves in this step swaps with or crosses; or, in a robust plan, follows or leads. */
  private metOnTheWay(from: number, to: number): number {
    if (from === to) return NOBODY;
    const leaver = this.occupant(this.before, to);
    const comer = this.occupant(this.now, from);
    if (this.problem.robust ? leaver !== NOBODY || comer !== NOBODY : leaver !== NOBODY && leaver === comer)
      return Math.max(leaver, comer);
    if (!this.isDiagonal(from, to)) return NOBODY;
    const { lattice } = this.surface;
    const one = lattice.cellAt(lattice.xOf(from), lattice.yOf(to));
    const other = lattice.cellAt(lattice.xOf(to), lattice.yOf(from));
    const crosser = (start: number, end: number): number =>
      this.before[start] === this.now[end] ? this.occupant(this.now, end) : NOBODY;
    return Math.max(crosser(one, other), crosser(other, one));
  }

  /** Each must wait for whoever last left the cell that it enters, or passed the corner that it passes. */
  private missingDependency(): string | undefined {
    const { cells, paths } = this;
    const lastUses = new Map<number, { agent: number; step: number }>();
    let agents = [...cells.keys()];
    for (let step = 1; agents.length > 0; step++) {
      agents = agents.filter((agent) => step < cells[agent].length);
      this.meter.spend(agents.length);
      for (const agent of agents) {
        const [from, to] = [cells[agent][step - 1], cells[agent][step]];
        const { after = [] } = paths[agent][step];
        if (after.some(({ agent: other, point }) => !(point < Math.min(step, cells[other]?.length))))
          return `agent ${agent} is to wait at step ${step} for what has not happened`;
        if (from === to) continue;
        // A corner is told from a cell by its sign, and from another corner by the sum of the cells on a diagonal.
        const corners = this.isDiagonal(from, to) ? [-(from + to)] : [];
        for (const use of [to, ...corners].map((place) => lastUses.get(place))) {
          if (use && use.agent !== agent && !after.some((wait) => wait.agent === use.agent && wait.point >= use.step))
            return `agent ${agent} does not wait for agent ${use.agent} at step ${step}`;
        }
        for (const place of [from, ...corners]) lastUses.set(place, { agent, step });
      }
    }
    return undefined;
  }

  private isDiagonal(from: number, to: number): boolean {
    const { isHex, stride } = this.surface.lattice;
    return !isHex && from !== NO_CELL && to !== NO_CELL && Math.abs(Math.abs(from - to) - stride) === 1;
  }

  private occupant(occupants: Int32Array, cell: number): number {
    return cell === NO_CELL ? NOBODY : occupants[cell] - 1;
  }

  private cellAt(agent: number, step: number): number {
    const cells = this.cells[agent];
    return cells[Math.min(step, cells.length - 1)];
  }

  private cellOf(center: Point): number {
    const { lattice } = this.surface;
    const { x, y } = lattice.isHex ? lattice.locate(center) : center;
    return lattice.contains(x, y) ? lattice.cellAt(x, y) : NO_CELL;
  }
}

function faultOfJob({ from, stops, goal }: Agent, cells: Int32Array): string | undefined {
  if (cells[0] !== from.cell) return 'does not begin at its start';
  if (goal && cells[cells.length - 1] !== goal.cell) return 'does not end at its goal';
  let step = 0;
  for (const [index, { cell, dwell }] of stops.entries()) {
    for (let held = 0; ; step++) {
      if (step === cells.length) return `does not make stop ${index}`;
      held = cells[step] === cell ? held + 1 : 0;
      if (held > dwell) break;
    }
  }
  return undefined;
}
