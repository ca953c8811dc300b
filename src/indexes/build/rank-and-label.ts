import type { Meter } from '../../base/meter.js';
import { gapless } from '../graph/arcs.js';
import { entriesWithin, type IndexParts } from '../index-format.js';
import { Contraction } from './contraction.js';
import { giveUpIf, type Room } from './effort.js';
import { labelCore } from './labelling.js';
import type { Planter } from './plant-trees.js';
import type { TautGraph } from './taut-graph.js';

/** When the labels would not fit, the next try aims to fill this much of their room. */
const AIM = 0.9;
/** Where so many tries have failed, the forecast runs low, and each further try aims lower than the last. */
const TRUSTING_TRIES = 3;

/** The nodes' new numbers, which put the core first. */
export interface Numbering {
  /** By new number: the old one, and the shape. */
  readonly order: Int32Array;
  readonly shapes: Uint8Array;
  /** By old number. */
  readonly numbers: Int32Array;
}

/** What an index holds beside its graph. */
export interface Layout {
  /** By old number: two coordinates of 16 bits. */
  readonly places: ArrayLike<number>;
  describe(numbering: Numbering): { readonly parts: Partial<IndexParts>; readonly plantTrees: Planter };
}

/** Labels answer faster than contraction does, so no more nodes are contracted than it takes for the labels to fit. */
export function rankAndLabel(graph: TautGraph, layout: Layout, room: Room, meter: Meter): Partial<IndexParts> {
  const contraction = new Contraction(graph, room.work, meter);
  const lists = [...new Set([graph.forward, graph.backward])];
  const nearby = inZOrder(layout.places);
  contraction.shrinkTo(room.core);
  for (let tries = 1; ; tries++) {
    const size = contraction.coreSize;
    const numbering = renumber(nearby, graph, contraction);
    const { order, numbers, shapes } = numbering;
    const described = layout.describe(numbering);
    const [forwardArcs, backwardArcs] = lists.map((list) => list.compact(order, numbers, size, order.length));
    const parts = { ...described.parts, forwardArcs, backwardArcs };
    const entries = Math.min(entriesWithin(room.bytes, parts, size), room.entries);
    giveUpIf(entries < 0, room.tooLarge);
    const [forward, backward = forward] = lists.map((list) => gapless(list.compact(order, numbers, 0, size)));
    const turns = { shapes, taut: graph.turns.taut };
    const labelled = labelCore({ size, forward, backward, turns, plantTrees: described.plantTrees }, entries, meter);
    if ('labels' in labelled)
      return { ...parts, forwardLabels: labelled.labels[0], backwardLabels: labelled.labels[1] };
    const aim = AIM ** Math.max(2 * (tries - TRUSTING_TRIES), 1);
    contraction.shrinkTo(Math.floor((size * aim * entries) / labelled.entriesNeeded));
  }
}

function renumber(nearby: Int32Array, { turns }: TautGraph, { isContracted, coreSize }: Contraction): Numbering {
  const [order, numbers] = [new Int32Array(nearby.length), new Int32Array(nearby.length)];
  const shapes = new Uint8Array(nearby.length);
  let [nextInCore, nextContracted] = [0, coreSize];
  for (const old of nearby) {
    const node = isContracted[old] ? nextContracted++ : nextInCore++;
    order[node] = old;
    numbers[old] = node;
    shapes[node] = turns.shapes[old];
  }
  return { order, numbers, shapes };
}

/** The nodes, ordered by their coordinates' bits taken in turn, so that neighbours on the map are near in memory. */
function inZOrder(places: ArrayLike<number>): Int32Array {
  const count = places.length / 2;
  const codeOf = (node: number): number => spreadBits(places[2 * node]) + 2 * spreadBits(places[2 * node + 1]);
  const keys = Float64Array.from({ length: count }, (_, node) => codeOf(node) * count + node);
  return Int32Array.from(keys.sort(), (key) => key % count);
}

function spreadBits(whole: number): number {
  let spread = 0;
  for (let bit = 0; bit < 16; bit++) spread |= ((whole >> bit) & 1) << (2 * bit);
  return spread;
}
