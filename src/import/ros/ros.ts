import { invalid } from '../../base/refusal.js';
import type { Suggestion } from '../../base/suggestion.js';
import type { Warning } from '../../grid/grid-map.js';
import { OPEN, type Terrain, WALL } from '../../grid/terrain.js';
import type { UploadOptions } from '../options.js';
import { classify, forEachColor } from '../picture/classify.js';
import { byFrequency, type Color, colorsIn, fromHex, toHex } from '../picture/color.js';
import { terrainOf } from '../picture/doubts/other-readings.js';
import { Sample } from '../picture/doubts/sample.js';
import { commonestColors, decodePixels, type Pixels } from '../picture/pixels.js';
import type { Reader } from '../reader.js';
import { unshrinking } from '../shrink.js';
import { suggest } from '../suggestions.js';
import { TerrainTable } from '../terrain-table.js';
import { FREE, gradeOf, OCCUPIED, UNKNOWN } from './grades.js';
import { Masks } from './masks.js';
import { assignRoles, filesOf, suggestMasks } from './roles.js';
import type { RosSettings } from './settings.js';

/** The grey that mappers save for space they have not seen. */
const UNSEEN = fromHex('cdcdcd');

/** Counted beside a pixel's terrain code. */
const UNSEEN_BUT_FREE = 0x100;

const UNKNOWN_TERRAIN: Terrain = { name: 'unknown', cost: null };

export const reader: Reader = {
  subject: 'a ROS map',
  options: ['keepout', 'speed', 'speedBase', 'speedMultiplier', 'terrain', 'pixelsPerCell'],
  takesCompanions: true,
  async read(upload) {
    const { options, limits } = upload;
    const roles = assignRoles(upload);
    if (roles.speed.length === 0 && (options.speedBase ?? options.speedMultiplier) !== undefined) {
      throw invalid('Options speedBase and speedMultiplier need a speed mask. Send one, and name it with speed=FILE.');
    }
    const { settings } = roles.map.yaml;
    const table = new TerrainTable(limits);
    const pixels = await decodePixels(roles.map.picture.bytes, upload, { turnsByExif: false });
    const { rows, unseen } = readOccupancy(pixels, settings, table, options);
    const cells = { width: pixels.width, height: pixels.height, rows };
    const masks = new Masks({ ...cells, frame: settings }, table, upload);
    await masks.keepOut(roles.keepout);
    await masks.limitSpeed(roles.speed);
    return {
      ...cells,
      terrains: table.terrains,
      kind: 'square',
      defaults: { moves: 8, cellSize: settings.resolution, origin: settings.origin, yaw: settings.yaw, yAxis: 'up' },
      source: { format: 'ros', rule: settings.mode },
      warnings: [...pixels.warnings, ...masks.warnings, ...unseenWarnings(unseen, settings)],
      used: [roles.map, ...roles.keepout, ...roles.speed].flatMap(filesOf),
      suggestFor: (symptom) => [
        ...(symptom === 'UNUSED_FILES' ? suggestMasks(roles, options) : []),
        ...unshrinking(symptom, cells, upload),
        ...(symptom === 'NO_WALKABLE_CELLS' ? unknownAsFloor(pixels, settings, options) : []),
      ],
      describeContent: () =>
        `${commonestColors(pixels)} Check negate, mode and free_thresh in the YAML file` +
        (roles.keepout.length > 0 ? ", and in the keep-out mask's." : '.'),
    };
  },
};

/** `unknown` is always a terrain, so that one request suits every ROS map. A grade is one only where it occurs. */
function readOccupancy(
  { colors }: Pixels,
  settings: RosSettings,
  table: TerrainTable,
  options: UploadOptions,
): { rows: Uint8Array; unseen: number } {
  const declared = table.declare(options, colorsIn);
  const codes = new Uint8Array(UNKNOWN + 1).fill(OPEN);
  codes[OCCUPIED] = WALL;
  codes[UNKNOWN] = table.codeOf(UNKNOWN_TERRAIN);
  const grades = new Set<number>();
  if (settings.mode !== 'trinary')
    forEachColor(colors, (color) => declared.has(color) || grades.add(gradeOf(color, settings)));
  for (let grade = FREE + 1; grade < OCCUPIED; grade++) {
    if (grades.has(grade)) codes[grade] = table.codeOf({ name: `grade-${grade}`, cost: (25 + grade) / 25 });
  }
  const isUnseenFree = !settings.negate && gradeOf(UNSEEN, settings) === FREE;
  const classOf = (color: Color): number =>
    declared.get(color) ?? codes[gradeOf(color, settings)] | (isUnseenFree && color === UNSEEN ? UNSEEN_BUT_FREE : 0);
  const rows = new Uint8Array(colors.length);
  return { rows, unseen: classify(colors, classOf, rows)[UNSEEN_BUT_FREE | OPEN] };
}

function unseenWarnings(pixels: number, { free }: RosSettings): Warning[] {
  if (pixels === 0) return [];
  const message = `Grey 205 usually marks unknown space, but free_thresh ${free} makes its ${pixels} pixels free.`;
  const suggestions = [suggestTerrain('Grey 205 is unknown', UNKNOWN_TERRAIN, UNSEEN)];
  return [{ code: 'UNKNOWN_READ_AS_FREE', message, suggestions }];
}

/** For a floor that is a shade too dark for `free_thresh`. */
function unknownAsFloor(pixels: Pixels, settings: RosSettings, options: UploadOptions): Suggestion[] {
  const { colors } = new Sample(pixels, (color) => gradeOf(color, settings) === UNKNOWN && color !== UNSEEN);
  if (options.terrain !== undefined || colors.length === 0) return [];
  const [floor] = byFrequency(colors);
  return [suggestTerrain(`${toHex(floor)} is floor`, { name: 'open', cost: 1 }, floor)];
}

function suggestTerrain(label: string, { name, cost }: Terrain, color: Color): Suggestion {
  return suggest(label, { terrain: terrainOf(name, [color], cost) });
}
