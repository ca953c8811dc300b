import { createClient } from '../../client/index.js';
import { fetchWithKey } from './key.js';
import type { Problem } from './types.js';

/** Relative to the page, so that a proxy may serve it all under a prefix. */
export const BASE_URL = new URL('.', location.href).href.slice(0, -1);

export const service = createClient({ baseUrl: BASE_URL, fetch: fetchWithKey });

export class Refused extends Error {
  constructor(
    readonly code: string | undefined,
    detail: string,
  ) {
    super(detail);
  }
}

/** The answer to a call, or a throw of its problem. */
export async function answerTo<Data>(
  call: Promise<{ data?: Data; error?: Problem; response: Response }>,
): Promise<Data> {
  const { data, error, response } = await call;
  if (response.ok) return data as Data;
  throw new Refused(error?.code, error?.detail ?? `The service answered ${response.status}.`);
}
