import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { buildIndex } from '#src/indexes/build-index.js';
import { indexKey } from '#src/indexes/index-key.js';
import { laySurface } from '#src/movement/lay-surface.js';
import { ask } from '#src/questions/ask.js';
import { Atlas } from '#src/questions/atlas.js';

/** Asks questions of a map as the service does, but builds an index only when told to. */
export class Asker {
  shelf = new Map();
  /** The profiles whose index a question would have gained from. */
  wanted = [];

  constructor(map) {
    this.map = map;
    this.open();
  }

  ask(kind, request, { meter = UNMETERED, ...limits } = {}) {
    return ask(this.atlas, kind, request, { meter, limits: { ...STANDARD_LIMITS, ...limits } });
  }

  index(profiles = this.wanted.splice(0)) {
    for (const profile of profiles) {
      if (this.shelf.has(indexKey(profile))) continue;
      const index = buildIndex(laySurface(this.map, profile, this.shelf, UNMETERED), 2 ** 30, UNMETERED);
      this.shelf.set(indexKey(profile), index ?? new SharedArrayBuffer(0));
    }
    return this.open();
  }

  open() {
    this.atlas = new Atlas(this.map, 1, this.shelf, (profile) => this.wanted.push(profile));
    return this;
  }
}
