import type { Static, TSchema } from '@sinclair/typebox';
import { nearMiss } from '../base/near-miss.js';
import { invalid } from '../base/refusal.js';
import { UploadOptionsSchema } from '../contract/upload-options.js';
import { NAME_PATTERN, NAME_RULE } from '../grid/name.js';
import type { Point } from '../grid/point.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { GREATEST_COST, LEAST_COST, type Terrain } from '../grid/terrain.js';
import { decimal } from './decimal.js';
import { quote } from './wording.js';

/** Options as they arrive from a query string, a form, flags or an `.options` file. */
export type OptionPairs = readonly (readonly [name: string, value: string])[];

export interface TerrainOption extends Terrain {
  /** Colours, symbols, numbers or tile ids: each reader knows which. */
  readonly match: string;
}

export interface UploadOptions extends Omit<Static<typeof UploadOptionsSchema>, 'terrain' | 'origin' | 'center'> {
  terrain?: TerrainOption[];
  origin?: Point;
  center?: Point;
}

export type OptionName = keyof UploadOptions;

const SCHEMAS: Record<string, TSchema> = UploadOptionsSchema.properties;

export function parseOptions(pairs: OptionPairs): UploadOptions {
  const texts = new Map<string, Set<string>>();
  for (const [name, text] of pairs) texts.set(name, (texts.get(name) ?? new Set<string>()).add(text));
  return Object.fromEntries([...texts].map(([name, values]) => [name, parseOption(name, [...values])]));
}

function parseOption(name: string, texts: readonly string[]): unknown {
  if (!Object.hasOwn(SCHEMAS, name)) {
    const meant = nearMiss(name, Object.keys(SCHEMAS));
    const cure = meant ? `Did you mean ${meant}?` : `The options are ${Object.keys(SCHEMAS).join(', ')}.`;
    throw invalid(`There is no upload option ${quote(name)}. ${cure}`);
  }
  if (texts.includes(''))
    throw invalid(`Option ${name} is empty. Give it a value (in a URL, # is %23), or leave it out.`);
  if (SCHEMAS[name].type === 'array') return name === 'terrain' ? texts.map(parseTerrain) : texts;
  if (texts.length > 1)
    throw invalid(`Option ${name} is both ${quote(texts[0])} and ${quote(texts[1])}. Give it once.`);
  return name === 'origin' || name === 'center' ? parsePoint(name, texts[0]) : parseScalar(name, texts[0]);
}

function parseScalar(name: string, text: string): unknown {
  const { type, enum: choices, minimum, maximum } = SCHEMAS[name];
  const value = type === 'string' ? text : decimal(text);
  if (choices !== undefined && !choices.includes(value)) {
    throw invalid(`Option ${name} must be one of ${choices.join(', ')}, not ${quote(text)}.`);
  }
  if (typeof value === 'string') return value;
  if (Number.isNaN(value) || value < minimum || value > maximum || (type === 'integer' && !Number.isInteger(value))) {
    const range = minimum === undefined ? '' : ` from ${minimum} to ${maximum}`;
    throw invalid(`Option ${name} must be a ${type === 'integer' ? 'whole ' : ''}number${range}, not ${quote(text)}.`);
  }
  return value;
}

export function parsePoint(name: string, text: string): Point {
  const coordinates = text.split(',').map(decimal);
  if (coordinates.length !== 2 || !coordinates.every((value) => Math.abs(value) <= FARTHEST_COORDINATE)) {
    throw invalid(`Option ${name} must be two numbers as x,y, such as 12,-3.5, not ${quote(text)}.`);
  }
  return { x: coordinates[0], y: coordinates[1] };
}

function parseTerrain(text: string): TerrainOption {
  const [, name, match, price] = /^([^:]*):(.+):([^:]*)$/s.exec(text) ?? [];
  const subject = `Option terrain ${quote(text)}`;
  if (match === undefined) {
    throw invalid(`${subject} must be name:match:cost, such as road:808080:0.5 or mud:~:3. In a URL, # is %23.`);
  }
  if (!NAME_PATTERN.test(name)) throw invalid(`${subject} needs a name of ${NAME_RULE}.`);
  const cost = price.toLowerCase() === 'blocked' ? null : decimal(price);
  if (cost !== null && !(cost >= LEAST_COST && cost <= GREATEST_COST)) {
    throw invalid(`${subject} needs a cost from ${LEAST_COST} to ${GREATEST_COST}, or the word blocked.`);
  }
  return { name, match, cost };
}
