import type { Suggestion } from '../../../base/suggestion.js';
import type { UploadOptions } from '../../options.js';
import { suggest } from '../../suggestions.js';
import { type Color, toHex } from '../color.js';

/** A way to read a picture's colours, on top of the caller's terrains. */
export interface OtherReading {
  /** Always a rule by name: with other options, `auto` might choose another. */
  readonly walkable: string;
  readonly threshold?: number;
  readonly tolerance?: number;
  /** Colours that are floor, and that are walls, whatever the rule says. */
  readonly floor?: readonly Color[];
  readonly walls?: readonly Color[];
}

const RULES_BY_GREY = ['light', 'dark'];
const RULES_WITHOUT_COLORS = [...RULES_BY_GREY, 'opaque', 'transparent', 'cost'];

/** Drops those of the caller's options that the new rule would refuse. */
export function suggestReading(options: UploadOptions, label: string, reading: OtherReading): Suggestion {
  const { walkable, threshold = options.threshold, tolerance = options.tolerance, floor = [], walls = [] } = reading;
  const terrain = [...terrainOf('open', floor, 1), ...terrainOf('wall', walls, null)];
  const matchesColors = terrain.length > 0 || options.terrain !== undefined || !RULES_WITHOUT_COLORS.includes(walkable);
  return suggest(label, {
    walkable,
    threshold: RULES_BY_GREY.includes(walkable) ? threshold : null,
    tolerance: matchesColors ? tolerance : null,
    ...(terrain.length > 0 && { terrain }),
  });
}

export function terrainOf(name: string, colors: readonly Color[], cost: number | null): string[] {
  return colors.length > 0 ? [`${name}:${colors.map(toHex).join(',')}:${cost ?? 'blocked'}`] : [];
}
