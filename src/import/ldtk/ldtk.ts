import { Refusal } from '../../base/refusal.js';
import { findCompanion } from '../companions.js';
import { namesOf } from '../names.js';
import type { UploadOptions } from '../options.js';
import type { Reader, Reading } from '../reader.js';
import { quoteAll } from '../wording.js';
import { Advice, spell } from './advice.js';
import { entitiesOf } from './entities.js';
import type { LevelGrid } from './level-grid.js';
import { Levels } from './levels.js';
import { referencesOf } from './project.js';

export const reader: Reader = {
  subject: 'an LDtk project',
  options: ['level', 'layer', 'property', 'walkable', 'terrain'],
  takesCompanions: true,
  read(upload): Reading {
    const { options, companions } = upload;
    const levels = new Levels(upload);
    const advice = new Advice(levels, upload);
    const grid = askedGrid(levels, options, advice);
    const { base, rows, terrains, blocking } = grid;
    const named = referencesOf(levels.project);
    return {
      width: base.width,
      height: base.height,
      rows,
      terrains,
      source: { format: 'ldtk', rule: base.isIntGrid ? 'intgrid' : 'tiles' },
      warnings: advice.warnings(grid),
      landmarks: entitiesOf(levels.open(levels.levelBy(options)).part, base),
      used: [...named.levels, ...named.pictures].flatMap((path) => findCompanion(companions, path) ?? []),
      suggestFor: (symptom) => advice.forSymptom(symptom, grid),
      describeContent: () =>
        `Layer ${namesOf(grid.layers)} covers the whole level, and its values are ${quoteAll(blocking.map(spell))}. ` +
        "Name the floor's with walkable, or pick another layer.",
    };
  },
};

function askedGrid(levels: Levels, options: UploadOptions, advice: Advice): LevelGrid {
  try {
    return levels.gridBy(options);
  } catch (error) {
    throw error instanceof Refusal ? error.suggesting(...advice.forRefusal()) : error;
  }
}
