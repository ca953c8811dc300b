// Refusals of a name that matches nothing, with the names that may have been meant.

import type { Meter } from '../base/meter.js';
import { nearMiss } from '../base/near-miss.js';
import { invalid, type Refusal } from '../base/refusal.js';
import { quote } from '../contract/quote.js';
import { groupOf, indexOfName, namesOf, type Place } from '../grid/features.js';

const MOST_NAMES_SHOWN = 8;
/** Looking for a misspelt name compares each of its letters with each of every other name's. */
const MOST_SPELLING_WORK = 50_000;
const UNITS_TO_COMPARE_A_NAME = 5;

export function unknownName(field: string, name: string, known: readonly string[], owner = 'map'): Refusal {
  const likely = known.length <= mostToCompareWith(name) ? nearMiss(name, known) : undefined;
  const cure = likely ? `Did you mean "${likely}"?` : `The ${owner} has ${firstFew(known) || 'none'}.`;
  return invalid(`\`${field}\` names ${quote(name)}, which matches nothing. ${cure}`);
}

/** `places` are in the order of their names. */
export function unknownPlace(field: string, name: string, places: readonly Place[], meter: Meter): Refusal {
  meter.spend(places.length * UNITS_TO_COMPARE_A_NAME);
  const subject = `\`${field}\` names ${quote(name)}`;
  const members = groupOf(places, name);
  if (members.length > 0)
    return invalid(`${subject}, which is a group of places. Name one of them: ${firstFew(members)}.`);
  const labelled = namesOf(placesLabelled(places, name));
  if (labelled.length > 0 && !labelled.some((own) => plain(own) === plain(name)))
    return invalid(`${subject}, which is a label. Give the name of its place: ${firstFew(labelled)}.`);
  const cure =
    places.length === 0
      ? 'There are no places; a point is written {"x":3,"y":4}'
      : `The nearest names are ${firstFew(namesNear(name, places))}`;
  return invalid(`${subject}, which is no place. ${cure}.`);
}

/** Whatever the letter case, the spaces and the dots. */
export function placesLabelled(places: readonly Place[], label: string): Place[] {
  const wanted = plain(label);
  return wanted === '' ? [] : places.filter((place) => plain(place.label) === wanted);
}

/** The likeliest first: the name in other letters, a slip, a name that holds it, and its neighbours in order. */
function namesNear(name: string, places: readonly Place[]): string[] {
  const wanted = plain(name);
  const holding = places.filter((place) => plain(place.name).includes(wanted) || plain(place.label).includes(wanted));
  const same = holding.filter((place) => plain(place.name) === wanted);
  const at = indexOfName(places, name);
  const round = (count: number): string[] => namesOf(places.slice(Math.max(at - count, 0), at + count));
  const slip = nearMiss(name, round(mostToCompareWith(name)));
  return [...new Set([...namesOf(same), ...(slip ? [slip] : []), ...namesOf(holding), ...round(2)])];
}

function mostToCompareWith(name: string): number {
  return Math.floor(MOST_SPELLING_WORK / Math.max(name.length, 4) ** 2);
}

function plain(text = ''): string {
  return text.toLowerCase().replace(/[\s._-]/g, '');
}

export function firstFew(names: readonly string[]): string {
  return names.slice(0, MOST_NAMES_SHOWN).join(', ') + (names.length > MOST_NAMES_SHOWN ? ', …' : '');
}
