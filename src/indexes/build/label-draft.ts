import { BEARINGS } from '../corners/axes.js';
import type { Labels } from '../index-format.js';

/** Stands for the entry that a hub has for itself. */
export const OWN_ENTRY = -1;

/** The labels of one direction while they grow, an entry at a time. */
export class LabelDraft {
  /** By node: its hubs so far, itself included, and what each costs. */
  readonly hubs: number[][];
  readonly costs: number[][];
  count = 0;
  /** By entry, in the order they came. */
  private readonly sectors: Int32Array;
  private readonly slots: Uint16Array;
  private readonly onwardEntries: Int32Array;
  private readonly middles: Int32Array;

  constructor(nodeCount: number, room: number) {
    this.hubs = Array.from({ length: nodeCount }, () => []);
    this.costs = Array.from({ length: nodeCount }, () => Array.from(new Float64Array([0.5])).slice(1));
    this.sectors = new Int32Array(room);
    this.slots = new Uint16Array(room);
    this.onwardEntries = new Int32Array(room);
    this.middles = new Int32Array(room);
  }

  addOwn(hub: number): number {
    this.hubs[hub].push(hub);
    this.costs[hub].push(0);
    return OWN_ENTRY;
  }

  /** The way to the hub starts with an arc of this bearing and middle, and goes on as `onwardEntry` says. */
  add(node: number, hub: number, cost: number, bearing: number, middle: number, onwardEntry: number): number {
    const entry = this.count++;
    this.sectors[entry] = node * BEARINGS + bearing;
    this.slots[entry] = this.hubs[node].push(hub) - 1;
    this.costs[node].push(cost);
    this.onwardEntries[entry] = onwardEntry;
    this.middles[entry] = middle;
    return entry;
  }

  /** Sorts the entries by node and bearing. */
  finish(): Labels {
    const { count } = this;
    const sectors = new Int32Array(this.hubs.length * BEARINGS + 1);
    const places = new Int32Array(count);
    for (let entry = 0; entry < count; entry++) places[entry] = sectors[this.sectors[entry] + 1]++;
    for (let sector = 1; sector < sectors.length; sector++) sectors[sector] += sectors[sector - 1];
    for (let entry = 0; entry < count; entry++) places[entry] += sectors[this.sectors[entry]];

    const labels = {
      sectors,
      hubs: new Uint16Array(count),
      costs: new Float64Array(count),
      steps: new Int32Array(2 * count),
    };
    const ownerOf = (entry: number): number => (this.sectors[entry] / BEARINGS) | 0;
    const stepTo = (entry: number): number =>
      ownerOf(entry) | ((places[entry] - sectors[ownerOf(entry) * BEARINGS]) << 16);
    for (let entry = 0; entry < count; entry++) {
      const place = places[entry];
      const hub = this.hubs[ownerOf(entry)][this.slots[entry]];
      labels.hubs[place] = hub;
      labels.costs[place] = this.costs[ownerOf(entry)][this.slots[entry]];
      labels.steps[2 * place] = this.onwardEntries[entry] === OWN_ENTRY ? hub : stepTo(this.onwardEntries[entry]);
      labels.steps[2 * place + 1] = this.middles[entry];
    }
    return labels;
  }
}
