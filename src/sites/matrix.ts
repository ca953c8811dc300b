import type { SiteAnswers, SiteRequests } from '../contract/site-questions.js';
import { makeRoomForMatrix } from '../questions/matrix.js';
import { snappedAmong, unusableAmong } from '../questions/point-reports.js';
import type { End } from './floor.js';
import { endsOf, listOf } from './points.js';
import { Targets } from './targets.js';
import type { Visitor } from './visitor.js';

export function matrix(visitor: Visitor, request: SiteRequests['matrix']): SiteAnswers['matrix'] {
  const from = listOf(visitor, request.sources, 'sources');
  const to = request.targets === undefined ? from : listOf(visitor, request.targets, 'targets');
  makeRoomForMatrix(from.length * to.length, visitor.context);
  const sources = endsOf(visitor, from, 'sources');
  const targets = to === from ? sources : endsOf(visitor, to, 'targets');
  const rows = new Targets(visitor, targets).costsFrom(sources);
  const lists = { sources, targets };
  return {
    costs: rows.map((row) => Array.from(row, (cost) => (cost === Infinity ? null : cost))),
    unusable: unusableAmong(lists),
    ...snappedAmong(lists),
    ...(typeof request.sources === 'string' && { sourcePlaces: namesOf(sources) }),
    ...(typeof (request.targets ?? request.sources) === 'string' && { targetPlaces: namesOf(targets) }),
    ...visitor.answerFields,
    exact: visitor.network.isExact,
  };
}

function namesOf(ends: readonly End[]): string[] {
  return ends.flatMap(({ place }) => place?.name ?? []);
}
