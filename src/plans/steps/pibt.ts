import { MIXER } from '../dice.js';
import { type Distances, FAR } from './distances.js';
import { NONE } from './graph.js';
import type { Task } from './task.js';

/** A choice's score is its distance, then how many it would hinder, then chance. */
const CHANCE_BITS = 6;
const CHANCES = 1 << CHANCE_BITS;
const HINDRANCES = 16;

const JUNCTION = -2;

/**
 * Takes a whole fleet one step on, by priority inheritance with backtracking (Okumura et al., 2019): in their order,
 * agents take their best free vertex, and one that stands there must move first. Two that meet in a corridor back out
 * to where they can swap (Okumura, "Improving LaCAM for Scalable Eventually Optimal Multi-Agent Pathfinding", 2023).
 */
export class Pibt {
  /** Each agent's vertex after the step. */
  readonly next: Int32Array;
  /** Where each agent is bound, or nothing for an idle one. */
  readonly bound: (Distances | undefined)[];
  private now: Int32Array;
  /** The agent on each vertex, now and after the step. */
  private readonly occupants: Int32Array;
  private readonly claims: Int32Array;
  /** A stack of the agents that are choosing: each has pushed the one after it. A chain may be too long to recurse. */
  private readonly chain: Int32Array;
  /** For each of those, its choices that are left, the best last. */
  private readonly choices: Int32Array;
  private readonly scores: Float64Array;
  private choiceCount = 0;
  private readonly firstChoices: Int32Array;
  /** For each of those, the agent that it leads out of a corridor. */
  private readonly followers: Int32Array;
  /** Of the agent whose choices are being listed. */
  private readonly neighbours = new Int32Array(HINDRANCES - 1);
  private neighbourCount = 0;

  constructor(private readonly task: Task) {
    const { graph, itineraries, work } = task;
    const { length: count } = itineraries;
    this.bound = itineraries.map((itinerary) => itinerary.distancesAt(0));
    this.now = new Int32Array(count);
    this.next = new Int32Array(count).fill(NONE);
    this.chain = new Int32Array(count);
    this.firstChoices = new Int32Array(count);
    this.choices = work.ints(count * (graph.surface.moves + 1) + graph.surface.hops.all.length);
    this.scores = new Float64Array(this.choices.length);
    this.followers = new Int32Array(count);
    this.occupants = work.ints(graph.size).fill(NONE);
    this.claims = work.ints(graph.size).fill(NONE);
  }

  /** Begins a step from these vertices. */
  begin(vertices: Int32Array): void {
    const { now, next, occupants, claims } = this;
    for (let agent = 0; agent < next.length; agent++) {
      occupants[now[agent]] = claims[now[agent]] = NONE;
      if (next[agent] !== NONE) claims[next[agent]] = NONE;
    }
    for (let agent = 0; agent < next.length; agent++) occupants[vertices[agent]] = agent;
    next.fill(NONE);
    this.now = vertices;
  }

  /** Fixes an agent's step, unless it collides with those that are fixed. */
  force(agent: number, vertex: number): boolean {
    if (!this.isFree(agent, vertex) || this.bound[agent]?.at(vertex) === FAR) return false;
    this.claim(agent, vertex);
    return true;
  }

  /** Chooses for all the others. False if the fixed steps leave one nowhere to go. */
  finish(order: Int32Array): boolean {
    const { now, next, claims, bound } = this;
    for (let rank = 0; rank < next.length; rank++) {
      const agent = order[rank];
      if (next[agent] !== NONE) continue;
      const vertex = now[agent];
      if (claims[vertex] === NONE && (bound[agent]?.root ?? vertex) === vertex) this.claim(agent, vertex);
      else if (!this.move(agent)) return false;
    }
    return true;
  }

  private move(leader: number): boolean {
    const { now, next, occupants, claims, chain, choices, firstChoices } = this;
    let depth = 0;
    this.open(leader, 0);
    for (;;) {
      const agent = chain[depth];
      if (this.choiceCount === firstChoices[depth]) {
        if (depth-- === 0) return false;
        // It stays, on the vertex that the one before it wanted.
        this.claim(agent, now[agent]);
        continue;
      }
      const vertex = choices[--this.choiceCount];
      if (!this.isFree(agent, vertex)) {
        this.followers[depth] = NONE;
        continue;
      }
      if (next[agent] !== NONE) this.followers[depth] = NONE;
      this.claim(agent, vertex);
      const occupant = occupants[vertex];
      if (occupant === NONE || next[occupant] !== NONE) break;
      this.open(occupant, ++depth);
    }
    for (; depth >= 0; depth--) {
      const follower = this.followers[depth];
      const left = now[chain[depth]];
      if (follower === NONE || next[follower] !== NONE || claims[left] !== NONE) continue;
      if (this.task.graph.hasEdge(now[follower], left)) this.force(follower, left);
    }
    this.choiceCount = 0;
    return true;
  }

