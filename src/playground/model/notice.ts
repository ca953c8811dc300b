import { signal } from '@preact/signals';

/** The latest failure that has no place of its own on the page. */
export const notice = signal<string>();

export function explain(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs something that the user asked for, and shows why when it fails. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  notice.value = undefined;
  await action().catch(report);
}

export function report(error: unknown): undefined {
  notice.value = explain(error);
}
