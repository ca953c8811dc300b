// A baked file can be uploaded, so nothing in it is trusted: each value is held to what the API would accept.

import { NAME_PATTERN } from '../grid/name.js';
import type { Point } from '../grid/point.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { GREATEST_COST, LEAST_COST } from '../grid/terrain.js';
import { damaged, ENUMS } from './message.js';

export function wellNamed<Item extends { name: string }>(items: readonly Item[], kind: string): readonly Item[] {
  const names = new Set(items.map(({ name }) => name));
  ensure(names.size === items.length && items.every(({ name }) => NAME_PATTERN.test(name)), `the name of a ${kind}`);
  return items;
}

export function member<Name extends keyof typeof ENUMS>(name: Name, number: number): (typeof ENUMS)[Name][number] {
  ensure(number in ENUMS[name], `${name} ${number}`);
  return ENUMS[name][number];
}

export function pointOf(point: Point | null | undefined, what: string, reach = FARTHEST_COORDINATE): Point {
  const coordinate = (value = 0): number => between(value, -reach, reach, what);
  return { x: coordinate(point?.x), y: coordinate(point?.y) };
}

export function costOf(cost: number, owner: string): number {
  return between(cost, LEAST_COST, GREATEST_COST, `the cost of ${owner}`);
}

export function between(value: number, least: number, most: number, what: string): number {
  ensure(value >= least && value <= most, what);
  return value;
}

export function ensure(holds: boolean, what: string): asserts holds {
  if (!holds) throw damaged(`${what} cannot be right`);
}
