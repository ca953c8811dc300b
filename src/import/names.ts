import { quoteAll } from './wording.js';

/** Names match in any letter case, and spaces at their ends do not count. */
export function plain(name: string): string {
  return name.trim().toLowerCase();
}

/** For a message: the names of some layers or levels. */
export function namesOf(things: readonly { readonly name: string }[]): string {
  return quoteAll(things.map(({ name }) => name));
}
