type Entry = (fields: object, message: string) => void;

/** As much of pino as the service uses. */
export interface Log {
  readonly debug: Entry;
  readonly info: Entry;
  readonly warn: Entry;
  readonly error: Entry;
}
