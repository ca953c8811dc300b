import type { Warning } from '../../grid/grid-map.js';
import { OPEN, VOID, WALL } from '../../grid/terrain.js';
import { autoRule, traitsOf } from './auto-rule.js';
import { classify } from './classify.js';
import { type Color, distance, toHex } from './color.js';
import { type FloorRule, floorRule, NEAR, type Sensitivity } from './floor-rule.js';
import { greyFloorWarnings } from './grey-floor.js';
import type { Pixels } from './pixels.js';

/** Marks a wall whose colour is almost a wanted one, until it has been reported. */
const NEAR_MISS = VOID;

const SAMPLE_STRIDE = 499;

export interface Keyed {
  readonly rows: Uint8Array;
  readonly rule: string;
  readonly warnings: readonly Warning[];
}

/** Gives each pixel of a picture its terrain. */
export class ColorKey {
  private readonly terrains: readonly (readonly [Color, number])[];

  /** `terrains` has the code of each colour that an option names. */
  constructor(
    terrains: ReadonlyMap<Color, number>,
    private readonly sensitivity: Sensitivity,
  ) {
    this.terrains = [...terrains];
  }

  apply(pixels: Pixels, walkable: string): Keyed {
    const { colors } = pixels;
    const isAuto = walkable.toLowerCase() === 'auto';
    const rows = new Uint8Array(colors.length);
    // A sample nearly always foretells what `auto` will choose, and then one pass over the picture is enough.
    let rule = floorRule(isAuto ? this.foretell(colors) : walkable, this.sensitivity);
    let counts = classify(colors, this.classifier(rule), rows);
    const choice = isAuto ? autoRule(counts) : { walkable: rule.name, warnings: [] };
    if (choice.walkable !== rule.name) {
      rule = floorRule(choice.walkable, this.sensitivity);
      counts = classify(colors, this.classifier(rule), rows);
    }
    const misses = counts.reduce((sum, count, found) => sum + ((found & 255) === NEAR_MISS ? count : 0), 0);
    const warnings: Warning[] = [...choice.warnings];
    if (misses > 0) warnings.push(settleNearMisses(rows, misses, pixels, this.wantedBy(rule)));
    if (isAuto && rule.name === 'light') {
      const isFloor = (color: Color): boolean => rule.accepts(color) && this.nearestTerrain(color) === undefined;
      warnings.push(...greyFloorWarnings(pixels, isFloor));
    }
    return { rows, rule: rule.name, warnings };
  }

  private foretell(colors: Int32Array): string {
    const sample = new Int32Array(Math.ceil(colors.length / SAMPLE_STRIDE)).map(
      (_, index) => colors[index * SAMPLE_STRIDE],
    );
    const classOf = this.classifier(floorRule('light', this.sensitivity));
    return autoRule(classify(sample, classOf, new Uint8Array(sample.length))).walkable;
  }

  /** A pixel that a terrain claims has no traits, and so no say in what `auto` chooses. */
  private classifier(rule: FloorRule): (color: Color) => number {
    const wanted = this.wantedBy(rule);
    const wallOf = (color: Color): number => (wanted.some((one) => distance(color, one) <= NEAR) ? NEAR_MISS : WALL);
    return (color) =>
      this.nearestTerrain(color) ??
      traitsOf(color, this.sensitivity.threshold) | (rule.accepts(color) ? OPEN : wallOf(color));
  }

  private wantedBy(rule: FloorRule): Color[] {
    return [...rule.wanted, ...this.terrains.map(([color]) => color)];
  }

  private nearestTerrain(color: Color): number | undefined {
    let nearest: number | undefined;
    let least = this.sensitivity.tolerance + 1;
    for (const [wanted, code] of this.terrains) {
      const apart = distance(color, wanted);
      if (apart >= least) continue;
      least = apart;
      nearest = code;
    }
    return nearest;
  }
}

/** Makes walls of the near misses, and says where the first is. */
function settleNearMisses(
  rows: Uint8Array,
  count: number,
  { width, colors }: Pixels,
  wanted: readonly Color[],
): Warning {
  const first = rows.indexOf(NEAR_MISS);
  for (let pixel = first; pixel < rows.length; pixel++) if (rows[pixel] === NEAR_MISS) rows[pixel] = WALL;
  const apart = Math.min(...wanted.map((one) => distance(colors[first], one)));
  return {
    code: 'NEAR_MISS_COLORS',
    message:
      `Pixels that are almost a wanted colour became walls: ${count} in all. The first is ${toHex(colors[first])}, at ` +
      `${first % width},${Math.floor(first / width)} from the top left. tolerance=${apart} takes it in, and tolerance=${NEAR} all of them.`,
  };
}
