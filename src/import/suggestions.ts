import { Refusal } from '../base/refusal.js';
import { LONGEST_SUGGESTED_OPTIONS, MOST_SUGGESTIONS, type Suggestion } from '../base/suggestion.js';
import type { Warning } from '../grid/grid-map.js';
import type { OptionName, OptionPairs } from './options.js';

const LONGEST_LABEL = 400;

/** Each value replaces the caller's, but terrains are added to theirs. Null or an empty list leaves the option out. */
export type OptionChanges = Partial<Record<OptionName, string | number | boolean | null | readonly string[]>>;

/** A reader says only what to change. The import adds the rest of what the caller sent. */
export function suggest(label: string, changes: OptionChanges): Suggestion {
  const pairs = Object.entries(changes).flatMap(([name, value]) => {
    const values = [value ?? []].flat();
    return (values.length > 0 ? values : ['']).map((one) => [name, String(one)] as const);
  });
  return { options: queryOf(pairs), label };
}

/** Warnings whose suggestions can be followed as they stand. */
export function withWholeOptions(warnings: readonly Warning[], sent: OptionPairs): Warning[] {
  const lists = warnings.map(({ suggestions = [] }) => suggestions.map((draft) => completed(draft, sent)));
  const chosen = choose(lists, sent);
  return warnings.map(({ code, message }, at) => {
    const suggestions = lists[at].filter((suggestion) => chosen.includes(suggestion));
    return { code, message, ...(suggestions.length > 0 && { suggestions }) };
  });
}

/**
 * A refusal whose suggestions work at the first try. A file may have several faults and a reader stops at one, so each
 * suggestion is tried, and is joined to the cures of the next fault or else dropped. Past `tries`, they go untried.
 */
export async function withWorkingSuggestions(
  refusal: Refusal,
  sent: OptionPairs,
  attempt: (pairs: OptionPairs) => Promise<unknown>,
  tries: number,
): Promise<Refusal> {
  let triesLeft = tries;
  const refusalOf = (pairs: OptionPairs): Promise<Refusal | undefined> =>
    attempt(pairs).then(
      () => undefined,
      (error) => (error instanceof Refusal ? error : Promise.reject(error)),
    );
  const curesOf = async ({ suggestions }: Refusal, before: OptionPairs): Promise<Suggestion[]> => {
    const drafts = suggestions.map((draft) => completed(draft, before));
    const lists: Suggestion[][] = [];
    for (const suggestion of choose([drafts], before)) {
      const pairs = [...new URLSearchParams(suggestion.options)];
      const next = triesLeft-- > 0 ? await refusalOf(pairs) : undefined;
      const joined = ({ options, label }: Suggestion) => ({ options, label: `${suggestion.label}. ${label}` });
      lists.push(next ? (await curesOf(next, pairs)).map(joined) : [suggestion]);
    }
    return choose(lists, before);
  };
  return refusal.suggesting(...(await curesOf(refusal, sent)));
}

/** The first few that differ from each other and from what was sent. Each list's best comes before any list's second. */
function choose(lists: readonly (readonly Suggestion[])[], sent: OptionPairs): Suggestion[] {
  const keyOf = (options: string): string => options.split('&').sort().join('&');
  const seen = new Set([keyOf(queryOf(sent))]);
  const isNew = ({ options }: Suggestion): boolean => seen.size < seen.add(keyOf(options)).size;
  return lists
    .flatMap((list) => list.map((suggestion, rank) => ({ suggestion, rank })))
    .sort((one, other) => one.rank - other.rank)
    .map(({ suggestion }) => suggestion)
    .filter((suggestion) => suggestion.options.length <= LONGEST_SUGGESTED_OPTIONS && isNew(suggestion))
    .slice(0, MOST_SUGGESTIONS);
}

function completed({ options, label }: Suggestion, sent: OptionPairs): Suggestion {
  const changes = new URLSearchParams(options);
  const isReplaced = (name: string): boolean => (name === 'terrain' ? changes.get(name) === '' : changes.has(name));
  const kept = sent.filter(([name]) => !isReplaced(name));
  const added = [...changes].filter(([, value]) => value !== '');
  // A label may quote the file, and has to be fit for a baked file and a terminal.
  return { options: queryOf([...kept, ...added]), label: label.replace(/\p{Cc}/gu, ' ').slice(0, LONGEST_LABEL) };
}

/** Commas and colons are safe in a query, and people read these. */
function queryOf(pairs: OptionPairs): string {
  const fields = pairs.map(([name, value]) => new URLSearchParams([[name, value]]).toString());
  return [...new Set(fields)].join('&').replace(/%2C|%3A/g, decodeURIComponent);
}
