import { signal } from '@preact/signals';

/** A failure that has no place of its own on the page. */
export interface Notice {
  readonly text: string;
  readonly retry?: () => void;
}

export const notices = signal<readonly Notice[]>([]);

export function explain(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** One that is there already is shown once, and trying again tries both. */
export function notify(text: string, retry?: () => void): void {
  const twin = notices.peek().find((notice) => notice.text === text);
  const retries = new Set([twin?.retry, retry].filter((each) => each !== undefined));
  const retryAll = (): void => {
    for (const each of retries) each();
  };
  dismiss((notice) => notice === twin);
  notices.value = [...notices.peek(), { text, retry: retries.size > 1 ? retryAll : [...retries][0] }];
}

export function dismiss(isOver: (notice: Notice) => boolean): void {
  notices.value = notices.peek().filter((notice) => !isOver(notice));
}

/** The user has moved on. What can still be tried again stays, because it may be work that is not saved. */
export function dismissRemarks(): void {
  dismiss(({ retry }) => retry === undefined);
}

/** Runs something that the user asked for, and shows why when it fails. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  dismissRemarks();
  await action().catch((error) => notify(explain(error)));
}
