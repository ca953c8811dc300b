import { ensureWithin } from '../../base/limits.js';
import { invalid } from '../../base/refusal.js';
import { formatOf } from '../formats.js';
import type { UploadOptions } from '../options.js';
import type { Reader, Reading } from '../reader.js';
import { unshrinking } from '../shrink.js';
import { TerrainTable } from '../terrain-table.js';
import { colorsIn } from './color.js';
import { ColorKey } from './color-key.js';
import { curesFor } from './doubts/cures.js';
import { Evidence } from './doubts/evidence.js';
import { misfitsOf } from './doubts/misfits.js';
import { floorRule, MID_GREY, NEAR } from './floor-rule.js';
import { readGreysAsCosts } from './grey-cost.js';
import { commonestColors, decodePixels, type Pixels } from './pixels.js';
import { openThinWalls } from './thin-walls.js';

/** A picture's terrain codes under one rule, and what speaks against that rule. */
interface Ruling extends Pick<Reading, 'rows' | 'warnings' | 'suggestFor'> {
  readonly rule: string;
}

export const reader: Reader = {
  subject: 'a picture',
  options: ['walkable', 'threshold', 'tolerance', 'terrain', 'minWallPixels', 'pixelsPerCell'],
  async read(upload) {
    const { file, options, limits } = upload;
    const table = new TerrainTable(limits);
    const declared = table.declare(options, colorsIn);
    const walkable = options.walkable?.toLowerCase() ?? (options.preset === 'unity' ? 'blue' : 'auto');
    // Every colour of a photograph is compared with each of these.
    ensureWithin(limits, 'terrains', declared.size + walkable.split(',').length - 1, 'colours in the options');
    ensureHeeded(options, walkable);

    const pixels = await decodePixels(file.bytes, upload, { turnsByExif: true });
    const { threshold = MID_GREY, tolerance = pixels.lossy ? NEAR : 0, minWallPixels = 1 } = options;
    const key = new ColorKey(declared, { threshold, tolerance });
    const { rows, rule, warnings, suggestFor }: Ruling =
      walkable === 'cost'
        ? { rule: 'cost', ...readGreysAsCosts(pixels, key, table, options) }
        : readFloor(pixels, key, { ...options, walkable });
    const cells = { width: pixels.width, height: pixels.height, rows, terrains: table.terrains };
    if (minWallPixels > 1) openThinWalls(cells, minWallPixels);
    return {
      ...cells,
      source: { format: formatOf(file.bytes), rule },
      warnings: [...pixels.warnings, ...warnings],
      suggestFor: (symptom) => [...unshrinking(symptom, cells, upload), ...(suggestFor?.(symptom) ?? [])],
      describeContent: () => `The rule was ${rule}. ${commonestColors(pixels)} Name the floor with walkable.`,
    };
  },
};

function readFloor(pixels: Pixels, key: ColorKey, options: UploadOptions & { walkable: string }): Ruling {
  const keyed = key.apply(pixels.colors, options.walkable);
  const evidence = new Evidence(pixels, key, keyed, options);
  const warnings = misfitsOf(evidence);
  return {
    rows: keyed.rows,
    rule: keyed.rule.name,
    warnings,
    suggestFor: (symptom) => curesFor(symptom, evidence, warnings),
  };
}

function ensureHeeded({ threshold, tolerance, terrain }: UploadOptions, walkable: string): void {
  if (walkable === 'auto') return;
  const { name, wanted } =
    walkable === 'cost' ? { name: walkable, wanted: [] } : floorRule(walkable, { threshold: MID_GREY, tolerance: 0 });
  if (threshold !== undefined && name !== 'light' && name !== 'dark') {
    throw invalid(`Option threshold applies to walkable=light and dark, and the rule here is ${name}. Leave it out.`);
  }
  if (tolerance !== undefined && wanted.length === 0 && terrain === undefined) {
    throw invalid(`Option tolerance applies to colours, and the rule here is ${name}. Leave it out.`);
  }
}
