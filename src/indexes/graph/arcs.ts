import type { UpwardArcs } from '../index-format.js';

/** What an arc stands for, when it is not a shortcut past a middle node. */
export const IN_SIGHT = -1;
export const HOP = -2;

/** A way that is dearer by no more than this share is as good: the difference is rounding. */
export const ROUNDING = 1 + 1e-13;

/** The arcs that leave each node or, read backward, those that enter it. A node's are `starts[node]` up to `ends[node]`. */
export interface Arcs {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** The node at the far end. */
  readonly heads: Int32Array;
  readonly costs: Float64Array;
  /** The contracted node that a shortcut passes, or `IN_SIGHT` or `HOP`. */
  readonly middles: Int32Array;
  /** Which way the arc sets out from each of its ends, as `bearingPair` packs them. */
  readonly bearings: Uint8Array;
}

export function bearingPair(near: number, far: number): number {
  return near | (far << 4);
}

export function nearBearing(pair: number): number {
  return pair & 15;
}

export function farBearing(pair: number): number {
  return pair >> 4;
}

/** The arc between two nodes, or `ends[node]` when there is none. */
export function findArc({ starts, ends, heads }: Arcs, node: number, head: number): number {
  let arc = starts[node];
  while (arc < ends[node] && heads[arc] !== head) arc++;
  return arc;
}

/** Arcs whose lists follow each other without gaps. */
export function gapless({ starts, heads, costs, middles, bearings }: UpwardArcs): Arcs {
  return { starts, ends: starts.subarray(1), heads, costs, middles, bearings };
}
