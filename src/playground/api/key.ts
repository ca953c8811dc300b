import { signal } from '@preact/signals';
import { fetchPatiently } from './transport.js';

const STORAGE_NAME = 'pathbake-key';

/** One that the service has taken. It is kept for this tab only. */
export const key = signal(sessionStorage.getItem(STORAGE_NAME));

/** Why a key is being asked for, while it is. */
export const keyDemand = signal<string>();

const waiting: ((offer: string | undefined) => void)[] = [];

/** Sends the key, and holds a request that is refused for want of one until the user has given it. */
export async function fetchWithKey(request: Request, offer?: string): Promise<Response> {
  const tried = offer ?? key.peek();
  if (tried) request.headers.set('Authorization', `Bearer ${tried}`);
  const response = await fetchPatiently(request);
  const demand = demandIn(response, tried);
  if (demand === undefined) {
    if (offer !== undefined) keep(offer);
    return response;
  }
  keyDemand.value = demand;
  const next = await new Promise<string | undefined>((resume) => waiting.push(resume));
  return next === undefined ? response : fetchWithKey(request, next);
}

/** Without a key, the requests that waited fail. */
export function answerKeyDemand(offer?: string): void {
  keyDemand.value = undefined;
  for (const resume of waiting.splice(0)) resume(offer);
}

function demandIn({ status }: Response, tried: string | null): string | undefined {
  if (status === 401) return tried ? 'The service does not know that key.' : 'Ask whoever runs the service for one.';
  return status === 403 && tried ? 'Your key may only read. Changing a map takes a write key.' : undefined;
}

function keep(accepted: string): void {
  key.value = accepted;
  sessionStorage.setItem(STORAGE_NAME, accepted);
}
