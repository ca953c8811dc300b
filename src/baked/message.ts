import { readFileSync } from 'node:fs';
import protobuf from 'protobufjs';
import { type Refusal, unreadable } from '../base/refusal.js';
import type { Warning } from '../grid/grid-map.js';
import type { Point } from '../grid/point.js';

const proto = readFileSync(new URL('../../proto/pathbake/v1/baked_map.proto', import.meta.url), 'utf8');

export const BAKED_MAP = protobuf.parse(proto).root.lookupType('pathbake.v1.BakedMap');

export const MAGIC = 'pathbake';
export const FORMAT_VERSION = 2;

/** An enum's number is its place here. These lists are the file's, so that no change elsewhere can renumber them. */
export const ENUMS = {
  grid: ['square', 'hex-odd-r', 'hex-even-r', 'hex-odd-q', 'hex-even-q'],
  corners: ['avoid', 'cut', 'squeeze'],
  units: ['cells', 'world', 'geo'],
  yAxis: ['down', 'up'],
  shape: ['rect', 'circle', 'polygon', 'cells'],
} as const;

/** What protobufjs makes of a field that may be absent. */
type Optional<Value> = Value | null | undefined;

export interface ShapeMessage {
  readonly type: number;
  readonly coordinates: readonly number[];
  readonly radius: number;
}

export interface ZoneMessage {
  readonly name: string;
  readonly shape: Optional<ShapeMessage>;
  readonly blocked?: Optional<boolean>;
  readonly cost?: Optional<number>;
  readonly direction?: Optional<Point>;
  readonly expiresAt?: Optional<number>;
  readonly active: boolean;
  readonly units: number;
}

export interface LinkMessage {
  readonly name: string;
  readonly from: Optional<Point>;
  readonly to: Optional<Point>;
  readonly cost: number;
  readonly oneWay: boolean;
  readonly active: boolean;
  readonly units: number;
}

export interface PlaceMessage {
  readonly name: string;
  readonly at?: Optional<Point>;
  readonly shape?: Optional<ShapeMessage>;
  readonly yaw?: Optional<number>;
  readonly label?: Optional<string>;
  readonly data?: Optional<string>;
  readonly units: number;
}

export interface MapMessage {
  readonly magic: string;
  readonly formatVersion: number;
  readonly width: number;
  readonly height: number;
  readonly grid: number;
  readonly frame: Optional<{ cellSize: number; origin: Optional<Point>; yaw: number; yAxis: number }>;
  readonly moves: number;
  readonly corners: number;
  readonly units: number;
  readonly terrains: readonly { name: string; cost: Optional<number> }[];
  readonly source: Optional<{ format: string; rule: string; offset?: Optional<Point> }>;
  readonly warnings: readonly Warning[];
  readonly edited: boolean;
  readonly zones: readonly ZoneMessage[];
  readonly links: readonly LinkMessage[];
  readonly profiles: readonly { name: string; json: string }[];
  readonly places: readonly PlaceMessage[];
  readonly importedPlaces: readonly PlaceMessage[];
  readonly geo: Optional<{ anchor: Optional<Point>; at: Optional<Point>; metersPerCell: number; turn: number }>;
  readonly cells: Uint8Array;
  readonly checksum?: Optional<number>;
}

export function damaged(cause: string): Refusal {
  return unreadable(
    `The baked map is damaged: ${cause}. Download or bake it again, and send it with curl -T or --data-binary.`,
  );
}
