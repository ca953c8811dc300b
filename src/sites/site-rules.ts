// What must hold of a site when it is written, and of its maps whenever it is asked.

import { ensureWithin, type Limits } from '../base/limits.js';
import { invalid, Refusal } from '../base/refusal.js';
import { quote } from '../contract/quote.js';
import type { SiteDescription, SiteRequest, Stop } from '../contract/sites.js';
import { named } from '../grid/features.js';
import { rulersOf } from '../grid/frame.js';
import { NO_CELL } from '../grid/lattice.js';
import type { MapOutline } from '../grid/live-map.js';
import { NAME_PATTERN, NAME_RULE } from '../grid/name.js';
import type { Site } from './site.js';

/** What is stored of a site. Stored data must open for ever: a new field must be optional. */
export type SitePlan = Pick<SiteDescription, 'maps' | 'connectors'>;

/** A request with its defaults filled in, unless it is wrong whatever the maps hold. */
export function planOf({ maps, connectors = {} }: SiteRequest, limits: Limits): SitePlan {
  const entries = Object.entries(connectors);
  const stopCount = entries.reduce((sum, [, { stops }]) => sum + stops.length, 0);
  ensureWithin(limits, 'siteMaps', maps.length, 'maps');
  ensureWithin(limits, 'siteStops', stopCount, 'stops');
  const listed = new Set<string>();
  for (const map of maps) {
    if (listed.has(map)) throw invalid(`\`maps\` lists "${map}" twice. To use a map twice, copy it with \`copyOf\`.`);
    listed.add(map);
  }
  const filled = entries.map(([name, { label, stops, cost = 0, perStop = 0, oneWay = false, active = true }]) => {
    if (!NAME_PATTERN.test(name)) throw invalid(`A connector's name must be ${NAME_RULE}, not ${quote(name)}.`);
    for (const [at, stop] of stops.entries()) {
      const field = `connectors.${name}.stops[${at}]`;
      if (!listed.has(stop.map)) throw invalid(`\`${field}\` is on map "${stop.map}". Add that to \`maps\`.`);
      ensurePointOrPlace(stop, field);
    }
    return [name, { label, stops, cost, perStop, oneWay, active }] as const;
  });
  return { maps, connectors: Object.fromEntries(filled) };
}

export function ensureFits(site: Site, maps: readonly MapOutline[]): void {
  const disagreement = unitsFault(maps);
  if (disagreement !== undefined) throw invalid(`${disagreement} Upload one again with the other's \`units\`.`);
  for (const [floor, map] of maps.entries()) {
    const missing = placeFault(site, floor, map);
    if (missing !== undefined) throw invalid(`${missing} See GET /v1/maps/${map.id}/places.`);
    for (const stop of site.stopsOn[floor]) ensureOnMap(site, stop, map);
  }
}

export function unitsFault([first, ...rest]: readonly MapOutline[]): string | undefined {
  const odd = rest.find(({ units }) => units !== first.units);
  return (
    odd && `Map "${first.id}" has ${first.units} for its units and "${odd.id}" has ${odd.units}, but they must agree.`
  );
}

export function placeFault(site: Site, floor: number, { id, places }: MapOutline): string | undefined {
  for (const stop of site.stopsOn[floor]) {
    const { place } = site.stops[stop];
    if (place !== undefined && !named(places, place))
      return `\`${site.fieldOf(stop)}\` is at place "${place}", which map "${id}" does not have.`;
  }
  return undefined;
}

function ensureOnMap(site: Site, stop: number, map: MapOutline): void {
  const { x, y } = site.stops[stop];
  if (x === undefined || y === undefined) return;
  const where = `\`${site.fieldOf(stop)}\` is (${x}, ${y})`;
  if (map.units === 'cells' && !(Number.isInteger(x) && Number.isInteger(y)))
    throw invalid(`${where}, but a cell's column and row are whole numbers. Round it.`);
  if (rulersOf(map)[map.units].cellOf({ x, y }) === NO_CELL)
    throw invalid(`${where}, which is outside map "${map.id}". Give it in that map's default units, ${map.units}.`);
}

export function ensurePointOrPlace({ x, y, place }: Stop, field: string): void {
  if (place === undefined ? x !== undefined && y !== undefined : x === undefined && y === undefined) return;
  throw invalid(`\`${field}\` needs either \`x\` and \`y\`, or \`place\`.`);
}

export function siteIncomplete({ id }: Site, cause: string): Refusal {
  return new Refusal('SITE_INCOMPLETE', `Site "${id}" cannot answer: ${cause} Mend that, or write the site anew.`);
}
