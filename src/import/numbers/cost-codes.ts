import type { Warning } from '../../grid/grid-map.js';
import { BASIC_TERRAINS, VOID } from '../../grid/terrain.js';
import { roundCosts } from '../round-costs.js';
import type { TerrainTable } from '../terrain-table.js';

/**
 * Terrain codes for costs that come one by one, before it is known whether they all fit. Those that fit get a code for
 * the time being. Only the cells of the others, which have the code `VOID` until `settle`, need their costs kept.
 */
export class CostCodes {
  private readonly firstCode: number;
  private readonly coded = new Map<number, number>();
  private uncoded = new Float64Array(1024);
  private uncodedCount = 0;

  constructor(private readonly table: TerrainTable) {
    this.firstCode = table.terrains.length + 1;
  }

  codeOf(cost: number): number {
    if (cost === BASIC_TERRAINS[0].cost) return this.table.codeOf(BASIC_TERRAINS[0]);
    if (!this.coded.has(cost) && this.coded.size < this.table.room) {
      this.coded.set(cost, this.firstCode + this.coded.size);
    }
    return this.coded.get(cost) ?? VOID;
  }

  /** To be called for each cell that was given `VOID`, in the order of the cells. */
  keep(cost: number): void {
    if (this.uncodedCount === this.uncoded.length) {
      const larger = new Float64Array(Math.ceil(1.5 * this.uncodedCount));
      larger.set(this.uncoded);
      this.uncoded = larger;
    }
    this.uncoded[this.uncodedCount++] = cost;
  }

  /** Adds the terrains, rounded if they are too many, and gives the cells their codes for good. */
  settle(cells: Uint8Array): readonly Warning[] {
    if (this.coded.size + this.uncodedCount === 0) return [];
    for (const cost of this.coded.keys()) this.keep(cost);
    const { round, warnings } = roundCosts(this.uncoded.subarray(0, this.uncodedCount), this.table.room);
    const codesByLevel = new Map<number, number>();
    const finalCodeOf = (cost: number): number => {
      const level = round(cost);
      if (!codesByLevel.has(level)) codesByLevel.set(level, this.table.codeOfCost(level) as number);
      return codesByLevel.get(level) as number;
    };
    const finalCodes = Uint8Array.from({ length: 256 }, (_, code) => code);
    for (const [cost, code] of this.coded) finalCodes[code] = finalCodeOf(cost);
    for (let cell = 0, kept = 0; cell < cells.length; cell++) {
      cells[cell] = cells[cell] === VOID ? finalCodeOf(this.uncoded[kept++]) : finalCodes[cells[cell]];
    }
    return warnings;
  }
}
