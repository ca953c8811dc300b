import { type Refusal, unreadable } from '../base/refusal.js';
import { decimal } from '../contract/decimal.js';
import { quote } from '../contract/quote.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';

export type Fields = Readonly<Record<string, unknown>>;

/** An object in a level editor's file, such as a layer or a tile. Each field is checked as it is read. */
export class Part {
  readonly fields: Fields;

  /** `editor` and `label` name it in a message: `Tiled layer "Ground"`. */
  constructor(
    value: unknown,
    private readonly editor: string,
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

  /** One that is left out has no fields. */
  child(name: string): Part {
    return this.other(this.fields[name] ?? {}, `${this.label}, ${name}`);
  }

  /** `noun` is what one of them is called. */
  list(name: string, noun: string): Part[] {
    return this.items(name).map((item, index) => {
      const { name, identifier, __identifier, id } = (item ?? {}) as Fields;
      return this.other(item, `${noun} ${quote(name || identifier || __identifier || (id ?? index))}`);
    });
  }

  items(name: string): readonly unknown[] {
    const items = this.fields[name] ?? [];
    if (Array.isArray(items)) return items;
    throw this.wrong(name, 'a list');
  }

  /** Another part of the same file. */
  other(value: unknown, label = this.label): Part {
    return new Part(value, this.editor, label);
  }

  wrong(name: string, expected: string): Refusal {
    return this.fault(`needs ${expected} for ${name}, and has ${this.has(name) ? quote(this.fields[name]) : 'none'}`);
  }

  fault(predicate: string): Refusal {
    return unreadable(`${this.editor} ${this.label} ${predicate}. Save the file from ${this.editor} again.`);
  }
}
