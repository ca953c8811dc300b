import { type Limits, overLimit } from '../base/limits.js';
import { invalid } from '../base/refusal.js';
import { quote } from '../contract/quote.js';
import { BASIC_TERRAINS, isCost, OPEN, type Terrain, WALL } from '../grid/terrain.js';
import type { UploadOptions } from './options.js';

/** The terrains of a map that is being read, and their codes. */
export class TerrainTable {
  readonly terrains: Terrain[] = [...BASIC_TERRAINS];

  constructor(private readonly limits: Limits) {}

  /** The number of terrains that can still be added. */
  get room(): number {
    return this.limits.terrains - this.terrains.length;
  }

  /** Adds the terrains of the options. `split` reads a match; the answer is the code of each thing matched. */
  declare<Key>({ terrain = [] }: UploadOptions, split: (match: string, option: string) => Key[]): Map<Key, number> {
    const codes = new Map<Key, number>();
    for (const { name, match, cost } of terrain) {
      const code = this.codeOf({ name, cost });
      const known = this.terrains[code - 1].cost;
      if (known !== cost) {
        throw invalid(
          `Option terrain gives ${name} a second cost: it is already ${known ?? 'blocked'}. Use another name.`,
        );
      }
      for (const key of split(match, 'terrain')) {
        if ((codes.get(key) ?? code) !== code) throw invalid(`Option terrain gives ${quote(match)} to two terrains.`);
        codes.set(key, code);
      }
    }
    return codes;
  }

  /** The first terrain of a name stands, so an option can give one of a format's own terrains another cost. */
  codeOf(terrain: Terrain): number {
    const index = this.terrains.findIndex(({ name }) => name === terrain.name);
    if (index >= 0) return index + 1;
    if (this.terrains.length >= this.limits.terrains) {
      throw overLimit(
        this.limits,
        'terrains',
        `Terrain ${terrain.name} is one too many (each different cost is a terrain)`,
      );
    }
    return this.terrains.push(terrain);
  }

  /** The code for a cost that a file states, or undefined if no terrain can have it. 0 or less is a wall. */
  codeOfCost(cost: number): number | undefined {
    if (cost <= 0) return WALL;
    if (cost === 1) return OPEN;
    return isCost(cost) ? this.codeOf({ name: `cost-${cost}`, cost }) : undefined;
  }
}