  /** Lists an agent's choices. */
  private open(agent: number, depth: number): void {
    const { occupants, choices, scores } = this;
    const { first, heads } = this.task.graph.out;
    const here = this.now[agent];
    const distances = this.bound[agent];
    const degree = first[here + 1] - first[here];
    const start = this.choiceCount;
    const hasCompany = this.noteNeighbours(here) > 0;
    let chances = this.task.dice(2 ** 30);
    for (let turn = 0; turn <= degree; turn++) {
      const vertex = turn === degree ? here : heads[first[here] + turn];
      const distance = distances ? distances.at(vertex) : +(occupants[vertex] !== NONE);
      if (distance === FAR) continue;
      chances = Math.imul(chances, MIXER) + 1;
      const hindrance = hasCompany ? this.hindrance(here, vertex) : 0;
      const score = (distance * HINDRANCES + hindrance) * CHANCES + (chances >>> (32 - CHANCE_BITS));
      let at = this.choiceCount++;
      for (; at > start && scores[at - 1] < score; at--) {
        choices[at] = choices[at - 1];
        scores[at] = scores[at - 1];
      }
      choices[at] = vertex;
      scores[at] = score;
    }
    this.chain[depth] = agent;
    this.firstChoices[depth] = start;
    this.followers[depth] = hasCompany ? this.swapPartner(agent, choices[this.choiceCount - 1]) : NONE;
    if (this.followers[depth] !== NONE) choices.subarray(start, this.choiceCount).reverse();
  }

  /** Lists the agents beside a vertex, and gives their number. */
  private noteNeighbours(here: number): number {
    const { first, heads } = this.task.graph.out;
    const { neighbours, occupants } = this;
    let count = 0;
    for (let edge = first[here]; edge < first[here + 1] && count < neighbours.length; edge++) {
      neighbours[count] = occupants[heads[edge]];
      count += +(neighbours[count] !== NONE);
    }
    this.neighbourCount = count;
    return count;
  }

  /** How many neighbours an agent would be in the way of on this vertex, or would push off their goal. */
  private hindrance(here: number, vertex: number): number {
    let count = 0;
    for (let at = 0; at < this.neighbourCount && vertex !== here; at++) {
      const other = this.neighbours[at];
      const distances = this.bound[other];
      if (distances === undefined) continue;
      const isOnIt = this.now[other] === vertex;
      if (isOnIt ? distances.root === vertex : distances.at(vertex) < distances.at(here)) count++;
    }
    return count;
  }

  /** The agent that this one should lead back to a junction, and not make for the vertex `best`. */
  private swapPartner(agent: number, best: number): number {
    const here = this.now[agent];
    if (best === here || this.wayOn(here, best) === JUNCTION) return NONE;
    const ahead = this.occupants[best];
    if (ahead !== NONE && this.next[ahead] === NONE && this.mustSwap(agent, ahead, here, best))
      return this.leadsToJunction(best, here) ? ahead : NONE;
    for (let at = 0; at < this.neighbourCount; at++) {
      const behind = this.neighbours[at];
      if (behind !== ahead && this.mustSwap(behind, agent, here, best))
        return this.leadsToJunction(best, here) ? behind : NONE;
    }
    return NONE;
  }

  /** Whether pushing the other along a corridor leads to no place where it could step aside, and each must get by. */
  private mustSwap(pusher: number, pushed: number, from: number, to: number): boolean {
    const own = this.bound[pusher];
    const others = this.bound[pushed];
    if (own === undefined) return false;
    let [back, front] = [from, to];
    while (own.at(front) < own.at(back)) {
      const onward = this.wayOn(back, front);
      if (onward === JUNCTION) return false;
      if (onward === NONE) break;
      back = front;
      front = onward;
    }
    const isStuck = own.at(front) < own.at(back);
    if (others === undefined) return isStuck;
    return others.at(back) < others.at(front) && (isStuck || back === own.root);
  }

  private leadsToJunction(from: number, to: number): boolean {
    let [back, front] = [from, to];
    // A one-way corridor may run into a loop that does not come back to its start.
    for (let left = this.task.graph.size; left > 0 && front >= 0 && front !== from; left--) {
      const onward = this.wayOn(back, front);
      back = front;
      front = onward;
    }
    return front === JUNCTION;
  }

  /** The one vertex that a corridor goes on to, `JUNCTION` or `NONE`. A niche in which an agent is at home is no way. */
  private wayOn(back: number, front: number): number {
    const { first, heads } = this.task.graph.out;
    let onward = NONE;
    for (let edge = first[front]; edge < first[front + 1]; edge++) {
      const head = heads[edge];
      if (head === back) continue;
      const occupant = first[head + 1] - first[head] === 1 ? this.occupants[head] : NONE;
      if (occupant !== NONE && this.bound[occupant]?.root === head) continue;
      if (onward !== NONE) return JUNCTION;
      onward = head;
    }
    return onward;
  }

  private isFree(agent: number, vertex: number): boolean {
    const { now, next, occupants } = this;
    const { graph, robust } = this.task;
    const here = now[agent];
    if (this.claims[vertex] !== NONE) return false;
    if (vertex === here) return true;
    // Two may not swap. A longer ring may turn, unless its agents must each wait for the one ahead.
    for (let ahead = occupants[vertex]; ahead !== NONE && next[ahead] !== NONE; ahead = occupants[next[ahead]]) {
      if (next[ahead] === here) return false;
      if (!robust) break;
    }
    if (!graph.hasDiagonals) return true;
    const one = graph.vertexAt(graph.besideDiagonal(graph.cells[here], graph.cells[vertex]));
    const other = graph.vertexAt(graph.besideDiagonal(graph.cells[vertex], graph.cells[here]));
    return one === NONE || other === NONE || !(this.isStepping(one, other) || this.isStepping(other, one));
  }

  private isStepping(from: number, to: number): boolean {
    const agent = this.occupants[from];
    return agent !== NONE && this.next[agent] === to;
  }

  private claim(agent: number, vertex: number): void {
    this.next[agent] = vertex;
    this.claims[vertex] = agent;
  }
}
