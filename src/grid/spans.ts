/**
 * A value for some of a map's cells, by stretches of neighbouring cells: three numbers each, its first cell, the cell
 * after its last, and its value. They rise and do not overlap, and those that touch differ in value. Edits, shapes and
 * whatever else covers little of a map are kept so, and cost by what they cover. No list is changed once it is made.
 */
export type Spans = Float64Array;

/** The numbers that one span takes. */
export const SPAN = 3;

export const NO_SPANS: Spans = new Float64Array(0);

/** As a span's value in `overlaid`, it takes away what is under it. */
export const ERASE = -1;

/** A stretch of one row is shorter than this, so it and its first cell fit one number that sorts. */
const LONGEST_STRETCH = 2 ** 16;

/** A list that fills this much of its room keeps the rest, and is not copied. */
const NEARLY_FULL = 0.97;

/** Lists are compared in blocks of this many numbers, which native code does four times as fast. */
const BLOCK = 512;

/** Makes a list from spans that come in order. */
export class SpanWriter {
  private numbers: Float64Array;
  private length = 0;

  constructor(room = 0) {
    this.numbers = room === 0 ? NO_SPANS : new Float64Array(room);
  }

  /** A span may overlap the last one if it has the same value. */
  add(first: number, end: number, value: number): void {
    const { length } = this;
    if (first >= end) return;
    if (length > 0 && this.numbers[length - 2] >= first && this.numbers[length - 1] === value) {
      this.numbers[length - 2] = Math.max(this.numbers[length - 2], end);
      return;
    }
    this.makeRoom(SPAN);
    this.numbers[length] = first;
    this.numbers[length + 1] = end;
    this.numbers[length + 2] = value;
    this.length += SPAN;
  }

  /** Adds the part of a list that lies from cell `first` up to `end`. */
  addPart(spans: Spans, first: number, end: number): void {
    const start = spanFrom(spans, first);
    const last = spanFrom(spans, end);
    if (start < last) {
      this.add(Math.max(spans[start], first), spans[start + 1], spans[start + 2]);
      this.makeRoom(last - start);
      this.numbers.set(spans.subarray(start + SPAN, last), this.length);
      this.length += last - start - SPAN;
    }
    if (last < spans.length) this.add(Math.max(spans[last], first), end, spans[last + 2]);
  }

  finish(): Spans {
    const { numbers, length } = this;
    if (length === 0) return NO_SPANS;
    return length > NEARLY_FULL * numbers.length ? numbers.subarray(0, length) : numbers.slice(0, length);
  }

  private makeRoom(more: number): void {
    if (this.length + more <= this.numbers.length) return;
    const { numbers } = this;
    this.numbers = new Float64Array(Math.max(2 * (this.length + more), 8 * SPAN));
    this.numbers.set(numbers);
  }
}

/** Makes a set of cells, a list whose value is always 1, from stretches of rows in any order. */
export class CellGatherer {
  private readonly stretches: number[] = [];

  add(first: number, end: number): void {
    this.stretches.push(first * LONGEST_STRETCH + end - first);
  }

  finish(): Spans {
    const cells = new SpanWriter();
    for (const stretch of Float64Array.from(this.stretches).sort()) {
      const first = Math.floor(stretch / LONGEST_STRETCH);
      cells.add(first, first + stretch - first * LONGEST_STRETCH, 1);
    }
    return cells.finish();
  }
}

/** Where the first span starts in the list that holds this cell or a later one; the list's length if none does. */
export function spanFrom(spans: Spans, cell: number): number {
  let low = 0;
  for (let high = spans.length / SPAN; low < high; ) {
    const middle = (low + high) >> 1;
    if (spans[middle * SPAN + 1] <= cell) low = middle + 1;
    else high = middle;
  }
  return low * SPAN;
}

export function valueAt(spans: Spans, cell: number): number | undefined {
  const at = spanFrom(spans, cell);
  return at < spans.length && spans[at] <= cell ? spans[at + 2] : undefined;
}

export function cellCount(spans: Spans): number {
  let count = 0;
  for (let at = 0; at < spans.length; at += SPAN) count += spans[at + 1] - spans[at];
  return count;
}

