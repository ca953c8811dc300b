import { ensureWithin } from '../../base/limits.js';
import { MIXER } from '../dice.js';
import { FAR } from './distances.js';
import { NONE } from './graph.js';
import type { Itinerary, Path } from './itinerary.js';
import type { Task } from './task.js';
import { FIRST, FOREVER, LAST, MARK, STAY, type Timetable } from './timetable.js';

// A node is an arrival in a gap, which is named by the stay after it.
const GAP = 0;
const VERTEX = 1;
const STEP = 2;
const LEG = 3;
const PARENT = 4;
/** The node that was made before it in the same gap. */
const ELDER = 5;
const NEXT_IN_BUCKET = 6;
const NODE = 7;

/** Delays beyond this share a bucket. */
const LAST_BUCKET = 2 ** 21;
const NODES_TO_A_SPEND = 64;

export interface Terms {
  /** The path must end by this step. */
  readonly latest?: number;
  /**
   * How many steps back the search goes to avoid one step of delay. To know that a delay cannot be avoided it must try
   * every shortest way, and on open ground those are very many. Without this the path is the earliest.
   */
  readonly patience?: number;
}

/**
 * Finds one agent's earliest path through a timetable, by A* over the gaps between stays (Phillips and Likhachev,
 * "SIPP: Safe Interval Path Planning for Dynamic Environments", 2011).
 */
export class Sipp {
  /** The nodes that all searches have expanded, as a measure of work. */
  effort = 0;
  private nodes: Int32Array;
  private end = 0;
  private buckets: Int32Array;
  private lowestBucket = 0;
  private highestBucket = 0;
  /** An idle agent may not end on one. */
  private readonly goals: ReadonlySet<number>;
  /** No path can end before this step, since until then others cross the goal. */
  private soonest = 0;
  private loneSteps = 0;
  /** As in `Terms`, or 0 when the search is exact. */
  private patience = 0;
  private chance = 0;

  constructor(
    private readonly task: Task,
    private readonly timetable: Timetable,
  ) {
    this.nodes = task.work.ints(1024 * NODE);
    this.buckets = task.work.ints(1024);
    this.goals = new Set(task.itineraries.map(({ goal }) => goal));
  }

  find(itinerary: Itinerary, { latest = FOREVER, patience = Infinity }: Terms): Path | undefined {
    const { timetable } = this;
    const { start, goal, legs, loneSteps, stopCount } = itinerary;
    this.loneSteps = loneSteps;
    this.soonest = loneSteps;
    this.patience = patience < loneSteps ? patience : 0;
    this.chance = this.task.dice(2 ** 30);
    if (goal !== NONE) {
      const last = timetable.stayAfter(goal, FOREVER) - STAY;
      this.soonest = Math.max(loneSteps, timetable.stays[last + LAST] + 1 + timetable.margin);
    }
    if (this.soonest > latest || timetable.freeUntil(start, 0) < 0) return undefined;

    this.buckets.fill(0, 0, this.highestBucket + 1);
    this.lowestBucket = this.highestBucket = 0;
    // Node 0 stands for none.
    this.end = NODE;
    this.push(timetable.stayAfter(start, 0), start, 0, 0, 0, loneSteps);
    for (let node = this.pop(); node !== 0; node = this.pop()) {
      if (++this.effort % NODES_TO_A_SPEND === 0) this.task.work.spend(2 * NODES_TO_A_SPEND);
      const { nodes } = this;
      const vertex = nodes[node + VERTEX];
      const leg = nodes[node + LEG];
      const taken = timetable.stays[nodes[node + GAP] + FIRST];
      const until = taken - 1 - timetable.margin;
      if (leg === stopCount) {
        if (taken === FOREVER && (goal === NONE ? !this.goals.has(vertex) : vertex === goal)) return this.pathTo(node);
      } else if (vertex === legs[leg].distances.root) {
        const { dwell } = legs[leg];
        const step = nodes[node + STEP] + dwell;
        const left = itinerary.tails[leg] - dwell;
        if (step <= until) this.push(nodes[node + GAP], vertex, step, leg + 1, node, left);
      }
      this.expand(node, until, itinerary, latest);
    }
    return undefined;
  }

