import { parseDocument } from 'yaml';
import { Refusal, unreadable } from '../../base/refusal.js';
import { decimal } from '../../contract/decimal.js';
import { quote } from '../../contract/quote.js';
import type { Point } from '../../grid/point.js';
import { FARTHEST_COORDINATE } from '../../grid/shape.js';
import { LINE_END, textOf } from '../text.js';
import { CURL_HINT, causeOf } from '../wording.js';

const MODES = ['trinary', 'scale', 'raw'] as const;

/** A map's YAML file is seven short lines. */
const MOST_YAML_BYTES = 2 ** 16;

export interface RosSettings {
  readonly image: string;
  readonly resolution: number;
  readonly origin: Point;
  readonly yaw: number;
  readonly mode: (typeof MODES)[number];
  readonly negate: boolean;
  readonly free: number;
  readonly occupied: number;
}

type Keys = ReadonlyMap<string, unknown>;

export function readRosSettings(bytes: Uint8Array): RosSettings {
  const keys = parseKeys(bytes);
  const mode = MODES.find((name) => name === wordOf(keys.get('mode') || 'trinary'));
  if (mode === undefined) throw wrong(keys, 'mode', `one of ${MODES.join(', ')}`);
  const image = keys.get('image');
  return {
    image: typeof image === 'string' ? image : 'map.pgm',
    resolution: numberOf(
      keys,
      'resolution',
      1 / FARTHEST_COORDINATE,
      FARTHEST_COORDINATE,
      'metres a pixel, such as 0.05',
    ),
    ...poseOf(keys),
    mode,
    negate: negateOf(keys),
    ...(mode === 'raw' ? { free: 0, occupied: 1 } : thresholdsOf(keys)),
  };
}

function parseKeys(bytes: Uint8Array): Keys {
  if (bytes.length > MOST_YAML_BYTES) {
    throw new Refusal(
      'LIMIT_EXCEEDED',
      `The YAML file has ${bytes.length} bytes; the fixed limit is ${MOST_YAML_BYTES}. Remove what is not about the map.`,
    );
  }
  // OpenCV writes a first line that is not YAML.
  const text = textOf(bytes)
    .split(LINE_END)
    .join('\n')
    .replaceAll('\u00a0', ' ')
    .replace(/^%YAML:.*/, '');
  try {
    // Every scalar stays text, so that `0.` and `no` do not depend on a YAML version.
    const document = parseDocument(text, { schema: 'failsafe' });
    if (document.errors.length > 0) throw document.errors[0];
    const pairs: Map<unknown, unknown> = document.toJS({ mapAsMap: true });
    if (!(pairs instanceof Map)) throw new Error('it is not a list of keys, each as "name: value"');
    return new Map([...pairs].map(([key, value]) => [wordOf(key), value]));
  } catch (error) {
    throw unreadable(
      `The ROS map's YAML file cannot be read: ${causeOf(error)}. ${text.includes('\n') ? 'Mend it.' : CURL_HINT}`,
    );
  }
}

function poseOf(keys: Keys): { origin: Point; yaw: number } {
  const pose = keys.get('origin');
  const numbers = Array.isArray(pose) ? pose.map((value) => decimal(wordOf(value))) : [];
  const [x, y, yaw = 0] = numbers;
  if ([2, 3].includes(numbers.length) && numbers.every((value) => Math.abs(value) <= FARTHEST_COORDINATE)) {
    return { origin: { x, y }, yaw };
  }
  throw wrong(keys, 'origin', 'three numbers as [x, y, yaw], such as [-10.0, -10.0, 0.0]');
}

function negateOf(keys: Keys): boolean {
  const word = wordOf(keys.get('negate') ?? '0');
  if (decimal(word) === 1 || /^(true|yes|on)$/.test(word)) return true;
  if (decimal(word) === 0 || /^(false|no|off)$/.test(word)) return false;
  throw wrong(keys, 'negate', '0, 1, true or false');
}

function thresholdsOf(keys: Keys): { free: number; occupied: number } {
  const occupied = numberOf(keys, 'occupied_thresh', 0, 1, 'a number from 0 to 1, such as 0.65');
  return {
    occupied,
    free: numberOf(keys, 'free_thresh', 0, occupied, 'a number from 0 to occupied_thresh, such as 0.196'),
  };
}

function numberOf(keys: Keys, name: string, least: number, most: number, expected: string): number {
  const value = decimal(wordOf(keys.get(name)));
  if (value >= least && value <= most) return value;
  throw wrong(keys, name, expected);
}

function wordOf(value: unknown): string {
  return typeof value === 'string' ? value.trim().toLowerCase() : '';
}

function wrong(keys: Keys, name: string, expected: string): Refusal {
  const value = keys.get(name);
  const shown = Array.isArray(value) ? `[${value.map(wordOf).join(', ')}]` : value;
  const fault = value === undefined ? `has no ${name}` : `gives ${name} as ${quote(shown)}`;
  return unreadable(`The ROS map's YAML file ${fault}. It must be ${expected}.`);
}
