import type { Ends, Spot } from './markers.js';
import { TOPICS, type Topic } from './topic.js';

/** What follows the `#`, as in `town?ask=reach&from=40,40` or `site/hotel?floor=hotel.2&to=hotel.1:lobby`. */
export interface Address {
  readonly site?: string;
  /** Of a map. For a site it may be empty, which is the first floor. */
  readonly id: string;
  readonly topic?: Topic;
  readonly ends?: Ends;
}

export function readAddress(hash: string): Address {
  const [path, query] = hash.replace(/^#/, '').split('?');
  const fields = new URLSearchParams(query);
  const site = /^site\/(.+)/.exec(path)?.[1];
  const id = site ? (fields.get('floor') ?? '') : path;
  const [start, goal] = ['from', 'to'].map((field) => readSpot(fields.get(field) ?? '', id));
  const topic = (Object.keys(TOPICS) as Topic[]).find((known) => known === fields.get('ask'));
  return { site, id, topic, ends: { ...(start && { start }), ...(goal && { goal }) } };
}

/** Names and numbers need no escape. */
export function writeAddress({ site, id, topic, ends = {} }: Address): string {
  const [from, to] = [ends.start, ends.goal].map((spot) => spot && (site ? `${spot.map}:` : '') + textOf(spot));
  const fields = { floor: site && id, ask: topic === 'route' ? undefined : topic, from, to };
  const query = Object.entries(fields).flatMap(([name, value]) => (value ? [`${name}=${value}`] : []));
  return `#${site ? `site/${site}` : id}${query.length > 0 ? '?' : ''}${query.join('&')}`;
}

function readSpot(text: string, openMap: string): Spot | undefined {
  const [where, map = openMap] = text.split(':').reverse();
  if (!where.includes(',')) return where ? { map, at: where } : undefined;
  const [x, y] = where.split(',').map(Number.parseFloat);
  return Number.isFinite(x + y) ? { map, at: { x, y } } : undefined;
}

function textOf({ at }: Spot): string {
  return typeof at === 'string' ? at : `${at.x},${at.y}`;
}
