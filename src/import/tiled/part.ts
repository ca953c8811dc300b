import { type Refusal, unreadable } from '../../base/refusal.js';
import { decimal } from '../../contract/decimal.js';
import { quote } from '../../contract/quote.js';
import type { Point } from '../../grid/point.js';
import { FARTHEST_COORDINATE } from '../../grid/shape.js';

export type Fields = Readonly<Record<string, unknown>>;

/** Custom properties by their names in lower case. */
export type Properties = ReadonlyMap<string, unknown>;

/** A map, layer, tileset, tile or object in the shape of Tiled's JSON. Each field is checked as it is read. */
export class Part {
  readonly fields: Fields;

  /** `label` names it in a message: `layer "Ground"`. */
  constructor(
    value: unknown,
    readonly label: string,
  ) {
    if (typeof value !== 'object' || value === null) throw this.fault(`is ${quote(value)}, not an object`);
    this.fields = value as Fields;
  }

  has(name: string): boolean {
    return this.fields[name] != null;
  }

  text(name: string): string {
    const value = this.fields[name] ?? '';
    if (typeof value === 'object') throw this.wrong(name, 'text');
    return String(value);
  }

  /** XML gives every number as text. */
  number(name: string, fallback?: number): number {
    const value = this.fields[name] ?? fallback;
    const number = typeof value === 'string' ? decimal(value) : value;
    if (typeof number === 'number' && Math.abs(number) <= FARTHEST_COORDINATE) return number;
    throw this.wrong(name, 'a number');
  }

  whole(name: string, least: number, fallback?: number): number {
    const number = this.number(name, fallback);
    if (Number.isInteger(number) && number >= least) return number;
    throw this.wrong(name, least > -Infinity ? `a whole number from ${least}` : 'a whole number');
  }

  /** `noun` is what one of them is called. */
  list(name: string, noun: string): Part[] {
    const items = this.fields[name] ?? [];
    if (!Array.isArray(items)) throw this.wrong(name, 'a list');
    return items.map((item, index) => new Part(item, `${noun} ${quote(item?.name || (item?.id ?? index))}`));
  }

  /** Before Tiled 1.2 they were saved as one object. */
  properties(): Properties {
    const { properties } = this.fields;
    const entries = Array.isArray(properties)
      ? this.list('properties', 'property').map((property) => [property.text('name'), property.fields.value] as const)
      : Object.entries(typeof properties === 'object' ? (properties ?? {}) : {});
    return new Map(entries.map(([name, value]) => [name.trim().toLowerCase(), value]));
  }

  /** XML has the points of a polygon as "x,y x,y". They are cut apart only here, one at a time. */
  *points(name: string): Generator<Point> {
    const value = this.fields[name];
    const label = `${this.label}, point`;
    const pointOf = (part: Part): Point => ({ x: part.number('x'), y: part.number('y') });
    if (typeof value !== 'string') return yield* this.list(name, label).map(pointOf);
    for (const [pair] of value.matchAll(/\S+/g)) {
      const [x, y] = pair.split(',', 2);
      yield pointOf(new Part({ x, y }, label));
    }
  }

  wrong(name: string, expected: string): Refusal {
    return this.fault(`needs ${expected} for ${name}, and has ${this.has(name) ? quote(this.fields[name]) : 'none'}`);
  }

  fault(predicate: string): Refusal {
    return unreadable(`Tiled ${this.label} ${predicate}. Save the file from Tiled again.`);
  }
}

export function isTrue(value: unknown): boolean {
  return value === true || value === 1 || (typeof value === 'string' && /^(true|yes|1)$/i.test(value.trim()));
}
