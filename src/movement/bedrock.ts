import type { Cache } from '../base/cache.js';
import type { Meter } from '../base/meter.js';
import { bytesHeld } from '../base/shared-memory.js';
import { baseKey } from '../grid/cached-maps.js';
import { rulersOf } from '../grid/frame.js';
import type { Corners, Moves } from '../grid/grid-map.js';
import type { Lattice } from '../grid/lattice.js';
import type { LiveMap } from '../grid/live-map.js';
import { blockCodes, erode, rowsToWalls } from './erosion.js';
import { factorsOf } from './keep-away.js';
import { hasBody, type Rules } from './rules.js';

/** A base's cells as one traveller finds them, before any edit, zone or link. */
export interface Bedrock {
  /** Names all the rest. */
  readonly family: string;
  readonly lattice: Lattice;
  readonly moves: Moves;
  readonly corners: Corners;
  /** The base's codes: `VOID` where a radius does not fit, and for a block that of its dearest cell. */
  readonly codes: Uint8Array;
  /** The cost of each code; 0 is blocked. */
  readonly codeCosts: Float64Array;
  /** With `keepAway`: what each cell's cost is multiplied by, and the most that this can be. */
  readonly factors?: Float64Array;
  readonly greatestFactor?: number;
}

type Shaped = Pick<Bedrock, 'codes' | 'factors'>;

/** The cache's entry for what a body makes of a base. */
export function shapedKey(family: string): string {
  return `shaped ${family}`;
}

export function bedrockOf(map: LiveMap, rules: Rules, family: string, cache: Cache, meter: Meter): Bedrock {
  const { moves, corners, radius, size, berth } = rules;
  const { lattice } = rulersOf(map).cells;
  const { codes } = map.base;
  const codeCosts = Float64Array.from(rules.costs.slice(0, map.base.highestCode + 1));
  const shape = (): Shaped => ({
    codes: size
      ? blockCodes(lattice, codes, codeCosts, size, meter)
      : radius > 0
        ? erode(lattice, codes, codeCosts, radius, meter)
        : codes,
    factors: berth && factorsOf(lattice, measured(), berth, meter),
  });
  const measured = (): Uint16Array => {
    meter.spend(lattice.size / 8);
    return rowsToWalls(lattice, codes, codeCosts);
  };
  const shaped = hasBody(rules)
    ? cache.memo(shapedKey(family), shape, (made) => ({
        bytes: bytesHeld(made),
        needs: [baseKey(map.base)],
        isShared: true,
      }))
    : { codes };
  return { family, lattice, moves, corners, codeCosts, ...shaped, greatestFactor: berth?.cost };
}

/** What it costs to enter a cell, before any change. */
export function bareCostAt({ codes, codeCosts, factors }: Bedrock, cell: number): number {
  return factors === undefined ? codeCosts[codes[cell]] : codeCosts[codes[cell]] * factors[cell];
}
