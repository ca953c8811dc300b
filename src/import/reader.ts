import type { Limits } from '../base/limits.js';
import type { Suggestion } from '../base/suggestion.js';
import type { YAxis } from '../grid/frame.js';
import type { Geo } from '../grid/globe.js';
import type { Moves, Provenance, Warning } from '../grid/grid-map.js';
import type { GridKind } from '../grid/lattice.js';
import type { Point } from '../grid/point.js';
import type { Terrain } from '../grid/terrain.js';
import type { OptionName, UploadOptions } from './options.js';
import type { Fields } from './part.js';

export interface UploadFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Upload {
  /** The file that the reader recognised. */
  readonly file: UploadFile;
  /** The files that came with it. */
  readonly companions: readonly UploadFile[];
  readonly options: UploadOptions;
  readonly limits: Limits;
}

/** What a file says about its map's place and moves. Options win over it. */
export interface Defaults {
  readonly moves?: Moves;
  /** The size of one of the reading's cells, before any shrinking. */
  readonly cellSize?: number;
  readonly origin?: Point;
  readonly yaw?: number;
  readonly yAxis?: YAxis;
  /** Its `at` is on the reading's plane, with row 0 at the top. */
  readonly geo?: Geo;
}

/** A named thing in a file, which becomes a place. Its points are on the reading's plane, with row 0 at the top. */
export interface Landmark {
  readonly name: string;
  readonly className?: string;
  /** Where that is not its name. */
  readonly label?: string;
  readonly at?: Point;
  /** The corners of a polygon. It has at least one of `at` and `outline`. */
  readonly outline?: readonly Point[];
  /** Sets of properties, of which the later win. Many landmarks may share one. */
  readonly properties?: readonly Fields[];
}

/** What the import finds wrong with a map of any format, by the code of its warning or refusal. */
export type Symptom = 'NO_WALLS' | 'FRAGMENTED' | 'NO_WALKABLE_CELLS' | 'UNUSED_FILES';

/** A map as its file shows it. */
export interface Reading {
  readonly width: number;
  readonly height: number;
  /** A terrain code for each cell, row by row from the top. */
  readonly rows: Uint8Array;
  readonly terrains: readonly Terrain[];
  /** Where the file itself says what shape its cells are, with row 0 at the top. */
  readonly kind?: GridKind;
  readonly defaults?: Defaults;
  readonly source: Provenance;
  readonly warnings: readonly Warning[];
  /** They are made one at a time, and only while the map has room for them. */
  readonly landmarks?: Iterable<Landmark>;
  /** The companions that went into the map. `UNUSED_FILES` names all the others. */
  readonly used?: readonly UploadFile[];
  /** Other readings that would cure a symptom, the likeliest first. It is asked only of a map that has the symptom. */
  suggestFor?(symptom: Symptom): readonly Suggestion[];
  /** For a map with no walkable cell: a sentence on what the file holds, and one on what to try. */
  describeContent(): string;
}

export type Cells = Pick<Reading, 'width' | 'height' | 'rows'>;

export interface Reader {
  /** Completes "The upload is …". */
  readonly subject: string;
  /** The options that it takes, besides those of the layout, which every reader takes. */
  readonly options: readonly OptionName[];
  /** Its maps come in several files. Beside a file of any other reader, a second map is refused. */
  readonly takesCompanions?: boolean;
  read(upload: Upload): Reading | Promise<Reading>;
}
