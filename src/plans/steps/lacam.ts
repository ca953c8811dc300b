import { NONE } from './graph.js';
import type { Path } from './itinerary.js';
import { Pibt } from './pibt.js';
import { StateTable } from './state-table.js';
import type { Task } from './task.js';

/** A search that comes back to a state starts afresh once in so many times, to get out of a hopeless corner. */
const RETURNS_TO_A_RESTART = 1000;
const BYTES_ON_THE_STACK = 8;

/**
 * A complete search over the states of the whole fleet (Okumura, "LaCAM: Search-Based Algorithm for Quick Multi-Agent
 * Pathfinding", 2023). It goes depth first, by the step that `Pibt` proposes. Each time that it is back at a state, it
 * fixes another choice of steps for the first few agents, until all choices of all agents have been tried.
 *
 * A state's key is each agent's vertex, then each one's stage if any has stops. Its notes are the agents in their order
 * of priority, then its parent, how many agents are fixed, and which choice of theirs is next.
 */
export class Lacam {
  private readonly pibt: Pibt;
  private readonly count: number;
  private readonly hasStops: boolean;
  private readonly key: Int32Array;
  private readonly parentNote: number;
  private readonly depthNote: number;
  private readonly choiceNote: number;
  /** The agents with farthest to go come first. */
  private readonly seniority: Int32Array;

  constructor(private readonly task: Task) {
    const { itineraries } = task;
    this.pibt = new Pibt(task);
    this.count = itineraries.length;
    this.hasStops = itineraries.some(({ stopCount }) => stopCount > 0);
    this.key = new Int32Array(this.hasStops ? 2 * this.count : this.count);
    this.parentNote = this.key.length + this.count;
    this.depthNote = this.parentNote + 1;
    this.choiceNote = this.parentNote + 2;
    this.seniority = Int32Array.from(itineraries.keys()).sort(
      (one, other) => itineraries[other].loneSteps - itineraries[one].loneSteps,
    );
  }

  /** A search that outgrows its memory forgets all, and tries its luck again. */
  search(): Path[] | 'no_plan' {
    const { work } = this.task;
    for (;;) {
      const states = new StateTable(this.key.length, this.count + 3, work);
      const outcome = this.explore(states);
      work.release(states.bytes);
      if (outcome) return outcome;
    }
  }

  private explore(states: StateTable): Path[] | 'no_plan' | undefined {
    const { itineraries, bytesForStates, dice, work } = this.task;
    const { key, count } = this;
    this.setKey(Int32Array.from(itineraries, ({ start }) => start));
    const first = states.at(states.numberOf(key));
    first.set(this.seniority, key.length);
    first[this.parentNote] = NONE;

    const stack = [0];
    while (stack.length > 0) {
      work.spend(2 + count);
      if (states.bytes + BYTES_ON_THE_STACK * stack.length > bytesForStates) return undefined;
      work.borrow(BYTES_ON_THE_STACK * stack.length);
      const number = stack[stack.length - 1];
      const state = states.at(number);
      if (state[this.depthNote] > count) {
        stack.pop();
        continue;
      }
      if (this.seniority.every((agent) => this.isThere(state, agent))) {
        return states.historyOf(number, this.parentNote, count).map((path, agent) => itineraries[agent].trimmed(path));
      }
      if (!this.step(state, number)) continue;
      this.setKey(this.pibt.next, state);
      const known = states.size;
      const successor = states.numberOf(key);
      if (successor === known) this.adopt(states.at(successor), state, number);
      stack.push(successor < known && dice(RETURNS_TO_A_RESTART) === 0 ? 0 : successor);
    }
    return 'no_plan';
  }

  private setKey(vertices: Int32Array, before?: Int32Array): void {
    const { key, count } = this;
    key.set(vertices);
    for (let agent = 0; this.hasStops && agent < count; agent++)
      key[count + agent] = this.task.itineraries[agent].advance(before?.[count + agent] ?? 0, vertices[agent]);
  }

  private isThere(state: Int32Array, agent: number): boolean {
    return this.task.itineraries[agent].mayEnd(this.hasStops ? state[this.count + agent] : 0, state[agent]);
  }

  /** Takes a state's next choice, read as a number with a digit for each fixed agent. False if that has no step. */
  private step(state: Int32Array, number: number): boolean {
    const { pibt, count, depthNote, choiceNote } = this;
    const { first, heads } = this.task.graph.out;
    const order = state.subarray(this.key.length);
    for (let agent = 0; this.hasStops && agent < count; agent++)
      pibt.bound[agent] = this.task.itineraries[agent].distancesAt(state[count + agent]);
    pibt.begin(state);
    let isPossible = true;
    let digits = state[choiceNote];
    let choices = 1;
    for (let rank = 0; rank < state[depthNote]; rank++) {
      const agent = order[rank];
      const vertex = state[agent];
      const base = first[vertex + 1] - first[vertex] + 1;
      const digit = (digits + number) % base;
      isPossible &&= pibt.force(agent, digit === 0 ? vertex : heads[first[vertex] + digit - 1]);
      digits = Math.floor(digits / base);
      choices *= base;
    }
    if (++state[choiceNote] === choices) {
      state[depthNote]++;
      state[choiceNote] = 0;
    }
    return isPossible && pibt.finish(order);
  }

  /** Agents on their way keep their order, ahead of those that have arrived, so the longest on its way chooses first. */
  private adopt(state: Int32Array, parent: Int32Array, parentNumber: number): void {
    const { count, seniority } = this;
    const order = parent.subarray(this.key.length);
    let end = this.key.length;
    for (let rank = 0; rank < count; rank++) if (!this.isThere(state, order[rank])) state[end++] = order[rank];
    for (let rank = 0; rank < count; rank++) if (this.isThere(state, seniority[rank])) state[end++] = seniority[rank];
    state[this.parentNote] = parentNumber;
  }
}
