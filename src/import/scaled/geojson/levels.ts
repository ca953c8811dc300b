import { invalid } from '../../../base/refusal.js';
import type { Suggestion } from '../../../base/suggestion.js';
import { decimal } from '../../../contract/decimal.js';
import { quote } from '../../../contract/quote.js';
import type { Warning } from '../../../grid/grid-map.js';
import type { Point } from '../../../grid/point.js';
import { plain } from '../../names.js';
import { suggest, together } from '../../suggestions.js';
import { quoteAll } from '../../wording.js';
import { cornersOf, type Feature } from './features.js';

/** The first of these that a file has is its level. */
const LEVEL_NAMES = ['level', 'level_id', 'floor'];

const RANGE = /^(-?[\d.]+)-(-?[\d.]+)$/;

/** The levels of a file's features. One may be on several, as OpenStreetMap writes them: `0;1` or `-1-2`. */
export class Levels {
  private readonly property?: string;
  /** Those that have a line or an area, the fullest first. */
  private readonly all: readonly string[];

  constructor(private readonly features: readonly Feature[]) {
    // `floor` may as well be a material, or true.
    const isLevel = (name: string, value?: string): boolean => (name === 'floor' ? /\d/.test(value ?? '') : !!value);
    this.property = LEVEL_NAMES.find((name) => features.some(({ tags }) => isLevel(name, tags.get(name))));
    const counts = new Map<string, number>();
    for (const feature of features.filter(({ lines, areas }) => lines.length + areas.length > 0)) {
      for (const level of this.of(feature)) if (!RANGE.test(level)) counts.set(level, (counts.get(level) ?? 0) + 1);
    }
    this.all = [...counts].sort(([, one], [, other]) => other - one).map(([level]) => level);
  }

  featuresOn(asked: string | undefined): readonly Feature[] {
    if (asked === undefined) return this.features;
    const level = spelt(asked);
    const holds = (written: string): boolean => {
      const [, low, high] = RANGE.exec(written) ?? [];
      return written === level || (decimal(level) - Number(low)) * (decimal(level) - Number(high)) <= 0;
    };
    const kept = this.features.filter((feature) => this.of(feature).some(holds));
    const corners = new Set(Array.from(cornersOf(kept), keyOf));
    // A door with no level of its own is on that of the wall whose corner it is.
    const isOnWall = (feature: Feature): boolean =>
      feature.points.some((point) => corners.has(keyOf(point))) && this.of(feature).length === 0;
    if (corners.size > 0) return [...kept, ...this.features.filter(isOnWall)];
    throw invalid(
      `Option level is ${quote(asked)}, on which the GeoJSON has no line or polygon. Its levels are ${quoteAll(this.all)}.`,
    ).suggesting(...(this.all.length > 0 ? this.suggestions() : [suggest('All features are read', { level: null })]));
  }

  /** For a file that was read whole. `rest` is what else each level should be read with. */
  doubt(rest?: Suggestion): Warning | undefined {
    if (this.all.length < 2) return undefined;
    return {
      code: 'SEVERAL_LEVELS',
      message: `The features of ${this.all.length} levels were laid over each other. Pick one with level: ${quoteAll(this.all)}.`,
      suggestions: this.suggestions().map((level) => (rest ? together([level, rest]) : level)),
    };
  }

  private suggestions(): Suggestion[] {
    return this.all.slice(0, 4).map((level) => suggest(`Level ${quote(level)}`, { level }));
  }

  private of({ tags }: Feature): string[] {
    const written = [this.property ?? '', 'repeat_on'].flatMap((name) => tags.get(name)?.split(/[;,]/) ?? []);
    return written.map(spelt).filter((level) => level !== '');
  }
}

function keyOf({ x, y }: Point): string {
  return `${x},${y}`;
}

/** 1, 01 and 1.0 are one level. */
function spelt(level: string): string {
  return Number.isNaN(decimal(level)) ? plain(level) : String(decimal(level));
}
