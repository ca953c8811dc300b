/** Another way to send an upload, offered by a warning or a refusal that it would cure. */
export interface Suggestion {
  /** A query string. */
  readonly options: string;
  readonly label: string;
}
