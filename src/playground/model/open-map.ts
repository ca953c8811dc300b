import { computed, effect, type Signal, signal } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import type { Link, MapDescription, Place, Site, Zone } from '../api/types.js';
import { Geometry, gridFactsOf } from './geometry.js';

/** A stored map. The lists are read after the description, so none is older than its revision. */
export interface Snapshot {
  readonly map: MapDescription;
  readonly zones: readonly Zone[];
  readonly links: readonly Link[];
  readonly places: readonly Place[];
}

/** The open map, as it was last read. */
export const snapshot = signal<Snapshot>();

/** The site that it is shown as a floor of, if any. */
export const site = signal<Site>();

export const map = computed(() => snapshot.value?.map);
export const mapId = computed(() => map.value?.id);

const gridFacts = computed(() => map.value && gridFactsOf(map.value));

/** Stays the same object through edits, and through bakes that keep the cells where they were. */
export const geometry = computed(() => (gridFacts.value ? new Geometry(JSON.parse(gridFacts.value)) : undefined));

/** What the questions are about. It changes when their settings and answers cease to mean anything. */
export const subject = computed(() => site.value?.id ?? gridFacts.value);

/** The latest revision that the page has heard of, by an event or in an answer. */
export const news = signal<{ readonly id: string; readonly revision: number }>();

export function hear(id: string, revision: number): void {
  const last = news.peek();
  if (id === mapId.peek() && (last?.id !== id || last.revision < revision)) news.value = { id, revision };
}

/** A setting that starts afresh with each map, or each site. */
export function perMap<Value>(initial: Value): Signal<Value> {
  const setting = signal(initial);
  effect(() => {
    if (subject.value) setting.value = initial;
  });
  return setting;
}

/** Reads a map, and shows what it finds if that map is open. */
export async function read(id: string, signal?: AbortSignal): Promise<Snapshot> {
  const request = { params: { path: { id } }, signal };
  const description = await answerTo(service.GET('/v1/maps/{id}', request));
  const [{ zones }, { links }, { places }] = await Promise.all([
    description.zones > 0 ? answerTo(service.GET('/v1/maps/{id}/zones', request)) : { zones: [] },
    description.links > 0 ? answerTo(service.GET('/v1/maps/{id}/links', request)) : { links: [] },
    description.places > 0 ? answerTo(service.GET('/v1/maps/{id}/places', request)) : { places: [] },
  ]);
  const found = { map: description, zones, links, places };
  const shown = map.peek();
  if (shown?.id === id && shown.revision < description.revision) snapshot.value = found;
  return found;
}
