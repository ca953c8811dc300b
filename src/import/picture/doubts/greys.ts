import type { Suggestion } from '../../../base/suggestion.js';
import type { Warning } from '../../../grid/grid-map.js';
import { suggest } from '../../suggestions.js';
import { byFrequency, type Color, distance, fromHex, isGrey, toHex, toneOf, WHITE } from '../color.js';
import { NEAR } from '../floor-rule.js';
import { placeOf } from '../pixels.js';
import type { Evidence } from './evidence.js';
import { faintLines } from './faint-lines.js';
import type { Patch } from './sample.js';
import { DARKER, LIGHTER, Tones, type Way } from './tones.js';

// Where the threshold of `light` or `dark` may lie among the wrong greys.

const SAME_SHADE = 8;
const SPECK_PIXELS = 3;
const SIZEABLE_SHARE = 0.01;

/** A threshold cuts through a shade if this share of the picture is in areas about as grey, and this share is cut. */
const SHADE_SHARE = 0.05;
const CUT_SHARE = 0.002;

/** What ROS saves for unknown, free and occupied. */
const ROS_COLORS = ['cdcdcd', 'fefefe', '000000'].map(fromHex);

/** A floor, or a wall, whose noise or shading lies on both sides of the threshold. */
export function straddledThreshold(evidence: Evidence): Warning | undefined {
  const { sample, threshold, options } = evidence;
  // Who names both has seen the specks.
  if (options.threshold !== undefined && options.minWallPixels !== undefined) return undefined;
  const isNear = ({ color, spread }: Patch): boolean =>
    spread <= NEAR && Math.abs(toneOf(color) - threshold) <= NEAR / 2;
  const isCut = (patch: Patch): boolean => isNear(patch) && patch.darkest < threshold && patch.lightest >= threshold;
  if (sample.shareOfPatches(isNear) < SHADE_SHARE || sample.shareOfPatches(isCut) < CUT_SHARE) return undefined;

  // A dithered shade has a lull at the threshold itself, so the search for one starts at the shade's edge.
  const cut = sample.patches.filter(isCut);
  const edgeOf = (way: Way): number =>
    new Tones(cut.map((patch) => (way === DARKER ? patch.darkest : patch.lightest))).commonest();
  const asFloor = evidence.suggestFloorOf(edgeOf(evidence.wallward), [evidence.wallward]);
  const floorward = evidence.wallward === DARKER ? LIGHTER : DARKER;
  const past = sample.tones.thresholdPast(edgeOf(floorward), floorward);
  const leavesFloor = past !== undefined && sample.tones.shareBeyond(past, floorward) >= SHADE_SHARE;
  const asWall = leavesFloor ? [evidence.suggestThreshold('The mid-grey areas are walls', past)] : [];
  const isGround = Math.abs(sample.tones.commonest() - threshold) <= NEAR;
  // With nothing beyond it on the side of the walls, a ground can be floor only by the other rule.
  const swapped = asFloor.length === 0 ? evidence.suggestFloorOf(threshold) : [];
  return {
    code: 'THRESHOLD_SPLITS_AREA',
    message: `Areas of about grey ${threshold} lie on both sides of the threshold, and became part floor and part wall.`,
    suggestions: isGround
      ? [...keepingPlainAreas(evidence), ...asFloor, ...swapped, ...asWall]
      : [...asWall, ...asFloor],
  };
}

/** For furniture that is nearly as grey as a grained floor, and that a threshold past all the grain would lose. */
function keepingPlainAreas({ sample, threshold, wallward, rule }: Evidence): Suggestion[] {
  const depthOf = (tone: number): number => (wallward === DARKER ? threshold - tone : tone - threshold);
  const plain = new Tones(sample.patches.filter(isFlat).map(({ color }) => toneOf(color))).holding(SHADE_SHARE);
  const [nearest] = plain
    .filter((tone) => depthOf(tone) > SAME_SHADE && depthOf(tone) <= NEAR / 2)
    .sort((one, other) => depthOf(one) - depthOf(other));
  if (nearest === undefined) return [];
  const changes = { walkable: rule, threshold: Math.floor((nearest + threshold) / 2), minWallPixels: SPECK_PIXELS };
  return [suggest(`Plain areas of grey ${nearest} are walls, and specks are floor`, changes)];
}