export type SpanVisitor = (first: number, end: number, value: number) => void;

/** Visits the spans, cut to the cells from `first` up to `end`. */
export function forEachSpan(spans: Spans, visit: SpanVisitor, first = 0, end = Infinity): void {
  for (let at = spanFrom(spans, first); at < spans.length && spans[at] < end; at += SPAN) {
    visit(Math.max(spans[at], first) | 0, Math.min(spans[at + 1], end) | 0, spans[at + 2]);
  }
}

/** `under`, with the values of `over` wherever that has one. What `over` leaves alone is copied in bulk. */
export function overlaid(under: Spans, over: Spans): Spans {
  if (over.length === 0) return under;
  const result = new SpanWriter(under.length + 2 * over.length);
  let done = 0;
  for (let at = 0; at < over.length; at += SPAN) {
    if (done < over[at]) result.addPart(under, done, over[at]);
    done = over[at + 1];
    if (over[at + 2] !== ERASE) result.add(over[at], done, over[at + 2]);
  }
  result.addPart(under, done, Infinity);
  return result.finish();
}

/** The same cells, all with one value. */
export function withValue(spans: Spans, value: number): Spans {
  return spans.map((number, at) => (at % SPAN === 2 ? value : number));
}

/** The set of cells that one list has a value for and the other has none or another. */
export function differences(before: Spans, after: Spans): Spans {
  if (before === after) return NO_SPANS;
  const [one, other] = withoutCommonEnds(before, after);
  const cells = new SpanWriter();
  for (let a = 0, b = 0, done = 0; a < one.length || b < other.length; ) {
    const firstOfOne = a < one.length ? Math.max(one[a], done) : Infinity;
    const firstOfOther = b < other.length ? Math.max(other[b], done) : Infinity;
    if (firstOfOne < firstOfOther) done = Math.min(one[a + 1], firstOfOther);
    else if (firstOfOther < firstOfOne) done = Math.min(other[b + 1], firstOfOne);
    else done = Math.min(one[a + 1], other[b + 1]);
    if (firstOfOne !== firstOfOther || one[a + 2] !== other[b + 2]) {
      cells.add(Math.min(firstOfOne, firstOfOther), done, 1);
    }
    if (a < one.length && one[a + 1] === done) a += SPAN;
    if (b < other.length && other[b + 1] === done) b += SPAN;
  }
  return cells.finish();
}

/** Most changes are small, and leave all but a few spans as they were. */
function withoutCommonEnds(one: Spans, other: Spans): [Spans, Spans] {
  const shorter = Math.min(one.length, other.length);
  const [ones, others] = [bytesOf(one), bytesOf(other)];
  const areAlike = (at: number, otherAt: number): boolean =>
    ones.compare(others, 8 * otherAt, 8 * (otherAt + BLOCK), 8 * at, 8 * (at + BLOCK)) === 0;
  let [head, tail] = [0, 0];
  while (head + BLOCK <= shorter && areAlike(head, head)) head += BLOCK;
  while (head < shorter && one[head] === other[head]) head++;
  head -= head % SPAN;
  while (head + tail + BLOCK <= shorter && areAlike(one.length - tail - BLOCK, other.length - tail - BLOCK))
    tail += BLOCK;
  while (head + tail < shorter && one[one.length - 1 - tail] === other[other.length - 1 - tail]) tail++;
  tail -= tail % SPAN;
  return [one.subarray(head, one.length - tail), other.subarray(head, other.length - tail)];
}

function bytesOf({ buffer, byteOffset, byteLength }: Spans): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** The part of a list that lies from cell `first` up to `end`. */
export function partOf(spans: Spans, first: number, end: number): Spans {
  const part = new SpanWriter();
  part.addPart(spans, first, end);
  return part.finish();
}

/** Whether a list has a value for any cell from `first` up to `end`. */
export function hasAnyOf(spans: Spans, first: number, end: number): boolean {
  const at = spanFrom(spans, first);
  return at < spans.length && spans[at] < end;
}
