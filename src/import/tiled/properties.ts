import { plain } from '../names.js';
import type { Fields, Part } from '../part.js';

/** Custom properties by their names, as saved. A class property's value is an object of its members. */
export type Properties = ReadonlyMap<string, unknown>;

/**
 * Properties as the rules for collisions see them: names and values in lower case, every spelling of true and false
 * as that word, the members of class properties among the rest, and the owner's own class as `class`.
 */
export type Marks = ReadonlyMap<string, string>;

const DEEPEST_CLASS = 8;

/** Before Tiled 1.2 they were saved as one object. */
export function propertiesOf(part: Part): Properties {
  const { properties } = part.fields;
  if (!Array.isArray(properties)) return new Map(isClass(properties) ? Object.entries(properties) : []);
  return new Map(part.list('properties', 'property').map((property) => [property.text('name'), property.fields.value]));
}

/** Properties with the types that they were given, as a place's `data`. */
export function dataOf(part: Part): Fields {
  if (!Array.isArray(part.fields.properties)) return Object.fromEntries(propertiesOf(part));
  const properties = part.list('properties', 'property');
  return Object.fromEntries(properties.map((one) => [one.text('name'), one.fields.typed ?? one.fields.value]));
}

/** Tiled 1.9 saved a tile's or an object's class as `class`, and the releases before and after it as `type`. */
export function classOf(tileOrObject: Part): string {
  return tileOrObject.text('class') || tileOrObject.text('type');
}

export function marksOf(properties: Properties, className: string): Marks {
  const marks = new Map(className === '' ? [] : [['class', plain(className)]]);
  for (const [name, value] of membersOf(properties.values(), 1)) {
    if (marks.get(name) !== 'true') marks.set(name, value);
  }
  for (const [name, value] of properties) {
    if (!isClass(value)) marks.set(plain(name), wordFor(value));
  }
  return marks;
}

function* membersOf(values: Iterable<unknown>, depth: number): Generator<[name: string, value: string]> {
  if (depth > DEEPEST_CLASS) return;
  for (const members of [...values].filter(isClass)) {
    for (const [name, value] of Object.entries(members)) {
      if (!isClass(value)) yield [plain(name), wordFor(value)];
    }
    yield* membersOf(Object.values(members), depth + 1);
  }
}

function isClass(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function wordFor(value: unknown): string {
  const word = typeof value === 'object' ? '' : plain(String(value ?? ''));
  if (['yes', '1'].includes(word)) return 'true';
  return ['no', '0', ''].includes(word) ? 'false' : word;
}

export function isTrue(value: unknown): boolean {
  return wordFor(value) === 'true';
}
