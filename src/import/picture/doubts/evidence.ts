import type { Suggestion } from '../../../base/suggestion.js';
import type { UploadOptions } from '../../options.js';
import { isVivid, shareWith, TRAITS } from '../auto-rule.js';
import { forEachColor } from '../classify.js';
import { type Color, distance, isGrey, isOpaque } from '../color.js';
import type { ColorKey, Keyed } from '../color-key.js';
import { NEAR } from '../floor-rule.js';
import type { Pixels } from '../pixels.js';
import { type OtherReading, suggestReading } from './other-readings.js';
import { Sample } from './sample.js';
import { DARKER, LIGHTER, type Way } from './tones.js';

/** More colours than these are the shades of a few, and are matched with a tolerance. */
const MOST_EXACT_MARKS = 12;
const MOST_MARKS = 48;

/** The soft edges of marks are tinted. More tints than those make a picture in colour. */
const MOST_TINTED_SHARE = 0.02;

/** A shape is a line if it is no thicker than this share of the picture's longer side. */
const LINE_SHARE = 1 / 40;
const THINNEST_AREA = 4;

/** The vivid colours on a picture that is otherwise black and white. */
type Marks = Required<Pick<OtherReading, 'floor'>> & Pick<OtherReading, 'tolerance'>;

/** What is known of a picture and of how it was read. Whatever takes work is found when it is first asked for. */
export class Evidence {
  private sampled?: Sample;
  private marked?: Marks;

  /** In `options`, `walkable` is in lower case, and is there even if it was not given. */
  constructor(
    readonly pixels: Pixels,
    readonly key: ColorKey,
    readonly keyed: Keyed,
    readonly options: UploadOptions & { readonly walkable: string },
  ) {}

  get rule(): string {
    return this.keyed.rule.name;
  }

  get threshold(): number {
    return this.key.sensitivity.threshold;
  }

  /** Which way the walls lie from the floor. */
  get wallward(): Way {
    return this.rule === 'dark' ? LIGHTER : DARKER;
  }

  get sample(): Sample {
    this.sampled ??= new Sample(this.pixels, (color) => this.isRuled(color));
    return this.sampled;
  }

  get marks(): Marks {
    this.marked ??= this.findMarks();
    return this.marked;
  }

  /** No terrain claims the colour, so the rule decides. */
  isRuled(color: Color): boolean {
    return this.key.terrainOf(color) === undefined;
  }

  shareWith(all: number, none?: number): number {
    return shareWith(this.keyed.counts, all, none);
  }

  /** Whether most of what has these colours is lines, not areas. */
  isLinework(isInside: (color: Color) => boolean): boolean {
    const area = Math.max(THINNEST_AREA, Math.ceil(LINE_SHARE * Math.max(this.pixels.width, this.pixels.height)));
    const thicknesses = this.sample.thicknesses(isInside, area);
    return thicknesses[thicknesses.length >> 1] < area;
  }

  suggest(label: string, reading: OtherReading): Suggestion {
    return suggestReading(this.options, label, reading);
  }

  /** What lies `wallward` of the threshold is a wall. Marks are floor, so that one suggestion mends both. */
  suggestThreshold(label: string, threshold: number, wallward: Way = this.wallward): Suggestion {
    const walkable = wallward === DARKER ? 'light' : 'dark';
    if (wallward !== this.wallward || this.marks.floor.length === 0)
      return this.suggest(label, { walkable, threshold });
    return this.suggest(`${label}; coloured marks are floor`, { walkable, threshold, ...this.marks });
  }

  /** The readings that make a tone the floor, with walls darker or lighter than it. The one with more walls is first. */
  suggestFloorOf(tone: number, ways: readonly Way[] = [DARKER, LIGHTER]): Suggestion[] {
    const { tones } = this.sample;
    return ways
      .flatMap((way) => {
        const threshold = tones.thresholdPast(tone, way);
        return threshold === undefined ? [] : [{ way, threshold, walls: tones.shareBeyond(threshold, way) }];
      })
      .sort((one, other) => other.walls - one.walls)
      .map(({ way, threshold }) => {
        const [floor, walls] = way === DARKER ? ['Light', 'darker'] : ['Dark', 'lighter'];
        return this.suggestThreshold(
          `${floor} is floor, and what is ${walls} than grey ${threshold} is wall`,
          threshold,
          way,
        );
      });
  }

  private findMarks(): Marks {
    if (!this.isMarkedBlackAndWhite()) return { floor: [] };
    const { tolerance } = this.key.sensitivity;
    const exact = this.vividColors(tolerance);
    // A wider tolerance would hold for the caller's terrains too.
    const mayWiden = this.key.colors.length === 0 && this.options.tolerance === undefined && tolerance < NEAR;
    return mayWiden && exact.length > MOST_EXACT_MARKS
      ? { floor: this.vividColors(NEAR), tolerance: NEAR }
      : { floor: exact };
  }

  private isMarkedBlackAndWhite(): boolean {
    const vivid = this.shareWith(TRAITS.vivid);
    if (vivid === 0 || vivid > this.shareWith(TRAITS.dark, TRAITS.vivid) || vivid > this.shareWith(TRAITS.whitish))
      return false;
    const { colors } = this.sample;
    const tinted = colors.filter((color) => isOpaque(color) && !isGrey(color) && !isVivid(color));
    return tinted.length <= Math.max(MOST_TINTED_SHARE, vivid) * colors.length;
  }

  /** A few colours that match all the vivid ones within a tolerance. */
  private vividColors(tolerance: number): Color[] {
    const found: Color[] = [];
    forEachColor(this.pixels.colors, (color) => {
      if (found.length === MOST_MARKS || !isVivid(color) || !this.isRuled(color)) return;
      if (found.every((known) => distance(color, known) > tolerance)) found.push(color);
    });
    return found;
  }
}
