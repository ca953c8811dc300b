import { Refusal } from '../base/refusal.js';
import type { Suggestion } from '../base/suggestion.js';
import type { Warning } from '../grid/grid-map.js';
import type { OptionName, OptionPairs } from './options.js';

export const MOST_SUGGESTIONS = 4;

/** Each value replaces the caller's, and null or an empty list leaves the option out. */
export type OptionChanges = Partial<Record<OptionName, string | number | boolean | null | readonly string[]>>;

/** A reader says only what to change. `withWholeOptions` adds the rest of what the caller sent. */
export function suggest(label: string, changes: OptionChanges): Suggestion {
  const pairs = Object.entries(changes).flatMap(([name, value]) => {
    const values = [value ?? []].flat();
    return (values.length > 0 ? values : ['']).map((one) => [name, String(one)] as const);
  });
  return { options: queryOf(pairs), label };
}

/** Warnings whose suggestions can be followed as they stand: the first few that differ, in all. */
export function withWholeOptions(warnings: readonly Warning[], sent: OptionPairs): Warning[] {
  const offered = new Set<string>();
  return warnings.map(({ code, message, suggestions: drafts = [] }) => {
    const suggestions = complete(drafts, sent, offered);
    return { code, message, ...(suggestions.length > 0 && { suggestions }) };
  });
}

export function refusalWithWholeOptions(refusal: Refusal, sent: OptionPairs): Refusal {
  return Refusal.from({ ...refusal.toData(), suggestions: complete(refusal.suggestions, sent, new Set()) });
}

function complete(drafts: readonly Suggestion[], sent: OptionPairs, offered: Set<string>): Suggestion[] {
  return drafts.flatMap(({ options: changed, label }) => {
    const changes = new URLSearchParams(changed);
    const kept = sent.filter(([name]) => !changes.has(name));
    const options = queryOf([...kept, ...[...changes].filter(([, value]) => value !== '')]);
    if (offered.has(options) || offered.size === MOST_SUGGESTIONS) return [];
    offered.add(options);
    return [{ options, label }];
  });
}

/** Commas and colons are safe in a query, and people read these. */
function queryOf(pairs: OptionPairs): string {
  const query = new URLSearchParams(pairs.map(([name, value]): [string, string] => [name, value]));
  return query.toString().replace(/%2C|%3A/g, decodeURIComponent);
}
