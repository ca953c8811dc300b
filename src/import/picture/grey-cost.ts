import type { Warning } from '../../grid/grid-map.js';
import { WALL } from '../../grid/terrain.js';
import type { UploadOptions } from '../options.js';
import { roundCosts } from '../round-costs.js';
import type { TerrainTable } from '../terrain-table.js';
import { classify, forEachColor } from './classify.js';
import { BLACK, type Color, greyOf, isOpaque } from './color.js';
import type { ColorKey } from './color-key.js';
import { suggestReading } from './doubts/other-readings.js';
import type { Pixels } from './pixels.js';

/** How far lossy compression moves black. */
const BLACK_DRIFT = 16;

/** `walkable=cost`: a pixel's grey is its cost. Black and what is transparent are walls. */
export function readGreysAsCosts(
  pixels: Pixels,
  key: ColorKey,
  table: TerrainTable,
  options: UploadOptions,
): { rows: Uint8Array; warnings: Warning[] } {
  const costOf = (color: Color): number => (isOpaque(color) ? greyOf(color) : 0);
  const found = new Set<number>();
  forEachColor(pixels.colors, (color) => key.terrainOf(color) ?? found.add(costOf(color)));
  const costs = [...found].sort((one, other) => one - other);
  const { round, warnings } = roundCosts(costs, table.room);
  const codes = new Map(costs.map((cost) => [cost, table.codeOfCost(round(cost))]));
  const rows = new Uint8Array(pixels.colors.length);
  classify(pixels.colors, (color) => key.terrainOf(color) ?? codes.get(costOf(color)) ?? WALL, rows);
  return { rows, warnings: [...warnings, ...doubtsAbout(costs, pixels, options)] };
}

function* doubtsAbout(costs: readonly number[], { white, lossy }: Pixels, options: UploadOptions): Generator<Warning> {
  if (white !== 255) {
    yield {
      code: 'COSTS_SCALED',
      message:
        `The file's white is ${white}, and costs are greys from 0 to 255. ` +
        'To keep its own numbers, send them as CSV or a NumPy file.',
    };
  }
  if (lossy && costs.some((cost) => cost > 0 && cost <= BLACK_DRIFT)) {
    const changes = { walls: [BLACK], tolerance: BLACK_DRIFT };
    yield {
      code: 'NEAR_MISS_COLORS',
      message: 'Lossy compression moves black, and pixels that are almost black became cheap floor.',
      suggestions: [suggestReading(options, `Greys up to ${BLACK_DRIFT} are walls`, { walkable: 'cost', ...changes })],
    };
  }
}
