import { createClient } from '../../client/index.js';
import { fetchWithKey } from './key.js';
import type { Problem, Suggestion } from './types.js';

/** Relative to the page, so that a proxy may serve it all under a prefix. */
export const BASE_URL = new URL('.', location.href).href.slice(0, -1);

export const service = createClient({ baseUrl: BASE_URL, fetch: (request) => fetchWithKey(request) });

/** For the problems whose own words are meant for a program's author. */
const PLAIN_WORDS: Record<string, string | undefined> = {
  UNAUTHORIZED: 'The service wants a key.',
  MAP_NOT_FOUND: 'There is no map of that name. Pick another, or upload one.',
  SITE_NOT_FOUND: 'There is no site of that name.',
  RATE_LIMITED: 'The service is getting too many requests.',
  REVISION_MISMATCH: 'The map keeps changing under it.',
};

/** A clause that shows a command or a call, up to the end of its sentence. */
const FOR_PROGRAMS = /(?:^|[:;]|(?<=\.) )(?:(?![:;.] ).)*?(?:\bcurl |\/v1\/).*?(?=\. |\.?$)/g;

export class Refused extends Error {
  readonly code: string | undefined;
  readonly suggestions: readonly Suggestion[];

  /** What comes from a proxy is no problem of the service's form. */
  constructor(status: number, { code, detail, suggestions = [] }: Partial<Problem> = {}) {
    super(PLAIN_WORDS[code ?? ''] ?? plainly(detail ?? `The service cannot be reached (error ${status}).`));
    this.code = code;
    this.suggestions = suggestions;
  }
}

export function isRefusal(error: unknown, code: string): error is Refused {
  return error instanceof Refused && error.code === code;
}

/** A message of the service, less its advice on curl and URLs. */
export function plainly(message: string): string {
  return `${message.replace(FOR_PROGRAMS, '')}.`.replace(/([.?])\.+(?= |$)/g, '$1');
}

/** The answer to a call, or a throw of its problem. */
export async function answerTo<Data>(
  call: Promise<{ data?: Data; error?: Problem; response: Response }>,
): Promise<Data> {
  const { data, error, response } = await call;
  if (response.ok) return data as Data;
  throw new Refused(response.status, error);
}

/** The headers of a write that holds only on this revision. */
export function onlyOn({ revision }: { readonly revision: number }): Record<string, string> {
  return { 'If-Match': `"${revision}"` };
}
