import { MinHeap } from '../../indexes/graph/min-heap.js';
import { FAR } from './distances.js';
import { NONE } from './graph.js';
import type { Path } from './itinerary.js';
import { StateTable } from './state-table.js';
import type { Task } from './task.js';
import { FOREVER, type Timetable } from './timetable.js';

/** The stage of an agent that has reached its goal for the last time. It moves no more, and costs no more. */
const SETTLED = -1;

/** Among states of one estimate, those that have cost more so far come first. */
const TIE_BREAK = 2 ** -32;

const BYTES_IN_THE_HEAP = 24;
/** Where cells have many links, one state has too many joint steps to go through without a look at the meter. */
const TRIES_TO_A_SPEND = 256;

/**
 * A* over every joint step of a few agents, which finds the least cost or proves that there is no plan. A state's key
 * is each agent's vertex, each one's stage, and the step for as long as reserved paths move.
 */
export class JointSearch {
  private readonly count: number;
  private readonly states: StateTable;
  private readonly open = new MinHeap();
  private readonly key: Int32Array;
  private readonly parentNote: number;
  private readonly costNote: number;
  private readonly expandedNote: number;
  /** The state that is being expanded. */
  private from: Int32Array;
  private fromNumber = NONE;
  private tries = 0;

  /** The timetable has the reserved paths alone. Only plans that cost less than `ceiling` are looked for. */
  constructor(
    private readonly task: Task,
    private readonly reserved: Timetable,
    private readonly ceiling: number,
  ) {
    const { itineraries, work } = task;
    this.count = itineraries.length;
    this.from = this.key = new Int32Array(2 * this.count + 1);
    [this.parentNote, this.costNote, this.expandedNote] = [0, 1, 2].map((note) => this.key.length + note);
    this.states = new StateTable(this.key.length, 3, work);
    for (const [agent, itinerary] of itineraries.entries()) {
      this.key[agent] = itinerary.start;
      this.key[this.count + agent] = itinerary.advance(0, itinerary.start);
    }
    this.reach(0, 0);
  }

  /** Goes on for about so many tries of one agent's step, while it has memory. `no_plan` means none below the ceiling. */
  run(tries: number): Path[] | 'no_plan' | undefined {
    const { states, open, count, key } = this;
    const { itineraries, bytesForStates, work } = this.task;
    for (const end = this.tries + tries; this.tries < end; ) {
      if (open.size === 0) return 'no_plan';
      if (states.bytes + BYTES_IN_THE_HEAP * open.size > bytesForStates) break;
      work.borrow(BYTES_IN_THE_HEAP * open.size);
      this.fromNumber = open.pop();
      this.from = states.at(this.fromNumber);
      if (this.from[this.expandedNote]++ > 0) continue;
      if (itineraries.every((_, agent) => this.mayEnd(agent))) {
        const paths = states.historyOf(this.fromNumber, this.parentNote, count);
        return paths.map((path, agent) => itineraries[agent].trimmed(path));
      }
      key[2 * count] = Math.min(this.from[2 * count] + 1, this.reserved.horizon + 1);
      this.branch(0, this.from[this.costNote], 0);
      work.spend(1);
    }
    return undefined;
  }

  private mayEnd(agent: number): boolean {
    const { from, count } = this;
    const stage = from[count + agent];
    if (stage === SETTLED) return true;
    const isThere = this.task.itineraries[agent].mayEnd(stage, from[agent]);
    return isThere && this.reserved.freeUntil(from[agent], from[2 * count]) === FOREVER;
  }

  /** Tries each step of one agent, given those before it, which bring the cost and the estimate to these. */
  private branch(agent: number, cost: number, estimate: number): void {
    const { from, key, count } = this;
    if (cost + estimate >= this.ceiling) return;
    if (agent === count) {
      this.reach(cost, estimate);
      return;
    }
    const { first, heads } = this.task.graph.out;
    const itinerary = this.task.itineraries[agent];
    const here = from[agent];
    const stage = from[count + agent];
    if (itinerary.hasGoal && this.mayEnd(agent) && this.isFree(agent, here)) {
      key[agent] = here;
      key[count + agent] = SETTLED;
      this.branch(agent + 1, cost, estimate);
    }
    if (stage === SETTLED) return;
    for (let edge = first[here] - 1; edge < first[here + 1]; edge++) {
      const vertex = edge < first[here] ? here : heads[edge];
      if (!this.isFree(agent, vertex)) continue;
      key[agent] = vertex;
      key[count + agent] = itinerary.advance(stage, vertex);
      const left = itinerary.stepsLeft(key[count + agent], vertex);
      if (left >= FAR) continue;
      if (itinerary.hasGoal) this.branch(agent + 1, cost + 1, estimate + left);
      else this.branch(agent + 1, cost, estimate);
    }
  }

  private isFree(agent: number, vertex: number): boolean {
    const { from, key, reserved } = this;
    const { graph, robust } = this.task;
    const { cells } = graph;
    const here = from[agent];
    const step = from[2 * this.count] + 1;
    if (++this.tries % TRIES_TO_A_SPEND === 0) this.task.work.spend(TRIES_TO_A_SPEND / 2);
    const one = graph.hasDiagonals ? graph.besideDiagonal(cells[here], cells[vertex]) : NONE;
    const two = one === NONE ? NONE : graph.besideDiagonal(cells[vertex], cells[here]);
    for (let other = 0; other < agent; other++) {
      const follows = vertex === from[other];
      const isFollowed = here === key[other];
      if (vertex === key[other] || (robust ? follows || isFollowed : follows && isFollowed)) return false;
      const was = cells[from[other]];
      const is = cells[key[other]];
      if ((was === one && is === two) || (was === two && is === one)) return false;
    }
    return reserved.freeUntil(vertex, step) >= step && (vertex === here || !reserved.isOpposed(here, vertex, step));
  }

  private reach(cost: number, estimate: number): void {
    const { states } = this;
    const known = states.size;
    const number = states.numberOf(this.key);
    if (number < known && states.noteOf(number, this.costNote) <= cost) return;
    const state = states.at(number);
    state[this.costNote] = cost;
    state[this.parentNote] = this.fromNumber;
    this.open.push(cost + estimate - cost * TIE_BREAK, number);
  }
}
