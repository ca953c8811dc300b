import type { Limits } from '../../../base/limits.js';
import { type Refusal, unreadable } from '../../../base/refusal.js';
import { decimal } from '../../../contract/decimal.js';
import { quote } from '../../../contract/quote.js';
import type { Point } from '../../../grid/point.js';
import { ensureFewParts } from '../../footprint.js';
import { declaredTextOf, LINE_END } from '../../text.js';

/** As in AutoCAD. A name, like a record's type, is looked up for each copy of a block, so its length must be bounded. */
const LONGEST_NAME = 255;

const COMMENT = 999;
/** From here on, an entity's codes are those of an object inside it. */
const EMBEDDED_OBJECT = 101;

const EAST_ASIAN_PAGES = new Map(Object.entries({ 932: 'shift_jis', 936: 'gbk', 949: 'euc-kr', 950: 'big5' }));

/** A DXF file is groups, each a line with a code and one with a value. A record runs from one of code 0 to the next. */
export class DxfRecord {
  readonly codes: number[] = [];
  readonly values: string[] = [];

  constructor(
    readonly type: string,
    readonly line: number,
  ) {}

  has(code: number): boolean {
    return this.codes.includes(code);
  }

  text(code: number): string {
    return this.values[this.codes.indexOf(code)]?.trim() ?? '';
  }

  /** Of a layer or a block. */
  name(code: number): string {
    return this.text(code).slice(0, LONGEST_NAME);
  }

  number(code: number, fallback = 0): number {
    const text = this.text(code);
    return text === '' ? fallback : this.numberIn(text, code);
  }

  numbers(code: number): number[] {
    return this.values.filter((_, at) => this.codes[at] === code).map((text) => this.numberIn(text, code));
  }

  /** A point's y has the code of its x, plus 10. */
  point(code: number): Point {
    return { x: this.number(code), y: this.number(code + 10) };
  }

  /** The parts that each begin with a code, such as a polyline's vertices. */
  split(code: number): DxfRecord[] {
    const parts: DxfRecord[] = [];
    for (const [at, value] of this.values.entries()) {
      if (this.codes[at] === code) parts.push(new DxfRecord(this.type, this.line));
      parts.at(-1)?.add(this.codes[at], value);
    }
    return parts;
  }

  /** The part before the first group of a code. */
  before(code: number): DxfRecord {
    const part = new DxfRecord(this.type, this.line);
    for (let at = 0; at < this.codes.length && this.codes[at] !== code; at++) part.add(this.codes[at], this.values[at]);
    return part;
  }

  add(code: number, value: string): void {
    this.codes.push(code);
    this.values.push(value);
  }

  fault(predicate: string): Refusal {
    return unreadable(`The DXF's ${quote(this.type)} at line ${this.line} ${predicate}. Save the drawing again.`);
  }

  /** Some exporters write numbers as their locale does. */
  private numberIn(text: string, code: number): number {
    const number = decimal(text.replace(',', '.'));
    if (Number.isNaN(number)) throw this.fault(`needs a number for group ${code}, and has ${quote(text)}`);
    return number;
  }
}

/** The records of a file, one at a time, as far as its `EOF`. */
export function* recordsOf(bytes: Uint8Array, limits: Limits): Generator<DxfRecord> {
  const text = declaredTextOf(bytes, encodingIn);
  const ends = new RegExp(LINE_END, 'g');
  let [start, line] = [0, 0];
  const nextLine = (): string => {
    const end = ends.exec(text);
    const content = text.slice(start, end?.index);
    [start, line] = [end ? ends.lastIndex : text.length, line + 1];
    ends.lastIndex = start;
    return content;
  };
  let record: DxfRecord | undefined;
  for (let isEmbedded = false; start < text.length; ) {
    const written = nextLine().trim();
    if (written === '') continue;
    if (!/^-?\d{1,4}$/.test(written)) {
      throw unreadable(
        `The DXF needs a group code at line ${line}, and has ${quote(written)}. Save the drawing again.`,
      );
    }
    const [code, value] = [Number(written), nextLine()];
    isEmbedded = code !== 0 && (isEmbedded || code === EMBEDDED_OBJECT);
    if (code === 0) {
      if (record) yield record;
      record = new DxfRecord(value.trim().slice(0, LONGEST_NAME).toUpperCase(), line);
      if (record.type === 'EOF') return;
    } else if (record && code !== COMMENT && !isEmbedded) {
      record.add(code, value);
      ensureFewParts(record.codes.length, 'An entity of the DXF', limits);
    }
  }
  if (record) yield record;
}

/** Before AutoCAD 2007, text is in the Windows code page that the header names. */
function encodingIn(header: string): string {
  const [, page = '1252'] = /\$DWGCODEPAGE\s+3\s+ANSI_(\d+)/i.exec(header) ?? [];
  return EAST_ASIAN_PAGES.get(page) ?? `windows-${page}`;
}
