import type { Suggestion } from '../../base/suggestion.js';
import { quote } from '../../contract/quote.js';
import type { Warning } from '../../grid/grid-map.js';
import { COLLISION_LAYERS, soundsLikeCollision } from '../collision-names.js';
import { findCompanion } from '../companions.js';
import { isPlaced, suggestEditorOrigin } from '../editor-origin.js';
import { namesOf, plain } from '../names.js';
import type { UploadOptions } from '../options.js';
import { MOST_TRIALS, trial } from '../other-readings.js';
import type { Symptom, Upload } from '../reader.js';
import { suggest } from '../suggestions.js';
import { quoteAll } from '../wording.js';
import type { Layer } from './layers.js';
import type { BlockingValue } from './legend.js';
import type { LevelGrid } from './level-grid.js';
import type { Levels } from './levels.js';
import type { Level } from './project.js';
import { tagNamesOf } from './tags.js';

/** Not `ground` or `grass`, which are what a platformer's hero stands on. */
const FLOOR_NAME = /floor|(?<!(un|non|not)_?)(walk|passable)|path|road|bridge|carpet|ladder|stair|^(empty|air|open)$/i;

const OBSTACLE_NAME = /^(furniture|water|lava|tree|rock|fence)s?$/i;

/** Another reading, by the options that it changes. One that is undefined is left out. */
type Proposal = readonly [label: string, changes: Pick<UploadOptions, 'level' | 'layer' | 'property' | 'walkable'>];

/** What else in a project could say what blocks. Each reading is tried before it is suggested. */
export class Advice {
  constructor(
    private readonly levels: Levels,
    private readonly upload: Upload,
  ) {}

  warnings(grid: LevelGrid): Warning[] {
    return [
      ...this.floorWarnings(grid),
      ...this.layerWarnings(grid),
      ...this.tagWarnings(grid),
      ...offsetWarnings(grid.base, this.upload.options),
      ...this.levelWarnings(),
    ];
  }

  forRefusal(): Suggestion[] {
    const cures = this.tried([...this.byTags(), ...this.otherLayers([])]);
    return cures.length > 0 ? cures : this.tried(this.otherLevels());
  }

  forSymptom(symptom: Symptom, { layers, blocking }: LevelGrid): Suggestion[] {
    if (symptom === 'NO_WALLS') return this.tried([...this.byTags(), ...this.otherLayers(layers)]);
    if (symptom !== 'NO_WALKABLE_CELLS') return [];
    return this.tried([...blocking.map((value) => this.asFloor([value])), ...this.otherLayers(layers)]);
  }

  private *floorWarnings({ blocking }: LevelGrid): Generator<Warning> {
    const { walkable, terrain } = this.upload.options;
    const floors = blocking.filter(({ identifier, layer }) => FLOOR_NAME.test(identifier || layer.name));
    if (floors.length === 0 || walkable !== undefined) return;
    const [label, changes] = this.asFloor(floors);
    // Where the floor is painted, what is left empty is often the outside.
    const painted = terrain
      ? []
      : [suggest(`${label}, and empty cells block`, { ...changes, terrain: 'wall:0:blocked' })];
    yield {
      code: 'AMBIGUOUS_VALUES',
      message: `Every IntGrid value but 0 blocks, but these sound like floor: ${quoteAll(floors.map(spell))}.`,
      suggestions: [suggest(label, changes), ...painted],
    };
  }

  private *layerWarnings(grid: LevelGrid): Generator<Warning> {
    const { layers } = grid;
    const { options } = this.upload;
    if (options.layer || options.property) return;
    const left = this.levels
      .layersBy(options)
      .filter((layer) => !layers.includes(layer) && looksBlocking(layer, layers));
    if (left.length === 0) return;
    const wider = trial(() => this.levels.gridBy({ ...options, layer: [...layers, ...left].map(({ name }) => name) }));
    if (wider === undefined || (wider.base === grid.base && floorCount(wider) === floorCount(grid))) return;
    yield {
      code: 'AMBIGUOUS_COLLISIONS',
      message: `What blocks was taken from layer ${namesOf(layers)}, and not from ${namesOf(left)}.`,
      suggestions: this.tried([byLayers([...layers, ...left]), byLayers(left)]),
    };
  }

  private *tagWarnings(grid: LevelGrid): Generator<Warning> {
    const { options } = this.upload;
    if (options.layer || options.property) return;
    const [proposal] = this.byTags();
    const tagged = proposal && trial(() => this.levels.gridBy({ ...options, ...proposal[1] }));
    if (!tagged || !blocksBeyond(tagged, grid)) return;
    yield {
      code: 'AMBIGUOUS_COLLISIONS',
      message: `What blocks was taken from layer ${namesOf(grid.layers)}, and tiles tagged ${quote(proposal[1].property)} lie on its floor.`,
      suggestions: this.tried([proposal]),
    };
  }

