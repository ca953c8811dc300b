import type { Suggestion } from '../../../base/suggestion.js';
import type { Warning } from '../../../grid/grid-map.js';
import type { Symptom } from '../../reader.js';
import { suggest } from '../../suggestions.js';
import { TRAITS } from '../auto-rule.js';
import { byFrequency, isGrey, isOpaque, toHex } from '../color.js';
import type { Evidence } from './evidence.js';
import { DARKER } from './tones.js';

/** A tone that holds less of the picture is no floor. */
const LEAST_FLOOR_SHARE = 0.05;

/** Walls are measured up to this thickness in pixels. */
const THICKEST = 32;

/** The readings that would cure what is wrong with a picture's map as a whole. `misfits` are its own warnings. */
export function curesFor(symptom: Symptom, evidence: Evidence, misfits: readonly Warning[]): Suggestion[] {
  const known = misfits.flatMap(({ suggestions = [] }) => suggestions);
  switch (symptom) {
    case 'NO_WALLS':
      if (evidence.options.minWallPixels) return [suggest('Thin lines are walls too', { minWallPixels: null })];
      return known.length > 0 ? [] : otherFloors(evidence);
    case 'NO_WALKABLE_CELLS':
      return [...known, ...otherFloors(evidence), ...asCosts(evidence)];
    case 'FRAGMENTED':
      return misfits.some(({ code }) => code === 'THRESHOLD_SPLITS_AREA') ? [] : withoutThinLines(evidence);
    default:
      return [];
  }
}

/** Those that keep the rule's sense of light and dark come first. Colours serve where all are about as grey. */
function otherFloors(evidence: Evidence): Suggestion[] {
  const { sample, wallward } = evidence;
  const floors = sample.tones.holding(LEAST_FLOOR_SHARE);
  const commonest = sample.tones.commonest();
  const hasBoth = evidence.shareWith(TRAITS.transparent) > 0 && sample.colors.some(isOpaque);
  const byAlpha = [
    evidence.suggest('All that is drawn is floor', { walkable: 'opaque' }),
    evidence.suggest('All that is drawn is wall', { walkable: 'transparent' }),
  ];
  const byGrey = [
    ...evidence.suggestFloorOf(floors.at(wallward === DARKER ? -1 : 0) ?? commonest, [wallward]),
    ...evidence.suggestFloorOf(commonest),
  ];
  const colors = byFrequency(sample.colors.filter(isOpaque)).slice(0, 2).map(toHex);
  const byColor = colors.map((hex) => evidence.suggest(`Only ${hex} is floor`, { walkable: hex }));
  return [...(hasBoth ? byAlpha : []), ...(byGrey.length === 0 && colors.length > 1 ? byColor : byGrey)];
}

function asCosts({ sample }: Evidence): Suggestion[] {
  const isGraded = sample.colors.every(isGrey) && new Set(sample.colors).size > 2;
  return isGraded ? [suggest('The greys are costs, and black is a wall', { walkable: 'cost' })] : [];
}

/** Only where the walls proper are clearly thicker than the lines: in a maze or a line drawing they would go too. */
function withoutThinLines(evidence: Evidence): Suggestion[] {
  const { sample, keyed, options } = evidence;
  if (options.minWallPixels !== undefined || keyed.rule.wanted.length > 0) return [];
  if (sample.colors.filter(keyed.rule.accepts).length < sample.colors.length / 2) return [];
  const thicknesses = sample.thicknesses((color) => !keyed.rule.accepts(color), THICKEST);
  const shareOf = (least: number, most: number): number =>
    thicknesses.filter((thickness) => thickness >= least && thickness <= most).length / thicknesses.length;
  for (let side = 2; 2 * side <= THICKEST; side++) {
    const lines = shareOf(1, side - 1);
    const isPastLines = lines >= 0.02 && shareOf(side, side) < lines / 4;
    if (!isPastLines) continue;
    if (shareOf(1.5 * side, THICKEST) < 0.4) break;
    return [suggest(`Lines under ${side} pixels thick, such as door arcs, are floor`, { minWallPixels: side })];
  }
  return [];
}
