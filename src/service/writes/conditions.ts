import { Refusal } from '../../base/refusal.js';

/** A write's `If-Match` and `If-None-Match`. */
export interface Conditions {
  readonly ifMatch?: readonly number[] | '*';
  readonly ifNoneMatch?: readonly number[] | '*';
}

export interface Target {
  /** For messages: `map "town"`. */
  readonly label: string;
  /** Whether the map, zone or link that is written is there already. */
  readonly exists: boolean;
  /** The map's, if there is a map. */
  readonly revision: number | undefined;
}

export function ensureConditions({ ifMatch, ifNoneMatch }: Conditions, { label, exists, revision }: Target): void {
  const matches = (condition: readonly number[] | '*'): boolean =>
    condition === '*' ? exists : revision !== undefined && condition.includes(revision);
  const state = exists ? `${label} is at revision ${revision}` : `${label} does not exist`;
  if (ifMatch !== undefined && !matches(ifMatch)) throw failed(`If-Match does not hold: ${state}.`);
  if (ifNoneMatch !== undefined && matches(ifNoneMatch)) throw failed(`If-None-Match does not hold: ${state}.`);
}

function failed(cause: string): Refusal {
  return new Refusal('REVISION_MISMATCH', `${cause} Read it again, or leave the header out.`, 412);
}
