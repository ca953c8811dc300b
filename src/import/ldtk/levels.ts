import { invalid } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { namesOf, plain } from '../names.js';
import type { UploadOptions } from '../options.js';
import type { Part } from '../part.js';
import type { Upload } from '../reader.js';
import { type Layer, layersOf } from './layers.js';
import { type LevelGrid, readGrid } from './level-grid.js';
import { type Level, openLevel, openProject, type Project } from './project.js';

interface OpenLevel {
  readonly part: Part;
  readonly layers: Layer[];
}

/** A project's levels, each opened once however many readings are tried on it. */
export class Levels {
  readonly project: Project;
  private readonly opened = new Map<Level, OpenLevel>();

  constructor(private readonly upload: Upload) {
    this.project = openProject(upload.file, upload.limits);
  }

  gridBy(options: UploadOptions): LevelGrid {
    return readGrid(this.layersBy(options), this.project.definitions, options, this.upload.limits);
  }

  layersBy(options: UploadOptions): Layer[] {
    return this.open(this.levelBy(options)).layers;
  }

  open(level: Level): OpenLevel {
    let opened = this.opened.get(level);
    if (opened === undefined) {
      const part = openLevel(level, this.upload);
      opened = { part, layers: layersOf(part) };
      this.opened.set(level, opened);
    }
    return opened;
  }

  levelBy({ level: asked }: UploadOptions): Level {
    const { levels } = this.project;
    if (asked === undefined) return levels[0];
    const found = levels.filter(({ aliases }) => aliases.includes(plain(asked)));
    if (found.length === 1) return found[0];
    const cause = found.length > 1 ? 'several worlds have' : 'the project lacks';
    throw invalid(
      `Option level names ${quote(asked)}, which ${cause}. Give one of ${namesOf(found[0] ? found : levels)}.`,
    );
  }
}
