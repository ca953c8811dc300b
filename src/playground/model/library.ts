import { batch, computed, effect, signal } from '@preact/signals';
import { answerTo, Refused, service } from '../api/service.js';
import { type Address, readAddress, writeAddress } from './address.js';
import { ends, isProposed, startWith } from './markers.js';
import { dismissRemarks, explain, notify } from './notice.js';
import { mapId, read, site, snapshot } from './open-map.js';
import { topic } from './topic.js';

const MOST_LISTED = 1000;
const FIRST_SAMPLE = 'town';

/** Browsers limit how often a page may rewrite its address, and a drag would go past that. */
const ADDRESS_DELAY_MS = 350;

/** The ids to pick from, once they are known. The address opens any map, listed or not: `/#3.12`. */
export const mapIds = signal<readonly string[]>();
export const siteIds = signal<readonly string[]>([]);

/** Why there are no lists, if they failed. */
export const listingProblem = signal<string>();

/** What is being opened, until it is shown or has failed. */
export const opening = signal<Address>();

const shownAddress = computed(() => {
  const address = { site: site.value?.id, topic: topic.value, ends: isProposed.value ? {} : ends.value };
  return mapId.value && writeAddress({ ...address, id: mapId.value });
});

/** Opens what the address names, and from then on keeps the two in step. */
export function followAddress(): void {
  // Not `location`, which a delayed rewrite may have put back since.
  addEventListener('hashchange', ({ newURL }) => open(readAddress(new URL(newURL).hash)));
  effect(() => {
    const hash = opening.value ? undefined : shownAddress.value;
    const rewrite = (): unknown => hash !== location.hash && history.replaceState(null, '', hash);
    const timer = hash ? setTimeout(rewrite, ADDRESS_DELAY_MS) : undefined;
    return () => clearTimeout(timer);
  });
  enter();
}

/** Lists what is stored, and opens what the address names, or else a first map. */
export async function enter(): Promise<void> {
  listingProblem.value = undefined;
  const request = { params: { query: { limit: MOST_LISTED } } };
  try {
    const { maps } = await answerTo(service.GET('/v1/maps', request));
    const { sites } = await answerTo(service.GET('/v1/sites', request));
    [mapIds.value, siteIds.value] = [maps, sites].map((list) => list.map(({ id }) => id));
  } catch (error) {
    listingProblem.value = explain(error);
    return;
  }
  const given = readAddress(location.hash);
  const first = mapIds.value.includes(FIRST_SAMPLE) ? FIRST_SAMPLE : (mapIds.value[0] ?? '');
  await open(given.id || given.site ? given : { ...given, id: first });
}

/** As a step that the browser's Back button takes back. */
export async function visit(address: Address): Promise<void> {
  const left = shownAddress.peek();
  if (!(await open({ ends: {}, ...address }))) return;
  if (left) history.replaceState(null, '', left);
  history.pushState(null, '', shownAddress.peek());
}

/** The markers and the traveller stay as they are. */
export function showFloor(id: string): void {
  if (id !== (opening.peek()?.id ?? mapId.peek())) open({ site: site.peek()?.id, id, topic: topic.peek() });
}

export function forgetMap(id: string): void {
  batch(() => {
    mapIds.value = mapIds.peek()?.filter((other) => other !== id);
    snapshot.value = site.value = undefined;
    notify(`The map ${id} has been deleted.`);
  });
}

/** Whether it is now shown. */
async function open(address: Address): Promise<boolean> {
  const name = address.site ?? address.id;
  if (name === '') return false;
  dismissRemarks();
  opening.value = address;
  try {
    const params = { path: { id: name } };
    const whole = address.site ? await answerTo(service.GET('/v1/sites/{id}', { params })) : undefined;
    const found = await read(whole && !whole.maps.includes(address.id) ? whole.maps[0] : address.id);
    if (opening.peek() !== address) return false;
    batch(() => {
      const ids = whole ? siteIds : mapIds;
      ids.value = [...new Set(ids.peek()).add(name)].sort();
      site.value = whole;
      snapshot.value = found;
      topic.value = address.topic ?? 'route';
      if (address.ends) startWith(address.ends);
    });
    return true;
  } catch (error) {
    const isHopeless = error instanceof Refused && /_NOT_FOUND$|^INVALID/.test(error.code ?? '');
    const retry = isHopeless ? undefined : () => visit(address);
    if (opening.peek() === address) notify(`Could not open ${name}. ${explain(error)}`, retry);
    return false;
  } finally {
    if (opening.peek() === address) opening.value = undefined;
  }
}
