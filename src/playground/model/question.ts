import { computed } from '@preact/signals';
import { curlToAsk, curlToDraw } from '../api/curl.js';
import type {
  FlowRequest,
  PlanRequest,
  ReachRequest,
  RouteRequest,
  SiteRouteRequest,
  VisibleRequest,
} from '../api/types.js';
import { fleet } from './fleet.js';
import { ends, whereOf } from './markers.js';
import { geometry, map, perMap, site } from './open-map.js';
import { connectorChoices } from './site.js';
import { topic } from './topic.js';
import { asOverrides, movesInUse, pictureFields, smooths, terrainCosts, traveller } from './traveller.js';

type Call =
  | { readonly kind: 'route'; readonly body: RouteRequest }
  | { readonly kind: 'site route'; readonly body: SiteRouteRequest }
  | { readonly kind: 'reach'; readonly body: ReachRequest }
  | { readonly kind: 'flow'; readonly body: FlowRequest }
  | { readonly kind: 'visible'; readonly body: VisibleRequest }
  | { readonly kind: 'plan'; readonly body: PlanRequest };

/** The revision is not sent. It makes the same call a new question when the map has changed. */
export type Question = Call & { readonly id: string; readonly revision: number };

/** In cells. It keeps a reach on ground of cost 1, and all that is in sight, within the limit on listed cells. */
const FARTHEST = 500;
const USUAL_SHARE = 0.4;

/** The far end of the sliders for a budget and a range, in the map's units. */
export const farthest = computed(() => geometry.value?.lengthOf(Math.min(geometry.value.longerSide, FARTHEST)) ?? 0);

const usualExtent = computed(
  () => geometry.value?.lengthOf(Math.ceil(Math.min(geometry.value.longerSide, FARTHEST) * USUAL_SHARE)) ?? 0,
);

export const chosenBudget = perMap<number | undefined>(undefined);
export const budget = computed(() => chosenBudget.value ?? usualExtent.value);
export const chosenRange = perMap<number | undefined>(undefined);
export const range = computed(() => chosenRange.value ?? usualExtent.value);

/** What the page is asking, once the markers that it needs are placed. */
export const question = computed((): Question | undefined => {
  const asked = topic.value === 'route' ? site.value : undefined;
  const call = asked ? routeOnSite() : callOnMap();
  return map.value && call && { id: (asked ?? map.value).id, revision: map.value.revision, ...call };
});

export const curlLine = computed(() => {
  const asked = question.value;
  if (asked?.kind === 'site route') return curlToAsk(`sites/${asked.id}/route`, asked.body);
  if (asked) return curlToAsk(`maps/${asked.id}/${asked.kind}`, asked.body);
  const view = topic.value === 'regions' ? 'regions' : undefined;
  return map.value && curlToDraw(map.value.id, { view, ...pictureFields.value });
});

function callOnMap(): Call | undefined {
  const [from, to] = [whereOf('start'), whereOf('goal')];
  const { terrain } = traveller.value;
  switch (topic.value) {
    case 'route':
      return from && to ? { kind: 'route', body: { from, to, ...routeFields(Boolean(map.value?.places)) } } : undefined;
    case 'reach':
      return from ? { kind: 'reach', body: { from, maxCost: budget.value, ...traveller.value } } : undefined;
    case 'flow':
      return to ? { kind: 'flow', body: { targets: [to], ...traveller.value } } : undefined;
    case 'sight':
      return from ? { kind: 'visible', body: { from, range: range.value, terrain } } : undefined;
    case 'fleet': {
      const body = fleet.value?.request;
      return body?.agents.length ? { kind: 'plan', body } : undefined;
    }
    case 'regions':
      return undefined;
  }
}

function routeOnSite(): Call | undefined {
  const [from, to] = [ends.value.start, ends.value.goal].map(
    (spot) => spot && { map: spot.map, ...(typeof spot.at === 'string' ? { place: spot.at } : spot.at) },
  );
  const connectors = Object.keys(connectorChoices.value).length > 0 ? connectorChoices.value : undefined;
  const terrain = asOverrides(terrainCosts.value);
  return from && to && { kind: 'site route', body: { from, to, ...routeFields(true), terrain, connectors } };
}

/** Directions are worth reading where there are places or floors to name. */
function routeFields(hasNames: boolean) {
  const pathStyle = smooths.value && movesInUse.value !== 'any' ? ('smooth' as const) : undefined;
  return { ...traveller.value, pathStyle, directions: hasNames || undefined };
}
