import { ensureWithin } from '../../base/limits.js';
import { invalid } from '../../base/refusal.js';
import { formatOf } from '../formats.js';
import type { UploadOptions } from '../options.js';
import type { Reader, Reading, Upload } from '../reader.js';
import { unshrinking } from '../shrink.js';
import { TerrainTable } from '../terrain-table.js';
import { alphaOf, BLUE, type Color, colorsIn, distance, toneOf } from './color.js';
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
    const rules = new PictureRules(upload);
    const { bytes } = upload.file;
    return rules.read(await decodePixels(bytes, upload, { turnsByExif: true }), formatOf(bytes));
  },
};

/** What an upload's options say of colours. They are checked before any pixel is made. */
export class PictureRules {
  /** Tells of a colour before there is a picture. `auto` is taken for `light`, but for an area of pure blue. */
  readonly blocks: (color: Color, mark: 'line' | 'area') => boolean;
  private readonly table: TerrainTable;
  private readonly declared: ReadonlyMap<Color, number>;
  private readonly walkable: string;

  constructor(private readonly upload: Upload) {
    const { options, limits } = upload;
    this.table = new TerrainTable(limits);
    this.declared = this.table.declare(options, colorsIn);
    this.walkable = options.walkable?.toLowerCase() ?? (options.preset === 'unity' ? 'blue' : 'auto');
    // Every colour of a photograph is compared with each of these.
    const colors = this.declared.size + this.walkable.split(',').length - 1;
    ensureWithin(limits, 'terrains', colors, 'colours in the options');
    ensureHeeded(options, this.walkable);
    this.blocks = this.blocker();
  }

  /** Dark is wall, and the caller has not said how dark. */
  get isByDarkness(): boolean {
    return ['auto', 'light'].includes(this.walkable) && this.upload.options.threshold === undefined;
  }

  private blocker(): PictureRules['blocks'] {
    const { walkable, table } = this;
    const key = this.keyFor(false);
    const rule = floorRule(walkable === 'auto' || walkable === 'cost' ? 'light' : walkable, key.sensitivity);
    return (color, mark) => {
      const code = key.terrainOf(color);
      if (code !== undefined) return table.terrains[code - 1].cost === null;
      if (walkable === 'cost') return toneOf(color) === 0;
      const isBlueFloor = walkable === 'auto' && mark === 'area' && distance(color, BLUE) <= NEAR;
      return alphaOf(color) > 0 && !isBlueFloor && !rule.accepts(color);
    };
  }

  read(pixels: Pixels, format: string): Reading {
    const { upload, table, walkable } = this;
    const { options } = upload;
    const key = this.keyFor(pixels.lossy);
    const { rows, rule, warnings, suggestFor }: Ruling =
      walkable === 'cost'
        ? { rule: 'cost', ...readGreysAsCosts(pixels, key, table, options) }
        : readFloor(pixels, key, { ...options, walkable });
    const cells = { width: pixels.width, height: pixels.height, rows, terrains: table.terrains };
    const { minWallPixels = 1 } = options;
    if (minWallPixels > 1) openThinWalls(cells, minWallPixels);
    return {
      ...cells,
      source: { format, rule },
      warnings: [...pixels.warnings, ...warnings],
      suggestFor: (symptom) => [...unshrinking(symptom, cells, upload), ...(suggestFor?.(symptom) ?? [])],
      describeContent: () => `The rule was ${rule}. ${commonestColors(pixels)} Name the floor with walkable.`,
    };
  }

  private keyFor(isLossy: boolean): ColorKey {
    const { threshold = MID_GREY, tolerance = isLossy ? NEAR : 0 } = this.upload.options;
    return new ColorKey(this.declared, { threshold, tolerance });
  }
}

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
