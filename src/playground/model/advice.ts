import type { Point } from '../api/types.js';
import { PLANNING_SECONDS } from './fleet.js';
import { pointOfEnd } from './markers.js';
import { geometry, snapshot } from './open-map.js';
import { connectors } from './site.js';
import type { End } from './topic.js';
import { bodyInUse, snaps, terrainChanges } from './traveller.js';
import { capitalised, coordinates, listed } from './words.js';

// The service's own messages name the fields of a request. These name the page's controls.

const LETTERS: Record<End, string> = { start: 'A', goal: 'B' };

const PLAN_FAULTS: Record<string, string | undefined> = {
  limit_reached: `None was found in ${PLANNING_SECONDS} seconds. The robots may have too little room to pass.`,
  no_plan: 'The robots cannot all get past each other.',
};

/** What went wrong and what to do about it, for a status that the page knows. */
export function adviceOn(status: string): string | undefined {
  const [end, fault] = status.split('_') as [End, string];
  if (fault === 'outside') return `${LETTERS[end]} is off the map. ${either('click the map to place it')}`;
  if (fault === 'blocked') {
    const snapping = !snaps.value && 'tick “Snap to open ground”';
    return `The traveller cannot stand at ${LETTERS[end]}. ${either('drag it to open ground', snapping, shrinking())}`;
  }
  if (status !== 'unreachable') return undefined;
  const isShut = snapshot.value?.zones.some(({ blocked, active }) => blocked && active);
  const pricing = terrainChanges.value.filter(([, cost]) => cost === null).map(([name]) => `give ${name} a cost`);
  const riding = connectors.value.some(({ active }) => !active) && 'take a lift or stairs that you unticked';
  const cures = either(riding, isShut && 'untick a door', shrinking(), ...pricing, 'paint a way through', 'add a link');
  return `No way leads from A to B. ${cures}`;
}

/** The same for a fleet. Its other failures are all of a robot's start. */
export function adviceOnPlan(status: string): string {
  const fault = PLAN_FAULTS[status] ?? 'A robot cannot stand where it starts.';
  return `${fault} ${either('scatter again', 'use fewer robots', shrinking())}`;
}

/** A word on a marker that the service moved. */
export function wordOnSnap(end: End, to: Point): string {
  const [grid, from] = [geometry.value, pointOfEnd(end)];
  const isOffMap = grid && from && !grid.contains(grid.cellOf(from));
  const how = isOffMap ? 'onto the map' : bodyInUse.value === 'point' ? 'out of a wall' : 'clear of the walls';
  return `${LETTERS[end]}: Moved ${how} to ${coordinates(to)}.`;
}

function shrinking(): string | false {
  return bodyInUse.value !== 'point' && 'make the traveller smaller';
}

function either(...cures: (string | false | undefined)[]): string {
  return `${capitalised(listed(cures, 'disjunction'))}.`;
}
