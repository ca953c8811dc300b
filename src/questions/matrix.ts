import { ensureWithin } from '../base/limits.js';
import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import type { LiveMap } from '../grid/live-map.js';
import { Tally } from '../search/tally.js';
import { listOf } from './place-names.js';
import { snappedAmong, unusableAmong } from './point-reports.js';
import { type Position, positionsOf, usableCells, usablePoints } from './position.js';
import { type AskContext, Traveller } from './traveller.js';

/** A cost as a number, as text and as bytes. */
const ROOM_FOR_AN_ENTRY = 80;

export function matrix(
  map: LiveMap,
  request: QuestionRequests['matrix'],
  context: AskContext,
): QuestionAnswers['matrix'] {
  const { targets: givenTargets = request.sources } = request;
  const rows = listOf(map.places, request.sources, 'sources', context.meter);
  const columns = listOf(map.places, givenTargets, 'targets', context.meter);
  makeRoomForMatrix(rows.length * columns.length, context);
  const traveller = new Traveller(map, request, context);
  const sources = positionsOf(traveller, rows, 'sources');
  const targets = request.targets ? positionsOf(traveller, columns, 'targets') : sources;
  const { table, ...method } = tableOf(traveller, sources, targets);

  const { scale } = traveller.ruler;
  let entry = 0;
  const costs = sources.map((source) =>
    targets.map((target) => {
      const cost = source.fault === undefined && target.fault === undefined ? table[entry++] : Infinity;
      return cost === Infinity ? null : cost * scale;
    }),
  );
  const lists = { sources, targets };
  const { units } = traveller;
  return {
    costs,
    ...(typeof request.sources === 'string' && { sourcePlaces: rows as string[] }),
    ...(typeof givenTargets === 'string' && { targetPlaces: columns as string[] }),
    unusable: unusableAmong(lists),
    ...snappedAmong(lists),
    units,
    revision: map.revision,
    ...method,
  };
}

export function makeRoomForMatrix(entries: number, { limits, meter }: AskContext): void {
  ensureWithin(limits, 'matrixEntries', entries, 'entries');
  meter.spend(entries / 4);
  meter.makeRoom?.(entries * ROOM_FOR_AN_ENTRY);
}

/** The costs between those that are usable. */
function tableOf(
  traveller: Traveller,
  sources: readonly Position[],
  targets: readonly Position[],
): { table: Float64Array } & Pick<QuestionAnswers['matrix'], 'algorithm' | 'exact'> {
  if (traveller.isAnyAngle) {
    const planner = traveller.linePlanner(new Tally());
    const table = planner.costs(usablePoints(traveller, sources), usablePoints(traveller, targets));
    return { table, algorithm: planner.algorithm, exact: traveller.isExact };
  }
  const planner = traveller.planner(new Tally(), true);
  const table = planner.costs(usableCells(sources), usableCells(targets));
  return { table, algorithm: planner.algorithm };
}
