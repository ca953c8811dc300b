// What an answer says of the points that it was given.

import type { Snapped, SnappedPoint, UnusablePoint } from '../contract/questions/answer-fields.js';
import type { Position } from './position.js';

type PositionLists = Partial<Record<SnappedPoint['list'], readonly Position[]>>;

export function unusableAmong(lists: PositionLists): UnusablePoint[] {
  return entriesOf(lists).flatMap(([list, positions]) =>
    positions.flatMap(({ fault }, index) => (fault === undefined ? [] : [{ list, index, reason: fault }])),
  );
}

/** The answer's `snapped` field, or none when nothing moved. */
export function snappedAmong(lists: PositionLists): { snapped?: SnappedPoint[] } {
  const snapped = entriesOf(lists).flatMap(([list, positions]) =>
    positions.flatMap(({ snapped, point }, index) => (snapped ? [{ list, index, point }] : [])),
  );
  return snapped.length > 0 ? { snapped } : {};
}

/** The answer's `snapped` field, or none when nothing moved. */
export function snappedEnds(from: Position, to?: Position, stops: readonly Position[] = []): { snapped?: Snapped } {
  const via = stops.flatMap(({ snapped, point }, index) => (snapped ? [{ index, point }] : []));
  const snapped = {
    ...(from.snapped && { from: from.point }),
    ...(to?.snapped && { to: to.point }),
    ...(via.length > 0 && { via }),
  };
  return Object.keys(snapped).length > 0 ? { snapped } : {};
}

function entriesOf(lists: PositionLists): [SnappedPoint['list'], readonly Position[]][] {
  return Object.entries(lists) as [SnappedPoint['list'], readonly Position[]][];
}