  private *levelWarnings(): Generator<Warning> {
    const { levels } = this.levels.project;
    if (levels.length === 1 || this.upload.options.level !== undefined) return;
    yield {
      code: 'FIRST_LEVEL_ONLY',
      message: `The project has ${levels.length} levels, and the first was read. Pick one with level: ${namesOf(levels)}.`,
      suggestions: this.tried(this.otherLevels().slice(1)),
    };
  }

  private asFloor(values: readonly BlockingValue[]): Proposal {
    const walkable = [this.upload.options.walkable ?? [], values.map(spell)].flat().join(',');
    return [`Value ${quoteAll(values.map(spell))} is floor`, { walkable }];
  }

  /** The tags that sound like collisions, alone and with those of things that stand in the way. */
  private byTags(): Proposal[] {
    const tags =
      trial(() => tagNamesOf(this.levels.layersBy(this.upload.options), this.levels.project.definitions)) ?? [];
    const walls = tags.filter(soundsLikeCollision);
    const things = tags.filter((tag) => soundsLikeCollision(tag) || OBSTACLE_NAME.test(tag));
    return [walls, things.length > walls.length ? things : []]
      .filter(({ length }) => length > 0)
      .map((names) => [`Only tiles tagged ${quoteAll(names)} block`, { layer: undefined, property: names.join() }]);
  }

  /** The likeliest first: by their names, and then those of values. */
  private otherLayers(read: readonly Layer[]): Proposal[] {
    const rank = ({ name, isIntGrid }: Layer): number => 2 * Number(soundsLikeCollision(name)) + Number(isIntGrid);
    const layers = trial(() => this.levels.layersBy(this.upload.options)) ?? [];
    const others = layers.filter((layer) => !read.includes(layer)).sort((one, other) => rank(other) - rank(one));
    return others.map((layer) => byLayers([layer]));
  }

  /** Those at hand, and first those that the caller's option could mean. */
  private otherLevels(): Proposal[] {
    const { options, companions } = this.upload;
    const rank = ({ aliases }: Level): number => Number(aliases[0].includes(plain(options.level ?? '')));
    return this.levels.project.levels
      .filter((level, index) => index === 0 || level.path === '' || findCompanion(companions, level.path))
      .sort((one, other) => rank(other) - rank(one))
      .map(({ name }) => [`Level ${quote(name)}`, { level: name }]);
  }

  /** The proposals that leave some floor and, unless they pick a level, something that blocks. */
  private tried(proposals: readonly Proposal[]): Suggestion[] {
    return proposals.slice(0, MOST_TRIALS).flatMap(([label, changes]) => {
      const grid = trial(() => this.levels.gridBy({ ...this.upload.options, ...changes }));
      const floor = grid ? floorCount(grid) : 0;
      return floor > 0 && ('level' in changes || floor !== grid?.rows.length) ? [suggest(label, changes)] : [];
    });
  }
}

function blocks({ rows, terrains }: LevelGrid, cell: number): boolean {
  return terrains[rows[cell] - 1].cost === null;
}

function floorCount(grid: LevelGrid): number {
  return grid.rows.reduce((count, _, cell) => count + Number(!blocks(grid, cell)), 0);
}

/** Grids of different sizes count as different. */
function blocksBeyond(one: LevelGrid, other: LevelGrid): boolean {
  return one.rows.length !== other.rows.length || one.rows.some((_, cell) => blocks(one, cell) && !blocks(other, cell));
}

/** A layer of tiles named Wall_tops only dresses the walls, unless the layer that was read is not named for them. */
function looksBlocking({ name, isIntGrid }: Layer, read: readonly Layer[]): boolean {
  if (isIntGrid) return soundsLikeCollision(name);
  return COLLISION_LAYERS.includes(plain(name)) && !read.some((layer) => soundsLikeCollision(layer.name));
}

/** The map's cells are the layer's own, wherever LDtk draws them. */
function* offsetWarnings({ name, offset, gridSize, width, height }: Layer, options: UploadOptions): Generator<Warning> {
  if ((offset.x === 0 && offset.y === 0) || isPlaced(options)) return;
  const zero = { x: -offset.x / gridSize - 0.5, y: -offset.y / gridSize - 0.5 };
  yield {
    code: 'LAYER_OFFSET',
    message: `Layer ${quote(name)} is drawn ${offset.x},${offset.y} pixels off the level's corner, and was read without that. Set origin.`,
    suggestions: suggestEditorOrigin(
      'LDtk',
      zero,
      { width, height, kind: 'square' },
      { cellSize: gridSize, ...options },
    ),
  };
}

function byLayers(layers: readonly Layer[]): Proposal {
  return [`Layer ${namesOf(layers)} blocks`, { layer: layers.map(({ name }) => name), property: undefined }];
}

export function spell({ value, identifier }: BlockingValue): string {
  return /^\w+$/.test(identifier) ? identifier : String(value);
}