  /** `until` is the last step that the agent may spend where it is. */
  private expand(node: number, until: number, { legs, tails }: Itinerary, latest: number): void {
    const { timetable, nodes } = this;
    const { margin } = timetable;
    const { graph } = this.task;
    const { first, heads } = graph.out;
    const vertex = nodes[node + VERTEX];
    const leg = nodes[node + LEG];
    const soonest = nodes[node + STEP] + 1;
    const degree = first[vertex + 1] - first[vertex];
    this.chance = (Math.imul(this.chance, MIXER) + 1) | 0;
    for (
      let turn = 0, edge = ((this.chance >>> 20) * degree) >>> 12;
      turn < degree;
      turn++, edge = edge + 1 === degree ? 0 : edge + 1
    ) {
      const head = heads[first[vertex] + edge];
      const left = leg < legs.length ? legs[leg].distances.at(head) + tails[leg] : 0;
      const last = Math.min(until + 1, latest - left);
      if (soonest > last || left >= FAR) continue;
      let gap = timetable.stayAfter(head, soonest + margin);
      const { stays } = timetable;
      for (; ; gap += STAY) {
        const opens = stays[gap - STAY + LAST] + 1 + margin;
        if (opens > last) break;
        const closes = Math.min(stays[gap + FIRST] - 1 - margin, last);
        let step = Math.max(opens, soonest);
        while (graph.hasDiagonals && step <= closes && timetable.isCrossed(vertex, head, step)) step++;
        // Only one that has just left that vertex, as this one is taken, can be coming the other way.
        const isSwap = step === opens && step > until && timetable.isSwap(nodes[node + GAP], gap - STAY, vertex, head);
        if (step <= closes && !isSwap) this.push(gap, head, step, leg, node, left);
        if (stays[gap + FIRST] === FOREVER) break;
      }
    }
  }

  /** `left` is the least steps from there to the end. */
  private push(gap: number, vertex: number, step: number, leg: number, parent: number, left: number): void {
    const elder = this.newestIn(gap);
    const rival = this.onLeg(elder, leg);
    if (rival !== 0 && this.nodes[rival + STEP] <= step) return;
    // Of those that can be there as soon as the goal is free, the nearest comes first.
    const delay = Math.min(Math.max(step + left - this.soonest, 0), LAST_BUCKET);
    const strict = delay > 0 ? this.loneSteps + delay : Math.min(left, this.loneSteps);
    const bucket = Math.min(this.patience === 0 ? strict : this.patience * delay + left, LAST_BUCKET);
    if (this.end === this.nodes.length) this.nodes = this.task.work.grown(this.nodes);
    if (bucket >= this.buckets.length) this.buckets = this.task.work.grown(this.buckets, bucket + 1);
    const { nodes, buckets, end: node } = this;
    this.end += NODE;
    nodes[node + GAP] = gap;
    nodes[node + VERTEX] = vertex;
    nodes[node + STEP] = step;
    nodes[node + LEG] = leg;
    nodes[node + PARENT] = parent;
    nodes[node + ELDER] = elder;
    nodes[node + NEXT_IN_BUCKET] = buckets[bucket];
    buckets[bucket] = this.timetable.stays[gap + MARK] = node;
    if (bucket < this.lowestBucket) this.lowestBucket = bucket;
    if (bucket > this.highestBucket) this.highestBucket = bucket;
  }

  private pop(): number {
    const { nodes, buckets } = this;
    while (this.lowestBucket <= this.highestBucket) {
      const node = buckets[this.lowestBucket];
      if (node === 0) this.lowestBucket++;
      else {
        buckets[this.lowestBucket] = nodes[node + NEXT_IN_BUCKET];
        if (this.onLeg(this.newestIn(nodes[node + GAP]), nodes[node + LEG]) === node) return node;
      }
    }
    return 0;
  }

  /** Marks are never wiped: one counts only if its node is of this search, and points back. */
  private newestIn(gap: number): number {
    const node = this.timetable.stays[gap + MARK];
    return node < this.end && this.nodes[node + GAP] === gap ? node : 0;
  }

  private onLeg(newest: number, leg: number): number {
    let node = newest;
    while (node !== 0 && this.nodes[node + LEG] !== leg) node = this.nodes[node + ELDER];
    return node;
  }

  private pathTo(last: number): Path {
    const { nodes } = this;
    let end = nodes[last + STEP] + 1;
    ensureWithin(this.task.limits, 'listedCells', end, 'steps in one path');
    const path = new Int32Array(end);
    for (let node = last; node !== 0; node = nodes[node + PARENT]) {
      while (end > nodes[node + STEP]) path[--end] = nodes[node + VERTEX];
    }
    return path;
  }
}