/** Thin lines that were too faint to be walls. */
export function greyLines(evidence: Evidence): Warning | undefined {
  const { pixels, threshold, sample } = evidence;
  // The same search serves `dark`, on the picture's negative.
  const isDark = evidence.rule === 'dark';
  const levelOf = (color: Color): number => (isDark ? 255 - toneOf(color) : toneOf(color));
  const flip = (level: number): number => (isDark ? 256 - level : level);
  const lines = faintLines(pixels, { floor: flip(threshold), levelOf }).filter(({ color }) => evidence.isRuled(color));
  if (lines.length === 0) return undefined;

  const areas = new Tones(sample.patches.filter(isFlat).map(({ color }) => levelOf(color)));
  const floors = [...areas.holding(2 * SIZEABLE_SHARE), 255].filter((level) => level >= flip(threshold));
  const levels = lines.map(({ color }) => levelOf(color)).sort((one, other) => one - other);
  const belowFloors = levels.filter((level) => level + SAME_SHADE < floors[0]);
  const walls = belowFloors.length > 0 ? belowFloors : levels;
  const faintest = walls[Math.floor(0.98 * walls.length)];
  const floor = floors.find((level) => level > faintest + SAME_SHADE) ?? 255;
  const label = belowFloors.length > 0 ? 'Grey lines are walls' : 'Grey lines, and areas as grey, are walls';
  const [{ color, pixel }] = lines;
  return {
    code: 'LINES_READ_AS_FLOOR',
    message: `Faint lines were taken for floor, such as one of ${toHex(color)} at ${placeOf(pixel, pixels)}.`,
    suggestions: [evidence.suggestThreshold(label, flip(Math.ceil((faintest + floor) / 2)))],
  };
}

/** Areas of mid grey, such as furniture, that were taken for floor beside a white one. */
export function greyAreas(evidence: Evidence): Warning | undefined {
  const { pixels, sample, threshold } = evidence;
  const isFloor = (patch: Patch): boolean => isFlat(patch) && toneOf(patch.color) >= threshold;
  const isWhite = (patch: Patch): boolean => isFloor(patch) && distance(patch.color, WHITE) <= NEAR;
  const isGreyFloor = (patch: Patch): boolean => isFloor(patch) && !isWhite(patch) && isGrey(patch.color);
  const share = sample.shareOfPatches(isGreyFloor);
  if (share <= SIZEABLE_SHARE) return undefined;

  const greys = sample.patches.filter(isGreyFloor).map(({ color }) => color);
  const lightest = greys.reduce((one, other) => (toneOf(other) > toneOf(one) ? other : one));
  const looksLikeRos = lightest === ROS_COLORS[0] && ROS_COLORS.every((color) => pixels.colors.includes(color));
  // Where little was explored, most of a ROS map is grey.
  if (sample.shareOfPatches(isWhite) < Math.min(share, SHADE_SHARE) && !looksLikeRos) return undefined;

  const others = sample.patches.filter((patch) => isFloor(patch) && !isGreyFloor(patch));
  const [floor = 255] = new Tones(others.map(({ color }) => toneOf(color))).holding(SIZEABLE_SHARE);
  const commonest = byFrequency(greys)[0];
  // No threshold parts the greys from a coloured floor that is as dark.
  const suggestion =
    floor > toneOf(lightest) + SAME_SHADE
      ? evidence.suggestThreshold('Grey areas are walls', Math.ceil((toneOf(lightest) + floor) / 2))
      : evidence.suggest(`Areas of ${toHex(commonest)} are walls`, {
          walkable: 'light',
          walls: [commonest],
          ...(pixels.lossy && { tolerance: SAME_SHADE }),
        });
  const message =
    `Grey areas such as ${toHex(commonest)}, about ${Math.round(100 * share)}% of the picture, were taken for floor.` +
    (looksLikeRos ? ' This looks like a ROS map, where grey is unknown: send its YAML file with it.' : '');
  return { code: 'GREY_READ_AS_FLOOR', message, suggestions: [suggestion] };
}

function isFlat({ spread }: Patch): boolean {
  return spread <= SAME_SHADE;
}
