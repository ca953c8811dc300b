import { BEARINGS } from './subgoals/axes.js';

/** "PBIX", as the first four bytes read on a little-endian machine. */
const MAGIC = 0x58494250;
const ALIGNMENT = 8;

/** Raised with each change to the layout. An index is a cache, so an older one is rebuilt, not migrated. */
export const INDEX_FORMAT = 10;

/** How the surface that it was built for differs from its bedrock: its patch, and `Hops.toNumbers`. */
const SURFACE = { costs: Float64Array, bans: Float64Array, hops: Float64Array } as const;

const GEOMETRY = {
  /** A run for each spot and direction, where `RunLayout` says. */
  runs: Uint8Array,
  /** Laid out likewise, as `measureLeaps` gives them. There are none where sweeps are short anyway. */
  leaps: Uint8Array,
  /** The spots of the nodes as a `SpotSet`, and the node that each member is. The core's nodes are numbered first. */
  nodeSpots: Int32Array,
  nodesByRank: Int32Array,
  /** By node: the cell, `q` and `r`, and the shape. */
  cells: Int32Array,
  places: Int16Array,
  shapes: Uint8Array,
} as const;

/** In place of the geometry, for lines at any angle. `Bends` explains them. */
const BENDS = {
  /** The corners as a `SpotSet`, and where the bends of each start. */
  corners: Int32Array,
  starts: Int32Array,
  numbers: Float64Array,
} as const;

/** The graph's numbers for the bends. The core's nodes are numbered first. */
const BEND_NODES = { nodesByBend: Int32Array, bendsByNode: Int32Array, shapes: Uint8Array } as const;

/** The bends that each part of the map has in sight, as `views.ts` describes. A map may do without. */
const VIEWS = {
  /** By cell: the number of its rectangle. */
  rectangles: Int32Array,
  /** By rectangle: where its windows start. */
  starts: Int32Array,
  windows: Int32Array,
} as const;

/** The arcs from each contracted node to nodes that outlasted it, as in `Arcs`. */
const UPWARD = {
  starts: Int32Array,
  heads: Int32Array,
  costs: Float64Array,
  middles: Int32Array,
  bearings: Uint8Array,
} as const;

/** Each core node's label: hubs, and the cheapest way to each. A node is also its own hub, which is not listed. */
const LABELS = {
  /** Where the entries start that set out from `node` along `bearing`, at `node * BEARINGS + bearing`. */
  sectors: Int32Array,
  /** By node: the set of bearings that have entries. */
  bearings: Uint16Array,
  hubs: Uint16Array,
  costs: Float64Array,
  /** The entry's place in its hub's tree. */
  twigs: Uint16Array,
  /** By hub: where its tree of ways starts. The hub itself has place 0. */
  roots: Int32Array,
  /** Two words a place, as `hub-trees.ts` describes. */
  trees: Int32Array,
} as const;

const PARTS = {
  surface: SURFACE,
  geometry: GEOMETRY,
  bends: BENDS,
  bendNodes: BEND_NODES,
  views: VIEWS,
  /** The rest are empty in an index that has no labels. */
  forwardArcs: UPWARD,
  forwardLabels: LABELS,
  /** These two are empty when every route costs the same both ways. */
  backwardArcs: UPWARD,
  backwardLabels: LABELS,
} as const;

type ArrayKind =
  | Uint8ArrayConstructor
  | Int16ArrayConstructor
  | Uint16ArrayConstructor
  | Int32ArrayConstructor
  | Float64ArrayConstructor;
type ArraysOf<Kinds> = { readonly [Name in keyof Kinds]: Kinds[Name] extends { prototype: infer Made } ? Made : never };
type LooseParts = Record<string, Record<string, ArrayKind['prototype']> | undefined>;

export type Geometry = ArraysOf<typeof GEOMETRY>;
export type UpwardArcs = ArraysOf<typeof UPWARD>;
export type Labels = ArraysOf<typeof LABELS>;
export type IndexParts = { readonly [Part in keyof typeof PARTS]: ArraysOf<(typeof PARTS)[Part]> };

const BYTES_PER_ENTRY = 20;
const BYTES_PER_LABEL = 4 * BEARINGS + 6;
/** Hubs are numbered in 16 bits. */
export const LARGEST_CORE = 2 ** 16 - 1;

const ARRAYS = Object.entries(PARTS).flatMap(([part, kinds]) =>
  Object.entries<ArrayKind>(kinds).map(([name, Kind]) => ({ part, name, Kind })),
);

/** The magic, the format, and the length of each array. The arrays follow in order. */
const HEADER_WORDS = 2 + ARRAYS.length;

/** How many label entries fit beside the other parts. It is negative when not even empty labels do. */
export function entriesWithin(budget: number, parts: Partial<IndexParts>, coreSize: number): number {
  const labelCount = parts.backwardArcs === undefined ? coreSize : 2 * coreSize;
  const padding = ARRAYS.length * ALIGNMENT;
  return Math.floor((budget - packedSize(parts) - padding - labelCount * BYTES_PER_LABEL) / BYTES_PER_ENTRY);
}

function packedSize(parts: Partial<IndexParts>): number {
  return offsetsFor(lengthsOf(parts))[ARRAYS.length];
}

export function packIndex(parts: Partial<IndexParts>): SharedArrayBuffer {
  const buffer = new SharedArrayBuffer(packedSize(parts));
  new Uint32Array(buffer, 0, HEADER_WORDS).set([MAGIC, INDEX_FORMAT, ...lengthsOf(parts)]);
  const packed: LooseParts = unpackIndex(buffer);
  for (const { part, name } of ARRAYS) packed[part]?.[name].set((parts as LooseParts)[part]?.[name] ?? []);
  return buffer;
}

/** Views of the buffer; nothing is copied. */
export function unpackIndex(buffer: SharedArrayBuffer): IndexParts {
  const [magic, format, ...lengths] = new Uint32Array(buffer, 0, Math.min(HEADER_WORDS, buffer.byteLength >>> 2));
  const offsets = offsetsFor(lengths);
  if (magic !== MAGIC || format !== INDEX_FORMAT || offsets[ARRAYS.length] !== buffer.byteLength) {
    throw new Error(`The buffer is not a whole index of format ${INDEX_FORMAT}.`);
  }
  const parts: LooseParts = {};
  for (const [index, { part, name, Kind }] of ARRAYS.entries()) {
    parts[part] ??= {};
    parts[part][name] = new (Kind as Uint8ArrayConstructor)(buffer, offsets[index], lengths[index]);
  }
  return parts as IndexParts;
}

function lengthsOf(parts: LooseParts): number[] {
  return ARRAYS.map(({ part, name }) => parts[part]?.[name].length ?? 0);
}

/** Where each array starts, and then where the last one ends. */
function offsetsFor(lengths: readonly number[]): number[] {
  const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
  const offsets = [aligned(HEADER_WORDS * Uint32Array.BYTES_PER_ELEMENT)];
  for (const [index, { Kind }] of ARRAYS.entries()) {
    offsets.push(offsets[index] + aligned(lengths[index] * Kind.BYTES_PER_ELEMENT));
  }
  return offsets;
}
