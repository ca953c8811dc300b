import type { Meter } from '../base/meter.js';
import { nearMiss } from '../base/near-miss.js';
import { invalid, type Refusal } from '../base/refusal.js';
import type { Where } from '../contract/geometry.js';
import { quote } from '../contract/quote.js';
import { type Features, indexOfName, rangesOfGroup } from '../grid/features.js';

type Places = Features['places'];

const MOST_NAMES_SHOWN = 5;
/** Looking for a misspelt name compares each of its letters with each of every other name's. */
const MOST_SPELLING_WORK = 50_000;
const UNITS_TO_COMPARE_A_NAME = 5;

/** The names of a group's places, in order. */
export function groupOf(places: Places, group: string): string[] {
  return rangesOfGroup(places, group).flatMap(([first, end]) => places.slice(first, end).map(({ name }) => name));
}

/** A list as it was given, or the names of the group that stands for one. */
export function listOf(
  places: Places,
  given: readonly Where[] | string,
  field: string,
  meter: Meter,
): readonly Where[] {
  if (typeof given !== 'string') return given;
  const names = groupOf(places, given);
  if (names.length === 0) throw unknownPlace(field, given, places, meter);
  return names;
}

/** `places` are in the order of their names. */
export function unknownPlace(field: string, name: string, places: Places, meter: Meter): Refusal {
  meter.spend(places.length * UNITS_TO_COMPARE_A_NAME);
  const subject = `\`${field}\` names ${quote(name)}`;
  const members = groupOf(places, name);
  if (members.length > 0) return invalid(`${subject}, which is a group of places. Name one of them: ${some(members)}.`);
  const cure =
    places.length === 0
      ? 'There are no places; a point is written {"x":3,"y":4}'
      : `The nearest names are ${some(namesNear(name, places))}`;
  return invalid(`${subject}, which is no place. ${cure}.`);
}

/** The likeliest first: the name or label in other letters, a slip, a name that holds it, and its neighbours in order. */
function namesNear(name: string, places: Places): string[] {
  const wanted = plain(name);
  const holding = places.filter((place) => plain(place.name).includes(wanted) || plain(place.label).includes(wanted));
  const same = holding.filter((place) => plain(place.name) === wanted || plain(place.label) === wanted);
  const at = indexOfName(places, name);
  const round = (count: number): string[] => namesOf(places.slice(Math.max(at - count, 0), at + count));
  const slip = nearMiss(name, round(Math.floor(MOST_SPELLING_WORK / Math.max(name.length, 4) ** 2)));
  return [...new Set([...namesOf(same), ...(slip ? [slip] : []), ...namesOf(holding), ...round(2)])];
}

function plain(text = ''): string {
  return text.toLowerCase().replace(/[\s._-]/g, '');
}

function namesOf(places: Places): string[] {
  return places.map(({ name }) => name);
}

function some(names: readonly string[]): string {
  return names.slice(0, MOST_NAMES_SHOWN).join(', ') + (names.length > MOST_NAMES_SHOWN ? ' and more' : '');
}
