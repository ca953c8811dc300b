import { type Distances, FAR } from './distances.js';
import { NONE } from './graph.js';
import type { Task } from './task.js';

/** A choice's score is its distance, then how many it would hinder, then chance. */
const CHANCES = 64;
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
  private readonly choices: number[] = [];
  private readonly scores: number[] = [];
  private readonly firstChoices: Int32Array;
  private readonly followers: Int32Array;

  constructor(private readonly task: Task) {
    const { graph, itineraries, work } = task;
    const { length: count } = itineraries;
    this.bound = itineraries.map((itinerary) => itinerary.distancesAt(0));
    this.now = new Int32Array(count);
    this.next = new Int32Array(count).fill(NONE);
    this.chain = new Int32Array(count);
    this.firstChoices = new Int32Array(count);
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
      if (choices.length === firstChoices[depth]) {
        if (depth-- === 0) return false;
        // It stays, on the vertex that the one before it wanted.
        this.claim(agent, now[agent]);
        continue;
      }
      const vertex = choices.pop() as number;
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
    choices.length = 0;
    return true;
  }

  /** Lists an agent's choices. */
  private open(agent: number, depth: number): void {
    const { now, choices, scores } = this;
    const { first, heads } = this.task.graph.out;
    const here = now[agent];
    const distances = this.bound[agent];
    const start = choices.length;
    for (let edge = first[here], end = first[here + 1]; edge <= end; edge++) {
      const vertex = edge === end ? here : heads[edge];
      const distance = distances ? distances.at(vertex) : +(this.occupants[vertex] !== NONE);
      if (distance === FAR) continue;
      const score = (distance * HINDRANCES + this.hindrance(agent, vertex)) * CHANCES + this.task.dice(CHANCES);
      let at = choices.length;
      for (; at > start && scores[at - start - 1] < score; at--) {
        choices[at] = choices[at - 1];
        scores[at - start] = scores[at - start - 1];
      }
      choices[at] = vertex;
      scores[at - start] = score;
    }
    this.chain[depth] = agent;
    this.firstChoices[depth] = start;
    this.followers[depth] = this.swapPartner(agent, choices[choices.length - 1]);
    if (this.followers[depth] !== NONE) choices.push(...choices.splice(start).reverse());
  }

  /** How many of the agents beside it would find it in their way there. */
  private hindrance(agent: number, vertex: number): number {
    const { first, heads } = this.task.graph.out;
    const here = this.now[agent];
    let count = 0;
    for (let edge = first[here]; edge < first[here + 1]; edge++) {
      const other = this.occupants[heads[edge]];
      if (other === NONE || heads[edge] === vertex) continue;
      const distances = this.bound[other];
      if (distances && distances.at(vertex) < distances.at(here)) count++;
    }
    return Math.min(count, HINDRANCES - 1);
  }

  /** The agent that this one should lead back to a junction, and not make for the vertex `best`. */
  private swapPartner(agent: number, best: number): number {
    const { now, occupants } = this;
    const { first, heads } = this.task.graph.out;
    const here = now[agent];
    if (best === here) return NONE;
    const ahead = occupants[best];
    if (ahead !== NONE && this.next[ahead] === NONE && this.mustSwap(agent, ahead, here, best))
      return this.leadsToJunction(best, here) ? ahead : NONE;
    for (let edge = first[here]; edge < first[here + 1]; edge++) {
      const behind = occupants[heads[edge]];
      if (behind !== NONE && behind !== ahead && this.mustSwap(behind, agent, here, best))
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
