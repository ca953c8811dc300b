/** Another way to send an upload, offered by a warning or a refusal that it would cure. */
export interface Suggestion {
  /** A query string. */
  readonly options: string;
  readonly label: string;
}

/** In one answer, or in all the warnings of one map. */
export const MOST_SUGGESTIONS = 4;

/** Well past what a request's URL can hold. */
export const LONGEST_SUGGESTED_OPTIONS = 2 ** 16;
