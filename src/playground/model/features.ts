import { answerTo, service } from '../api/service.js';
import type { Link, Point, Zone } from '../api/types.js';
import { follow } from './follow.js';
import { change, map } from './open-map.js';

export type FeatureKind = 'zones' | 'links';

/** In cells: taking a link costs what one step does. */
const LINK_COST = 1;

/** Another caller may have taken the free name meanwhile. */
const ONLY_IF_NEW = { 'If-None-Match': '*' };

export const features = follow(
  () => map.value && { id: map.value.id, revision: map.value.revision },
  async ({ id }) => {
    const [zones, links] = await Promise.all([zonesOf(id), linksOf(id)]);
    return { zones, links };
  },
);

export function addDoor(from: Point, to: Point): Promise<void> {
  return change(async (id) => {
    const params = { path: { id, name: freeName('door', await zonesOf(id)) }, header: ONLY_IF_NEW };
    const body = { shape: { type: 'rect', from, to }, blocked: true, units: 'cells' } as const;
    await answerTo(service.PUT('/v1/maps/{id}/zones/{name}', { params, body }));
  });
}

export function addLink(from: Point, to: Point): Promise<void> {
  return change(async (id) => {
    const params = { path: { id, name: freeName('link', await linksOf(id)) }, header: ONLY_IF_NEW };
    const body = { from, to, cost: LINK_COST, units: 'cells' } as const;
    await answerTo(service.PUT('/v1/maps/{id}/links/{name}', { params, body }));
  });
}

export function switchFeature(kind: FeatureKind, name: string, active: boolean): Promise<void> {
  return change((id) =>
    answerTo(service.PATCH(`/v1/maps/{id}/${kind}/{name}`, { params: { path: { id, name } }, body: { active } })),
  );
}

export function removeFeature(kind: FeatureKind, name: string): Promise<void> {
  return change((id) => answerTo(service.DELETE(`/v1/maps/{id}/${kind}/{name}`, { params: { path: { id, name } } })));
}

async function zonesOf(id: string): Promise<Zone[]> {
  return (await answerTo(service.GET('/v1/maps/{id}/zones', { params: { path: { id } } }))).zones;
}

async function linksOf(id: string): Promise<Link[]> {
  return (await answerTo(service.GET('/v1/maps/{id}/links', { params: { path: { id } } }))).links;
}

function freeName(group: string, taken: readonly { name: string }[]): string {
  const names = new Set(taken.map(({ name }) => name));
  let number = 1;
  while (names.has(`${group}.${number}`)) number++;
  return `${group}.${number}`;
}
