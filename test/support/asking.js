import { Cache } from '#src/base/cache.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import { cacheMap } from '#src/grid/cached-maps.js';
import { applied, liveMapOf } from '#src/grid/live-map.js';
import { NO_SPANS } from '#src/grid/spans.js';
import { buildIndex } from '#src/indexes/build-index.js';
import { allIndexesOf, holdIndexes } from '#src/indexes/cached-indexes.js';
import { Ground } from '#src/movement/ground.js';
import { survey } from '#src/movement/survey.js';
import { ask } from '#src/questions/ask.js';
import { patched } from '#src/workers/map-tasks.js';

/** Limits under which no machine is so slow that a test's plan would be cut off. */
export const PATIENT = { queryMs: 150_000 };

/** Asks questions of a map and changes it as the service does, but builds an index only when told to. */
export class Asker {
  /** The travellers that would have gained from an index. */
  misses = new Map();

  constructor(map, id = 'map', cache = new Cache()) {
    this.cache = cache;
    this.map = cacheMap(cache, { ...liveMapOf(map, id, 1), survey: survey(map) });
  }

  ask(kind, request, { meter = UNMETERED, ...limits } = {}) {
    const { cache, misses } = this;
    return ask(this.map, kind, request, { meter, limits: { ...STANDARD_LIMITS, ...limits }, cache, misses });
  }

  /** Takes the body of a `PATCH`. */
  change(request) {
    const { cache, map } = this;
    const { change, survey, fold } = patched(map, request, { meter: UNMETERED, limits: STANDARD_LIMITS, cache });
    const folded = fold && { base: fold.base, edits: NO_SPANS };
    this.map = cacheMap(cache, { ...applied(map, change), ...folded, survey, revision: map.revision + 1 });
    return this;
  }

  /** By default, for those that missed one: with the doors open if they had none at all, as in the service. */
  index(travellers = this.takeMisses(), options = {}) {
    const { cache, map } = this;
    for (const traits of travellers) {
      const { name, surface } = Ground.of(map, traits, cache, UNMETERED);
      const { buffer } = buildIndex(surface, { maxBytes: 2 ** 30, lines: traits.lines, ...options }, UNMETERED);
      const index = { key: `${name} ${map.revision}`, family: surface.family, buffer };
      holdIndexes(cache, map.id, new Map([...allIndexesOf(cache, map.id), [name, index]]));
    }
    return this;
  }

  takeMisses() {
    const misses = [...this.misses.values()];
    this.misses.clear();
    return misses.map(({ traits, hadGraph }) => (hadGraph ? traits : { ...traits, doorsOpen: true }));
  }
}
