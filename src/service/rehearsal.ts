import { decodeBaked, encodeBaked } from '../baked/baked-map.js';
import { Cache } from '../base/cache.js';
import { STANDARD_LIMITS } from '../base/limits.js';
import { UNMETERED } from '../base/meter.js';
import { QUESTIONS } from '../contract/questions.js';
import { readBody } from '../contract/validate.js';
import { cacheMap } from '../grid/cached-maps.js';
import type { GridMap } from '../grid/grid-map.js';
import { liveMapOf } from '../grid/live-map.js';
import { squareMap } from '../grid/square-map.js';
import { buildIndex } from '../indexes/build-index.js';
import { type BuiltIndex, holdIndexes } from '../indexes/cached-indexes.js';
import { Ground } from '../movement/ground.js';
import { answerJson } from '../questions/answer-json.js';
import { ask } from '../questions/ask.js';
import { InlineMeter } from './inline-meter.js';

const SIDE = 40;
const LOADS = 20;

/**
 * Loads a small map and asks it for routes, so that the schema and the code are compiled before a caller needs them.
 * Otherwise the first question after a start would take a tenth of a second longer.
 */
export function rehearse(): void {
  const limits = STANDARD_LIMITS;
  const baked = encodeBaked(hallOfPillars());
  let index: BuiltIndex | undefined;
  for (let load = 0; load < LOADS; load++) {
    const cache = new Cache();
    const map = cacheMap(cache, liveMapOf(decodeBaked(baked, limits)));
    const { surface } = Ground.of(map, {}, cache, UNMETERED);
    const build = (): SharedArrayBuffer =>
      buildIndex(surface, { maxBytes: Infinity }, UNMETERED).buffer as SharedArrayBuffer;
    index ??= { key: '', family: surface.family, buffer: build() };
    holdIndexes(cache, map.id, new Map([['', index]]));
    for (let y = 0; y < SIDE; y += 4) {
      const body = Buffer.from(JSON.stringify({ from: { x: load, y: 0 }, to: { x: SIDE - 1, y } }));
      const meter = new InlineMeter(limits.searchBytes, Infinity);
      answerJson('route', ask(map, 'route', readBody(QUESTIONS.route.request, body), { meter, limits, cache }));
    }
  }
}

function hallOfPillars(): GridMap {
  const isPillar = (along: number): boolean => along % 13 > 8;
  return squareMap(SIDE, (x, y) => isPillar(x) && isPillar(y));
}
