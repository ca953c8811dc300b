import { ensureWithin } from '../base/limits.js';
import type { SiteAnswers, SiteRequests } from '../contract/site-questions.js';
import { startFailure } from '../questions/outcome.js';
import { snappedEnds, unusableAmong } from '../questions/point-reports.js';
import { endOf, endsOf, listOf } from './points.js';
import { messageOf, presentLegs } from './present.js';
import { Targets } from './targets.js';
import type { Visitor } from './visitor.js';

export function nearest(visitor: Visitor, request: SiteRequests['nearest']): SiteAnswers['nearest'] {
  const { count = 1 } = request;
  const { limits } = visitor.context;
  const points = listOf(visitor, request.targets, 'targets');
  ensureWithin(limits, 'matrixEntries', points.length, 'targets');
  ensureWithin(limits, 'pairs', Math.min(count, points.length), 'routes');
  const from = endOf(visitor, request.from, 'from');
  const targets = endsOf(visitor, points, 'targets');

  const legs = from.fault === undefined ? new Targets(visitor, targets).nearestTo(from, count) : [];
  const routes = legs.map((leg) => {
    const { target } = leg;
    const to = targets[target];
    const route = presentLegs(visitor, { from, via: [], to, rules: to.floor.rules }, [leg]);
    return { target, place: to.place?.name, ...route, legs: undefined, ...snappedEnds(from, to) };
  });
  const failure = startFailure(from) ?? (routes.length === 0 ? 'unreachable' : undefined);
  return {
    status: failure ?? 'found',
    ...(failure && { message: messageOf(visitor, failure, from) }),
    ...snappedEnds(from),
    routes,
    unusable: unusableAmong({ targets }),
    ...visitor.answerFields,
    exact: visitor.network.isExact,
  };
}
