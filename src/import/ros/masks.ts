import { quote } from '../../contract/quote.js';
import type { Warning } from '../../grid/grid-map.js';
import { GREATEST_COST, VOID, WALL } from '../../grid/terrain.js';
import { classify } from '../picture/classify.js';
import { decodePixels } from '../picture/pixels.js';
import type { Upload } from '../reader.js';
import { roundCosts } from '../round-costs.js';
import type { TerrainTable } from '../terrain-table.js';
import { quoteAll } from '../wording.js';
import { FREE, gradeOf, KEEPOUT, OCCUPIED, UNKNOWN } from './grades.js';
import { overlay, type Raster } from './overlay.js';
import type { Sheet } from './roles.js';
import type { RosSettings } from './settings.js';

/** How Nav2 has speed masks drawn. Under a `trinary` map's own settings, one would hold no grade that is a limit. */
const EVERY_GREY_A_GRADE = { mode: 'scale', free: 0, occupied: 1 } as const;

const FULL_SPEED = 100;

/** Lays Nav2's costmap filters over a map's terrain codes. */
export class Masks {
  readonly warnings: Warning[] = [];

  constructor(
    private readonly map: Raster & { readonly frame: RosSettings },
    private readonly table: TerrainTable,
    private readonly upload: Upload,
  ) {}

  /** Masks are often painted on a copy of the map. Its walls stay walls, so that opening `keepout` leaves them shut. */
  async keepOut(sheets: readonly Sheet[]): Promise<void> {
    if (sheets.length === 0) return;
    const { rows, frame } = this.map;
    const keepout = this.table.codeOf(KEEPOUT);
    const grades = await this.cover(sheets, frame, (grade) => (grade === UNKNOWN ? FREE : grade));
    let blocked = 0;
    let graded = 0;
    for (let cell = 0; cell < rows.length; cell++) {
      if (grades[cell] === FREE || rows[cell] === WALL) continue;
      if (grades[cell] === OCCUPIED) {
        rows[cell] = keepout;
        blocked++;
      } else if (this.costOf(rows[cell]) !== null) graded++;
    }
    if (blocked === 0)
      this.doubt(sheets, 'no occupied pixel lies on the floor. Check origin, negate and occupied_thresh');
    else if (graded > 0) {
      this.doubt(
        sheets,
        `${graded} cells lie under grades below 100, which keep nothing out. Lower occupied_thresh if they should`,
      );
    }
  }

  async limitSpeed(sheets: readonly Sheet[]): Promise<void> {
    if (sheets.length === 0) return;
    const { rows, frame } = this.map;
    const { speedBase = FULL_SPEED, speedMultiplier = -1 } = this.upload.options;
    const factorOf = (grade: number): number => slowdown(grade, speedBase, speedMultiplier);
    // Ranked, so that the slowest wins where several pixels or masks share a cell.
    const factors = [...new Set(Array.from({ length: UNKNOWN }, (_, grade) => factorOf(grade)))].sort((a, b) => a - b);
    const unstated = frame.mode === 'trinary' ? { ...frame, ...EVERY_GREY_A_GRADE } : frame;
    const ranks = await this.cover(sheets, unstated, (grade) => factors.indexOf(factorOf(grade)));

    const occurs = new Uint8Array(2 ** 16);
    for (let cell = 0; cell < rows.length; cell++) occurs[(ranks[cell] << 8) | rows[cell]] = 1;
    const costs = new Map<number, number>();
    for (let pair = occurs.indexOf(1, 256); pair >= 0; pair = occurs.indexOf(1, pair + 1)) {
      const cost = this.costOf(pair & 255);
      if (cost !== null) costs.set(pair, Math.min(cost * factors[pair >> 8], GREATEST_COST));
    }
    const { round, warnings } = roundCosts([...costs.values()], this.table.room);
    const codes = new Uint8Array(occurs.length);
    for (const [pair, cost] of costs) codes[pair] = this.table.codeOfCost(round(cost)) ?? VOID;
    for (let cell = 0; cell < rows.length; cell++) rows[cell] = codes[(ranks[cell] << 8) | rows[cell]] || rows[cell];
    this.warnings.push(...warnings);
    if (costs.size === 0) {
      this.doubt(
        sheets,
        'no limit lies on the floor. Check origin, speedBase and speedMultiplier, and that mode is scale or raw',
      );
    }
  }

  /** For each cell, the greatest weight among the pixels that overlap it. `unstated` serves a mask with no YAML file. */
  private async cover(
    sheets: readonly Sheet[],
    unstated: RosSettings,
    weigh: (grade: number) => number,
  ): Promise<Uint8Array> {
    const target = { ...this.map, rows: new Uint8Array(this.map.rows.length) };
    const weights = Array.from({ length: UNKNOWN + 1 }, (_, grade) => weigh(grade));
    for (const sheet of sheets) {
      const frame = sheet.yaml?.settings ?? unstated;
      const { width, height, colors, warnings } = await decodePixels(sheet.picture.bytes, this.upload, {
        turnsByExif: false,
      });
      const rows = new Uint8Array(colors.length);
      classify(colors, (color) => weights[gradeOf(color, frame)], rows);
      overlay(target, { width, height, rows, frame });
      this.warnings.push(
        ...warnings.map(({ code, message }) => ({ code, message: `${quote(sheet.picture.name)}: ${message}` })),
      );
      if (sheet.yaml === undefined && (width !== target.width || height !== target.height)) {
        this.doubt(
          [sheet],
          `its ${width}×${height} pixels were laid from the origin of a map of another size. Send its YAML file`,
        );
      }
    }
    return target.rows;
  }

  private costOf(code: number): number | null {
    return this.table.terrains[code - 1].cost;
  }

  private doubt(sheets: readonly Sheet[], fault: string): void {
    const names = quoteAll(sheets.map(({ picture }) => picture.name));
    this.warnings.push({ code: 'DOUBTFUL_MASK', message: `Mask ${names}: ${fault}.` });
  }
}

/** As in Nav2, a grade that is free or unknown sets no limit, and neither does a limit of 0 or one outside 0 to 100. */
function slowdown(grade: number, base: number, multiplier: number): number {
  const limit = Number((base + multiplier * grade).toFixed(9));
  return grade === FREE || grade === UNKNOWN || limit <= 0 || limit > FULL_SPEED ? 1 : FULL_SPEED / limit;
}
