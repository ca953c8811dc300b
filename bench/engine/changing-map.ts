import { Cache } from '#src/base/cache.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { UNMETERED } from '#src/base/meter.js';
import type { PatchRequest } from '#src/contract/changes.js';
import type { TravellerRequest } from '#src/contract/questions/traveller.js';
import type { QuestionAnswers, QuestionKind, QuestionRequests } from '#src/contract/questions.js';
import { cacheMap } from '#src/grid/cached-maps.js';
import type { GridMap } from '#src/grid/grid-map.js';
import { applied, liveMapOf } from '#src/grid/live-map.js';
import { NO_SPANS } from '#src/grid/spans.js';
import { buildIndex } from '#src/indexes/build-index.js';
import { holdIndexes } from '#src/indexes/cached-indexes.js';
import type { CellRoute } from '#src/movement/cell-route.js';
import type { Surface } from '#src/movement/surface.js';
import { survey } from '#src/movement/survey.js';
import type { LinePlanner } from '#src/planners/line-planners.js';
import { type AskContext, ask } from '#src/questions/ask.js';
import { Traveller } from '#src/questions/traveller.js';
import { Tally } from '#src/search/tally.js';
import { patched, type SurveyedMap } from '#src/workers/map-tasks.js';
import { timed } from '../measure.js';
import { routeBy } from './trial.js';

/**
 * A map that is changed and asked by the service's own code, without its threads and store. It starts with an index.
 * Nothing is built in the background, so a change that folds the edits into a new base waits for that base's graph.
 */
export class ChangingMap {
  folds = 0;
  /** Of its latest index. Lines do without one where it does not fit. */
  built = { seconds: 0, bytes: 0, hasLabels: false };

  private readonly context: AskContext = { meter: UNMETERED, limits: STANDARD_LIMITS, cache: new Cache() };
  private map: SurveyedMap;

  constructor(
    map: GridMap,
    private readonly fields: TravellerRequest = {},
  ) {
    this.map = cacheMap(this.context.cache, { ...liveMapOf(map, 'map', 1), survey: survey(map) });
    this.index(true);
  }

  get surface(): Surface {
    return this.traveller().surface;
  }

  change(request: PatchRequest): void {
    const { map, context } = this;
    const { change, survey, fold } = patched(map, request, context);
    const folded = fold && { base: fold.base, edits: NO_SPANS };
    this.map = cacheMap(context.cache, { ...applied(map, change), ...folded, survey, revision: map.revision + 1 });
    if (fold === undefined) return;
    this.folds++;
    this.index(false);
  }

  /** Between usable cells. */
  route(from: number, to: number): CellRoute | undefined {
    return routeBy(this.traveller().planner(new Tally(), true), from, to);
  }

  get linePlanner(): LinePlanner {
    return this.traveller().linePlanner(new Tally());
  }

  ask<Kind extends QuestionKind>(kind: Kind, request: QuestionRequests[Kind]): QuestionAnswers[Kind] {
    return ask(this.map, kind, request, this.context);
  }

  private traveller(): Traveller {
    return new Traveller(this.map, this.fields, this.context);
  }

  private index(withLabels: boolean): void {
    const { surface, rules } = this.traveller().ground.doorsOpen(UNMETERED);
    const options = { maxBytes: STANDARD_LIMITS.indexBytes, withLabels, lines: rules.lines };
    const { ms, result } = timed(() => buildIndex(surface, options, UNMETERED));
    const { buffer, reason } = result;
    this.built = { seconds: ms / 1000, bytes: buffer?.byteLength ?? 0, hasLabels: withLabels && reason === undefined };
    if (buffer === undefined && rules.lines) return;
    if (buffer === undefined) throw new Error(`This map gets no index to measure: ${reason}.`);
    const index = { key: `${this.map.revision}`, family: surface.family, buffer };
    holdIndexes(this.context.cache, this.map.id, new Map([['', index]]));
  }
}
