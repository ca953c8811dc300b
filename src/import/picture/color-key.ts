import { OPEN, VOID, WALL } from '../../grid/terrain.js';
import { autoRule, traitsOf } from './auto-rule.js';
import { classify } from './classify.js';
import { type Color, distance } from './color.js';
import { type FloorRule, floorRule, NEAR, type Sensitivity } from './floor-rule.js';

/** Marks a wall whose colour is almost a wanted one, until it has been counted. */
const NEAR_MISS = VOID;

const SAMPLE_STRIDE = 499;

export interface Keyed {
  readonly rows: Uint8Array;
  readonly rule: FloorRule;
  /** The number of pixels with each set of `TRAITS`. */
  readonly counts: Int32Array;
  /** The walls whose colour is almost a wanted one: how many, and the first's index. */
  readonly nearMisses: { readonly count: number; readonly first: number };
}

/** Gives each pixel of a picture its terrain. */
export class ColorKey {
  /** The colours that terrains name. */
  readonly colors: readonly Color[];
  private readonly codes: readonly number[];

  /** `terrains` has the code of each colour that an option names. */
  constructor(
    terrains: ReadonlyMap<Color, number>,
    readonly sensitivity: Sensitivity,
  ) {
    this.colors = [...terrains.keys()];
    this.codes = [...terrains.values()];
  }

  apply(colors: Int32Array, walkable: string): Keyed {
    const isAuto = walkable.toLowerCase() === 'auto';
    const rows = new Uint8Array(colors.length);
    // A sample nearly always foretells what `auto` will choose, and then one pass over the picture is enough.
    let rule = floorRule(isAuto ? this.foretell(colors) : walkable, this.sensitivity);
    let counts = classify(colors, this.classifier(rule), rows);
    if (isAuto && autoRule(counts) !== rule.name) {
      rule = floorRule(autoRule(counts), this.sensitivity);
      counts = classify(colors, this.classifier(rule), rows);
    }
    const count = counts.reduce((sum, pixels, found) => sum + ((found & 255) === NEAR_MISS ? pixels : 0), 0);
    const first = count > 0 ? rows.indexOf(NEAR_MISS) : rows.length;
    for (let pixel = first; pixel < rows.length; pixel++) if (rows[pixel] === NEAR_MISS) rows[pixel] = WALL;
    return { rows, rule, counts, nearMisses: { count, first } };
  }

  /** The code of the nearest terrain within the tolerance. */
  terrainOf(color: Color): number | undefined {
    let nearest: number | undefined;
    let least = this.sensitivity.tolerance + 1;
    for (let index = 0; index < this.colors.length; index++) {
      const apart = distance(color, this.colors[index]);
      if (apart >= least) continue;
      least = apart;
      nearest = this.codes[index];
    }
    return nearest;
  }

  private foretell(colors: Int32Array): string {
    const sample = new Int32Array(Math.ceil(colors.length / SAMPLE_STRIDE)).map(
      (_, index) => colors[index * SAMPLE_STRIDE],
    );
    const classOf = this.classifier(floorRule('light', this.sensitivity));
    return autoRule(classify(sample, classOf, new Uint8Array(sample.length)));
  }

  /** A pixel that a terrain claims has no traits, and so no say in what `auto` chooses. */
  private classifier(rule: FloorRule): (color: Color) => number {
    const wanted = [...rule.wanted, ...this.colors];
    const wallOf = (color: Color): number => (wanted.some((one) => distance(color, one) <= NEAR) ? NEAR_MISS : WALL);
    return (color) =>
      this.terrainOf(color) ??
      traitsOf(color, this.sensitivity.threshold) | (rule.accepts(color) ? OPEN : wallOf(color));
  }
}
