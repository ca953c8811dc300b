// From the points and names of a request to positions on floors.

import { invalid } from '../base/refusal.js';
import type { SitePoint } from '../contract/site-questions.js';
import type { Stop } from '../contract/sites.js';
import { byName, groupOf, named, type Place } from '../grid/features.js';
import type { Point } from '../grid/point.js';
import { positionOf } from '../questions/position.js';
import { firstFew, placesLabelled, unknownPlace } from '../questions/unknown-names.js';
import type { End } from './floor.js';
import { ensurePointOrPlace } from './site-rules.js';
import type { Visitor } from './visitor.js';

export function endOf(visitor: Visitor, point: SitePoint, field: string): End {
  const onMap = typeof point === 'string' ? onlyPlace(visitor, point, field) : point;
  ensurePointOrPlace(onMap, field);
  const { map, x, y, place } = onMap;
  const floor = visitor.floor(visitor.indexOf(map, `${field}.map`));
  return floor.at(floor.naming(() => positionOf(floor.traveller, place ?? ({ x, y } as Point), field)));
}

export function endsOf(visitor: Visitor, points: readonly SitePoint[], field: string): End[] {
  visitor.meter.spend(2 * points.length);
  return points.map((point, at) => endOf(visitor, point, `${field}[${at}]`));
}

/** A list as it is, or the places of a group, map after map. */
export function listOf(visitor: Visitor, points: readonly SitePoint[] | string, field: string): readonly SitePoint[] {
  if (typeof points !== 'string') return points;
  const places = visitor.building.maps.flatMap((map) => {
    const group = groupOf(map.places, points);
    visitor.meter.spend(1 + group.length);
    return group.map((place) => ({ map: map.id, place }));
  });
  if (places.length === 0) throw noSuchPlace(visitor, points, field);
  return places;
}

function onlyPlace(visitor: Visitor, place: string, field: string): Stop {
  const { maps } = visitor.building;
  visitor.meter.spend(maps.length / 2);
  const owners = maps.filter(({ places }) => named(places, place)).map(({ id }) => id);
  if (owners.length === 0) throw noSuchPlace(visitor, place, field);
  if (owners.length === 1) return { map: owners[0], place };
  const cure = JSON.stringify({ map: owners[0], place });
  throw invalid(
    `\`${field}\` names "${place}", which is on several maps: ${firstFew(owners)}. Say which, as in ${cure}.`,
  );
}

function noSuchPlace({ building, meter }: Visitor, name: string, field: string): Error {
  meter.spend(building.maps.reduce((sum, { places }) => sum + 5 * places.length, 0));
  const known = new Map<string, Place>();
  for (const { places } of building.maps) for (const place of places) known.set(place.name, place);
  // Maps number their places alike, so of those with one name, the one that has this for its label is kept.
  for (const { places } of building.maps)
    for (const place of placesLabelled(places, name)) known.set(place.name, place);
  return unknownPlace(field, name, [...known.values()].sort(byName), meter);
}
