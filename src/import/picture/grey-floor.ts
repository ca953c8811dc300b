import type { Warning } from '../../grid/grid-map.js';
import { type Color, distance, fromHex, greyOf, isGrey, toHex, WHITE } from './color.js';
import { NEAR } from './floor-rule.js';
import type { Pixels } from './pixels.js';

/** Only a square of this side in one shade counts as grey. The soft edge of a line is narrower, or is a ramp. */
const PATCH = 4;
const SAME_SHADE = 8;
const MOST_PATCHES = 2 ** 16;
const SIZEABLE_SHARE = 0.01;

/** What ROS saves for unknown, free and occupied. */
const ROS_COLORS = ['cdcdcd', 'fefefe', '000000'].map(fromHex);

/** Warns where areas of mid grey, such as furniture, were taken for floor beside a white one. */
export function greyFloorWarnings(pixels: Pixels, isFloor: (color: Color) => boolean): Warning[] {
  const { colors } = pixels;
  const patches = samplePatches(pixels);
  const floor = patches.filter((pixel) => isFloor(colors[pixel]));
  const tinted = floor.filter((pixel) => distance(colors[pixel], WHITE) > NEAR);
  const greys = tinted.filter((pixel) => isGrey(colors[pixel]) && isFlat(pixels, pixel)).map((at) => colors[at]);
  if (greys.length <= SIZEABLE_SHARE * patches.length) return [];

  const lightest = greys.reduce((one, other) => (greyOf(other) > greyOf(one) ? other : one));
  const looksLikeRos = lightest === ROS_COLORS[0] && ROS_COLORS.every((color) => colors.includes(color));
  // Where little was explored, most of a ROS map is grey.
  if (tinted.length * 2 >= floor.length && !looksLikeRos) return [];
  const share = Math.round((100 * greys.length) / patches.length);
  const threshold = Math.round((greyOf(lightest) + greyOf(WHITE)) / 2);
  const message =
    `Grey areas such as ${toHex(lightest)}, about ${share}% of the picture, were taken for floor. ` +
    `If they block, use \`threshold=${threshold}\`; if not, \`walkable=light\`.` +
    (looksLikeRos ? ' This looks like a ROS map, where grey is unknown: send its YAML file with it.' : '');
  return [{ code: 'GREY_READ_AS_FLOOR', message }];
}

/** The top left pixels of patches spread evenly over the picture. */
function samplePatches({ width, height }: Pixels): number[] {
  const step = Math.ceil(Math.sqrt((width * height) / MOST_PATCHES));
  const patches: number[] = [];
  for (let y = 0; y + PATCH <= height; y += step) {
    for (let x = 0; x + PATCH <= width; x += step) patches.push(y * width + x);
  }
  return patches;
}

function isFlat({ width, colors }: Pixels, first: number): boolean {
  for (let y = 0; y < PATCH; y++) {
    for (let x = 0; x < PATCH; x++) {
      if (distance(colors[first + y * width + x], colors[first]) > SAME_SHADE) return false;
    }
  }
  return true;
}
