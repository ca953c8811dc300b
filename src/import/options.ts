import type { Static } from '@sinclair/typebox';
import { invalid } from '../base/refusal.js';
import { decimal } from '../contract/decimal.js';
import { parsePoint } from '../contract/point-option.js';
import { quote } from '../contract/quote.js';
import { UploadOptionsSchema } from '../contract/upload-options.js';
import { readUrlValues } from '../contract/validate.js';
import { isLonLat } from '../grid/globe.js';
import { NAME_PATTERN, NAME_RULE } from '../grid/name.js';
import type { Point } from '../grid/point.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { GREATEST_COST, isCost, LEAST_COST, type Terrain } from '../grid/terrain.js';

/** Options as they arrive from a query string, a form, flags or an `.options` file. */
export type OptionPairs = readonly (readonly [name: string, value: string])[];

interface TerrainOption extends Terrain {
  /** Colours, symbols, numbers or tile ids: each reader knows which. */
  readonly match: string;
}

export type PointPair = readonly [Point, Point];

export interface UploadOptions
  extends Omit<Static<typeof UploadOptionsSchema>, 'terrain' | 'origin' | 'center' | 'lines' | 'geo' | 'crop'> {
  lines?: { readonly first: number; readonly last: number };
  terrain?: TerrainOption[];
  origin?: Point;
  center?: Point;
  geo?: PointPair[];
  crop?: PointPair;
}

export type OptionName = keyof UploadOptions;

export function parseOptions(pairs: OptionPairs): UploadOptions {
  const [empty] =
    pairs.find(([name, text]) => text === '' && Object.hasOwn(UploadOptionsSchema.properties, name)) ?? [];
  if (empty) throw invalid(`Option ${empty} is empty. Give it a value (in a URL, # is %23), or leave it out.`);
  const values = readUrlValues(UploadOptionsSchema, asQuery(pairs), 'query');
  const { terrain, origin, center, lines, geo, crop, ...rest } = values;
  return {
    ...rest,
    ...(terrain && { terrain: terrain.map(parseTerrain) }),
    ...(origin && { origin: parsePoint('origin', origin) }),
    ...(center && { center: parsePoint('center', center) }),
    ...(lines && { lines: parseLines(lines) }),
    ...(geo && { geo: geo.map(parsePin) }),
    ...(crop && { crop: parseCrop(crop) }),
  };
}

/** A name with several different values has a list of them. */
function asQuery(pairs: OptionPairs): Record<string, string | string[]> {
  const texts = new Map<string, Set<string>>();
  for (const [name, text] of pairs) texts.set(name, (texts.get(name) ?? new Set<string>()).add(text));
  return Object.fromEntries([...texts].map(([name, [...values]]) => [name, values.length > 1 ? values : values[0]]));
}

function parseLines(text: string): UploadOptions['lines'] {
  const [, from, to] = /^(\d+)-(\d*)$/.exec(text) ?? [];
  const [first, last] = [Number(from), to ? Number(to) : Infinity];
  if (first >= 1 && first <= last) return { first, last };
  throw invalid(`Option lines ${quote(text)} must be first-last, from 1, such as 2-40, or 2- for all from line 2.`);
}

function parsePin(text: string): PointPair {
  const pin = pairIn(text);
  if (pin && isLonLat(pin[1])) return pin;
  throw invalid(
    `Option geo ${quote(text)} must be x,y,lon,lat, such as 0,0,2.2945,48.8584, with the longitude within ±180 and the latitude within ±90.`,
  );
}

function parseCrop(text: string): PointPair {
  const corners = pairIn(text);
  if (corners && corners[0].x !== corners[1].x && corners[0].y !== corners[1].y) return corners;
  throw invalid(`Option crop ${quote(text)} must be two opposite corners as x,y,x,y, such as 0,0,40,25.`);
}

function pairIn(text: string): PointPair | undefined {
  const numbers = text.split(',').map(decimal);
  if (numbers.length !== 4 || !numbers.every((number) => Math.abs(number) <= FARTHEST_COORDINATE)) return undefined;
  return [
    { x: numbers[0], y: numbers[1] },
    { x: numbers[2], y: numbers[3] },
  ];
}

function parseTerrain(text: string): TerrainOption {
  const [, name, match, price] = /^([^:]*):(.+):([^:]*)$/s.exec(text) ?? [];
  const subject = `Option terrain ${quote(text)}`;
  if (match === undefined) {
    throw invalid(`${subject} must be name:match:cost, such as road:808080:0.5 or mud:~:3. In a URL, # is %23.`);
  }
  if (!NAME_PATTERN.test(name)) throw invalid(`${subject} needs a name of ${NAME_RULE}.`);
  const cost = price.toLowerCase() === 'blocked' ? null : decimal(price);
  if (cost !== null && !isCost(cost)) {
    throw invalid(`${subject} needs a cost from ${LEAST_COST} to ${GREATEST_COST}, or the word blocked.`);
  }
  return { name, match, cost };
}
