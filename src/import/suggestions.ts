import { Refusal } from '../base/refusal.js';
import { LONGEST_SUGGESTED_OPTIONS, MOST_SUGGESTIONS, type Suggestion } from '../base/suggestion.js';
import type { Warning } from '../grid/grid-map.js';
import type { OptionName, OptionPairs } from './options.js';

const LONGEST_LABEL = 200;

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

/** One suggestion that makes the changes of several. */
export function together(drafts: readonly Suggestion[]): Suggestion {
  return {
    options: drafts.map(({ options }) => options).join('&'),
    label: drafts.map(({ label }) => label).join('. '),
  };
}

/**
 * Turns readers' suggestions into ones that work at the first try. A file may have several faults and a reader stops at
 * one, so each is tried, and if it is refused it is joined to that refusal's cures. Past `tries`, they go untried.
 */
export class Adviser {
  constructor(
    private readonly sent: OptionPairs,
    private readonly attempt: (pairs: OptionPairs) => Promise<unknown>,
    private tries: number,
  ) {}

  async onRefusal(refusal: Refusal): Promise<Refusal> {
    return refusal.suggesting(...(await this.working(refusal.suggestions, this.sent)));
  }

  async onWarnings(warnings: readonly Warning[]): Promise<Warning[]> {
    const lists: Suggestion[][] = [];
    for (const { suggestions = [] } of warnings) lists.push(await this.working(suggestions, this.sent));
    const chosen = choose(lists, this.sent);
    return warnings.map(({ code, message }, at) => {
      const suggestions = lists[at].filter((suggestion) => chosen.includes(suggestion));
      return { code, message, ...(suggestions.length > 0 && { suggestions }) };
    });
  }

  private async working(drafts: readonly Suggestion[], before: OptionPairs): Promise<Suggestion[]> {
    const lists: Suggestion[][] = [];
    for (const suggestion of choose([drafts.map((draft) => completed(draft, before))], before)) {
      const pairs = [...new URLSearchParams(suggestion.options)];
      const refusal = await this.refusalOf(pairs);
      const joined = ({ options, label }: Suggestion) => ({ options, label: `${suggestion.label}. ${label}` });
      lists.push(refusal ? (await this.working(refusal.suggestions, pairs)).map(joined) : [suggestion]);
    }
    return choose(lists, before);
  }

  private async refusalOf(pairs: OptionPairs): Promise<Refusal | undefined> {
    try {
      if (this.tries-- > 0) await this.attempt(pairs);
      return undefined;
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }
}

/** For a cure that needs no trying: adds what the caller sent to each of a refusal's suggestions. */
export function refusalWithWholeOptions(refusal: Refusal, sent: OptionPairs): Refusal {
  return refusal.suggesting(...refusal.suggestions.map((draft) => completed(draft, sent)));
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
