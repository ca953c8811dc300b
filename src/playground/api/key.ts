import { signal } from '@preact/signals';

const STORAGE_NAME = 'pathbake-key';

/** Kept for this tab only. */
export const key = signal(sessionStorage.getItem(STORAGE_NAME));

/** Why a key is being asked for, while it is. */
export const keyDemand = signal<string>();

const waiting: ((given: boolean) => void)[] = [];

/** Sends the key, and holds a request that is refused for want of one until the user has given it. */
export async function fetchWithKey(request: Request): Promise<Response> {
  const copy = request.clone();
  if (key.peek()) copy.headers.set('Authorization', `Bearer ${key.peek()}`);
  const response = await fetch(copy);
  const lacksKey = response.status === 401 || (response.status === 403 && key.peek());
  if (!lacksKey) return response;
  keyDemand.value = (await response.clone().json()).detail;
  return (await new Promise((resume) => waiting.push(resume))) ? fetchWithKey(request) : response;
}

/** Without a key, the requests that waited fail. */
export function answerKeyDemand(given?: string): void {
  if (given !== undefined) {
    key.value = given;
    sessionStorage.setItem(STORAGE_NAME, given);
  }
  keyDemand.value = undefined;
  for (const resume of waiting.splice(0)) resume(given !== undefined);
}
