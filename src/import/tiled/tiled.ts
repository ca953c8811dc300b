import { invalid, Refusal, unreadable } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import type { Warning } from '../../grid/grid-map.js';
import { findCompanion } from '../companions.js';
import { isPlaced, suggestEditorOrigin } from '../editor-origin.js';
import { formatOf } from '../formats.js';
import { CodesById } from '../id-ranges.js';
import type { UploadOptions } from '../options.js';
import type { Reader, Upload, UploadFile } from '../reader.js';
import { TerrainTable } from '../terrain-table.js';
import { quoteAll } from '../wording.js';
import { Advice } from './advice.js';
import { type BlockRule, idsIn, Rulebook } from './block-rule.js';
import { paintGround } from './ground.js';
import { landmarksOf } from './landmarks.js';
import { missingWarnings } from './missing-files.js';
import { overhangWarnings } from './overhang.js';
import { picturesOf } from './references.js';
import { idsOn, openMap, type TiledMap } from './tiled-map.js';
import { wallsBy } from './walls.js';

export const reader: Reader = {
  subject: 'a Tiled map',
  options: ['layer', 'property', 'walkable', 'terrain', 'collisions', 'overhang'],
  takesCompanions: true,
  async read(upload) {
    const { options } = upload;
    ensureOneMap(upload);
    const map = await openMap(upload);
    const table = new TerrainTable(upload.limits);
    const declared = new CodesById(table.declare(options, idsIn));
    const rulebook = new Rulebook(map);
    const wallsOf = (rules: readonly BlockRule[], overhang = options.overhang): Uint8Array =>
      wallsBy(rules, map, declared, overhang);
    const advice = new Advice({ map, rulebook, options, wallsBy: wallsOf });
    const rules = chooseRules(rulebook, options, advice);
    const walls = wallsOf(rules);
    const rows = paintGround(map, walls, declared, table);
    const rule = options.collisions ?? rules[0].name;
    const { x, y, width, height } = map.area;
    return {
      width,
      height,
      rows,
      terrains: table.terrains,
      kind: map.projection.kind,
      source: { format: 'tiled', rule, ...(map.isInfinite && { offset: { x, y } }) },
      warnings: [
        ...missingWarnings([...map.library.missing]),
        ...originWarnings(map, options),
        ...advice.warnings(rules, walls),
        ...offsetWarnings(map),
        ...(options.overhang === undefined ? overhangWarnings(map, walls, (overhang) => wallsOf(rules, overhang)) : []),
      ],
      landmarks: landmarksOf(map),
      used: filesUsed(map, upload),
      suggestFor: (symptom) => (symptom === 'NO_WALLS' || symptom === 'NO_WALKABLE_CELLS' ? advice.guesses() : []),
      describeContent: () =>
        `The rule was ${rule}, and the commonest tiles are ${quoteAll(idsOn(map.tileLayers))}. ` +
        `${rulebook.describe()} Say what blocks with layer, property or walkable.`,
    };
  },
};

function ensureOneMap({ companions }: Upload): void {
  const stray = companions.find(({ bytes }) => ['tiled-xml', 'tiled-json'].includes(formatOf(bytes)));
  if (stray) throw invalid(`The Tiled map came with ${quote(stray.name)}, which is another. Send one map at a time.`);
}

function chooseRules(rulebook: Rulebook, options: UploadOptions, advice: Advice): readonly BlockRule[] {
  try {
    const rules = rulebook.choose(options);
    if (rules) return rules;
    throw unreadable(
      `Nothing in the Tiled map says what blocks. ${rulebook.describe()} Say where the collisions are with ` +
        'layer=NAME, property=NAME, or walkable= and the tile ids of the floor.',
    );
  } catch (error) {
    throw error instanceof Refusal ? error.suggesting(...advice.guesses()) : error;
  }
}

/** The tiles' looks do not matter, but their pictures belong to the map. */
function filesUsed({ part, library }: TiledMap, { companions }: Upload): UploadFile[] {
  const others = companions.filter((file) => !library.opened.has(file));
  const pictures = others.length > 0 ? [part, ...library.opened.values()].flatMap(picturesOf) : [];
  return [...library.opened.keys(), ...pictures.flatMap((path) => findCompanion(others, path) ?? [])];
}

function* originWarnings({ area, projection }: TiledMap, options: UploadOptions): Generator<Warning> {
  if (options.cellSize === undefined || isPlaced(options) || (area.x === 0 && area.y === 0)) return;
  const zero = projection.toPlane({ x: 0, y: 0 });
  yield {
    code: 'SHIFTED_ORIGIN',
    message:
      `The infinite map starts at tile ${area.x},${area.y}, and the world's 0,0 was put there, so its points are ` +
      "not Tiled's. Set origin.",
    suggestions: suggestEditorOrigin('Tiled', zero, { ...area, kind: projection.kind }, options),
  };
}

/** Tiles stay in the cells that they were put in. An offset of half a tile or more draws them in others. */
function* offsetWarnings({ tileLayers, projection: { tile } }: TiledMap): Generator<Warning> {
  const moved = tileLayers.filter(
    ({ layer: { offset } }) => Math.abs(offset.x) >= tile.x / 2 || Math.abs(offset.y) >= tile.y / 2,
  );
  if (moved.length === 0) return;
  const names = quoteAll(moved.map(({ layer }) => layer.path.join('/')));
  yield {
    code: 'LAYER_OFFSET',
    message:
      `Tile layers are drawn with an offset, which moves their collision shapes but not the cells that their tiles ` +
      `count for: ${names}. If it matters, move their tiles.`,
  };
}
