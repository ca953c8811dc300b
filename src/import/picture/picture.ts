import { ensureWithin } from '../../base/limits.js';
import { invalid } from '../../base/refusal.js';
import { formatOf, type PictureFormat } from '../formats.js';
import type { UploadOptions } from '../options.js';
import type { Reader } from '../reader.js';
import { suggest } from '../suggestions.js';
import { TerrainTable } from '../terrain-table.js';
import { colorsIn } from './color.js';
import { ColorKey } from './color-key.js';
import { floorRule, NEAR } from './floor-rule.js';
import { commonestColors, decodePixels } from './pixels.js';
import { openThinWalls } from './thin-walls.js';

const MID_GREY = 128;

export const reader: Reader = {
  subject: 'a picture',
  options: ['walkable', 'threshold', 'tolerance', 'terrain', 'minWallPixels', 'pixelsPerCell'],
  async read({ file, options, limits }) {
    const table = new TerrainTable(limits);
    const declared = table.declare(options, colorsIn);
    const walkable = options.walkable ?? (options.preset === 'unity' ? 'blue' : 'auto');
    // Every colour of a photograph is compared with each of these.
    ensureWithin(limits, 'terrains', declared.size + walkable.split(',').length - 1, 'colours in the options');
    ensureHeeded(options, walkable);

    const format = formatOf(file.bytes) as PictureFormat;
    const pixels = await decodePixels(file.bytes, format, limits, options.pixelsPerCell);
    const { threshold = MID_GREY, tolerance = pixels.lossy ? NEAR : 0, minWallPixels = 1 } = options;
    const { rows, rule, warnings } = new ColorKey(declared, { threshold, tolerance }).apply(pixels, walkable);
    const cells = { width: pixels.width, height: pixels.height, rows, terrains: table.terrains };
    if (minWallPixels > 1) openThinWalls(cells, minWallPixels);
    return {
      ...cells,
      source: { format, rule },
      warnings: [...pixels.warnings, ...warnings],
      suggestFor: (symptom) =>
        symptom === 'FRAGMENTED' ? [suggest('Thin lines, such as door arcs, are floor', { minWallPixels: 5 })] : [],
      describeContent: () =>
        `The rule was ${rule}. ${commonestColors(pixels)} Name the floor with walkable=RRGGBB, light or dark, ` +
        `or ${options.pixelsPerCell === undefined ? 'raise tolerance' : 'lower pixelsPerCell'}.`,
    };
  },
};

function ensureHeeded({ threshold, tolerance, terrain }: UploadOptions, walkable: string): void {
  if (walkable.toLowerCase() === 'auto') return;
  const { name, wanted } = floorRule(walkable, { threshold: MID_GREY, tolerance: 0 });
  if (threshold !== undefined && name !== 'light' && name !== 'dark') {
    throw invalid(`Option threshold applies to walkable=light and dark, and the rule here is ${name}. Leave it out.`);
  }
  if (tolerance !== undefined && wanted.length === 0 && terrain === undefined) {
    throw invalid(`Option tolerance applies to colours, and the rule here is ${name}. Leave it out.`);
  }
}
