import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import { invalid } from '../base/refusal.js';
import { sharedCopy } from '../base/shared-memory.js';
import { cover } from './cover.js';
import { Ruler, type Units } from './frame.js';
import type { GridMap } from './grid-map.js';
import { Lattice } from './lattice.js';
import type { Shape } from './shape.js';

export interface Edit {
  readonly shape: Shape;
  readonly terrain: string;
}

/** The warnings that count cells, and so do not outlast a change to them. */
const ABOUT_CELLS = ['NO_WALLS', 'FRAGMENTED'];

/** A copy of the map with each shape painted in turn. */
export function withEdits(map: GridMap, edits: readonly Edit[], units: Units, meter: Meter): GridMap {
  const names = map.terrains.map(({ name }) => name);
  const unknown = edits.findIndex(({ terrain }) => !names.includes(terrain));
  if (unknown >= 0) {
    const { terrain } = edits[unknown];
    throw invalid(`"edits[${unknown}].terrain" is "${terrain}", which this map lacks. Use ${names.join(', ')}.`);
  }

  const lattice = new Lattice(map);
  const ruler = new Ruler(lattice, map.frame, units);
  meter.spend(lattice.size / CELLS_PER_UNIT);
  const codes = sharedCopy(Uint8Array, map.codes);
  for (const { shape, terrain } of edits) {
    const code = names.indexOf(terrain) + 1;
    cover(shape, ruler, meter, (y, left, right) =>
      codes.fill(code, lattice.cellAt(left, y), lattice.cellAt(right, y) + 1),
    );
  }
  if (Buffer.compare(codes, map.codes) === 0) return { ...map, codes };
  return { ...map, codes, edited: true, warnings: map.warnings.filter(({ code }) => !ABOUT_CELLS.includes(code)) };
}
