import type { Action } from '../../contract/questions/directions.js';
import type { Place } from '../../grid/features.js';
import type { Units } from '../../grid/frame.js';
import type { Landmark } from './landmarks.js';

export type Turning = Exclude<Action, 'start' | 'ride' | 'arrive'>;

/** The side is left out of a turn on the spot, and not of one round the end of a wall. */
export interface Manoeuvre {
  readonly action: Turning;
  readonly side?: 'left' | 'right';
}

export function startText(distance: number, units: Units): string {
  return distance === 0 ? 'Start here.' : `Go ${amountOf(distance, units)}.`;
}

export function turnText(
  { action, side }: Manoeuvre,
  near: Landmark | undefined,
  distance: number,
  units: Units,
): string {
  const where = near && !near.isStale ? ` ${near.relation} ${titleOf(near.place)}` : '';
  const turn =
    action === 'turn_around'
      ? `Turn around${side ? ` to the ${side}` : ''}`
      : `${action === side ? 'Turn' : 'Bear'} ${side}`;
  return thenGo(turn + where, distance, units);
}

/** `destination` is what the ride leads to. That of a link has no name. */
export function rideText(name: string, destination: string | undefined, distance: number, units: Units): string {
  return thenGo(`Take ${name}${destination === undefined ? '' : ` to ${destination}`}`, distance, units);
}

export function arrivalText(place: Place | undefined, isPartial: boolean): string {
  if (isPartial) return `The route ends here, short of ${place ? titleOf(place) : 'your goal'}.`;
  return place ? `You have arrived at ${titleOf(place)}.` : 'You have arrived.';
}

function thenGo(action: string, distance: number, units: Units): string {
  return distance === 0 ? `${action}.` : `${action}, and go ${amountOf(distance, units)}.`;
}

/** World units are taken for metres. */
function amountOf(distance: number, units: Units): string {
  const round = distance >= 1 ? Math.round(distance) : Number(distance.toPrecision(1));
  return units !== 'cells' ? `${round} m` : `${round} ${round === 1 ? 'cell' : 'cells'}`;
}

/** A blank label is none. */
export function titleOf({ name, label }: Pick<Place, 'name' | 'label'>): string {
  return label?.trim() ? label : name;
}
