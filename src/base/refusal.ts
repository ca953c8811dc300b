import type { Suggestion } from './suggestion.js';

export const HTTP_STATUS = {
  INVALID_REQUEST: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  MAP_NOT_FOUND: 404,
  SITE_NOT_FOUND: 404,
  NOT_FOUND: 404,
  REQUEST_TIMEOUT: 408,
  REVISION_MISMATCH: 409,
  WOULD_DISCARD: 409,
  SITE_INCOMPLETE: 409,
  LIMIT_EXCEEDED: 413,
  UNSUPPORTED_FORMAT: 415,
  UNREADABLE_MAP: 422,
  NO_WALKABLE_CELLS: 422,
  RATE_LIMITED: 429,
  INTERNAL: 500,
  OVERLOADED: 503,
  STORE_UNAVAILABLE: 503,
  DEADLINE_EXCEEDED: 504,
} as const;

export type RefusalCode = keyof typeof HTTP_STATUS;

/** A refusal as it crosses threads: structured clone drops an error's own fields. */
export interface RefusalData {
  readonly code: RefusalCode;
  readonly detail: string;
  readonly status: number;
  readonly suggestions: readonly Suggestion[];
}

/** The one error that callers see. They rely on `code`; the message names the cause and the cure. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: RefusalCode,
    detail: string,
    readonly status: number = HTTP_STATUS[code],
    readonly suggestions: readonly Suggestion[] = [],
  ) {
    super(detail);
  }

  static from({ code, detail, status, suggestions }: RefusalData): Refusal {
    return new Refusal(code, detail, status, suggestions);
  }

  suggesting(...suggestions: readonly Suggestion[]): Refusal {
    return Refusal.from({ ...this.toData(), suggestions });
  }

  /** The same, said of one part of a request. */
  about(part: string): Refusal {
    return Refusal.from({ ...this.toData(), detail: `In \`${part}\`: ${this.message}` });
  }

  toData(): RefusalData {
    return { code: this.code, detail: this.message, status: this.status, suggestions: this.suggestions };
  }
}

export function invalid(detail: string): Refusal {
  return new Refusal('INVALID_REQUEST', detail);
}

export function unreadable(detail: string): Refusal {
  return new Refusal('UNREADABLE_MAP', detail);
}
