import { invalid, unreadable } from '../base/refusal.js';
import { quote } from '../contract/quote.js';
import type { Warning } from '../grid/grid-map.js';
import { OPEN, WALL } from '../grid/terrain.js';
import { baseNameOf, findCompanion } from './companions.js';
import { formatOf, isPicture, type PictureFormat } from './formats.js';
import { classify } from './picture/classify.js';
import { alphaOf, type Color, greyOf } from './picture/color.js';
import { commonestColors, decodePixels } from './picture/pixels.js';
import type { Reader, Upload, UploadFile } from './reader.js';
import { type RosSettings, readRosSettings } from './ros-settings.js';
import { TerrainTable } from './terrain-table.js';
import { quoteAll } from './wording.js';

/** The grey that mappers save for space they have not seen. */
const UNSEEN_GREY = 205;

// A pixel's class is its grade, from free to occupied, or one of the two after them.
const FREE = 0;
const OCCUPIED = 100;
const UNKNOWN = 101;
const UNSEEN_BUT_FREE = 102;

export const reader: Reader = {
  subject: 'a ROS map',
  options: ['pixelsPerCell'],
  takesCompanions: true,
  async read(upload) {
    const settings = readRosSettings(upload.file.bytes);
    const picture = pictureOf(upload, settings);
    const { bytes } = picture;
    const { limits, options } = upload;
    const pixels = await decodePixels(bytes, formatOf(bytes) as PictureFormat, limits, options.pixelsPerCell);
    const rows = new Uint8Array(pixels.colors.length);
    const counts = classify(pixels.colors, (color) => gradeOf(color, settings), rows);
    const table = new TerrainTable(limits);
    const codes = codesByGrade(counts, table);
    for (let cell = 0; cell < rows.length; cell++) rows[cell] = codes[rows[cell]];
    return {
      width: pixels.width,
      height: pixels.height,
      rows,
      terrains: table.terrains,
      kind: 'square',
      defaults: { moves: 8, cellSize: settings.resolution, origin: settings.origin, yaw: settings.yaw, yAxis: 'up' },
      source: { format: 'ros', rule: settings.mode },
      warnings: [...pixels.warnings, ...unseenWarnings(counts[UNSEEN_BUT_FREE], settings)],
      used: [picture],
      describeContent: () => `${commonestColors(pixels)} Check negate, mode and free_thresh in the YAML file.`,
    };
  },
};

function pictureOf({ companions }: Upload, { image }: RosSettings): UploadFile {
  const pictures = companions.filter(({ bytes }) => isPicture(formatOf(bytes)));
  if (pictures.length === 0) {
    const name = /^[\w.-]{1,100}$/.test(baseNameOf(image)) ? baseNameOf(image) : 'map.pgm';
    const fault =
      companions.length === 0 ? 'needs its picture too' : `came with ${quote(companions[0].name)}, which is no picture`;
    throw unreadable(
      `The YAML file of a ROS map ${fault}. Send both: ` +
        `curl -F yaml=@map.yaml -F image=@${name} http://localhost:8080/v1/maps/ID`,
    );
  }
  const picture = pictures.length === 1 ? pictures[0] : findCompanion(pictures, image);
  if (picture !== undefined && pictures.length === companions.length) return picture;
  throw invalid(
    `A ROS map is a YAML file and one picture, but this came with ${quoteAll(companions.map(({ name }) => name))}.`,
  );
}

function gradeOf(color: Color, { mode, negate, free, occupied }: RosSettings): number {
  if (alphaOf(color) < 255) return UNKNOWN;
  const grey = greyOf(color);
  if (mode === 'raw') return Math.min(Math.round(grey), UNKNOWN);
  const occupancy = negate ? grey / 255 : 1 - grey / 255;
  if (occupancy >= occupied) return OCCUPIED;
  if (occupancy <= free) return grey === UNSEEN_GREY && !negate ? UNSEEN_BUT_FREE : FREE;
  return mode === 'scale' ? Math.round((OCCUPIED * (occupancy - free)) / (occupied - free)) : UNKNOWN;
}

/** `unknown` is always a terrain, so that one request suits every ROS map. A grade is one only where it occurs. */
function codesByGrade(counts: Int32Array, table: TerrainTable): Uint8Array {
  const codes = new Uint8Array(UNSEEN_BUT_FREE + 1).fill(OPEN);
  codes[OCCUPIED] = WALL;
  codes[UNKNOWN] = table.codeOf({ name: 'unknown', cost: null });
  for (let grade = FREE + 1; grade < OCCUPIED; grade++) {
    if (counts[grade] > 0) codes[grade] = table.codeOf({ name: `grade-${grade}`, cost: (25 + grade) / 25 });
  }
  return codes;
}

function unseenWarnings(pixels: number, { free }: RosSettings): Warning[] {
  const message =
    `Grey ${UNSEEN_GREY} usually marks unknown space, but free_thresh ${free} makes its ${pixels} pixels free. ` +
    'To keep routes out of them, set free_thresh to 0.196 in the YAML file.';
  return pixels > 0 ? [{ code: 'UNKNOWN_READ_AS_FREE', message }] : [];
}
