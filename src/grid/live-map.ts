import { hash } from 'node:crypto';
import { sharedCopy } from '../base/shared-memory.js';
import { FEATURE_LISTS, type Feature, type FeatureList, goneAndNew, indexOfName } from './features.js';
import type { GridMap } from './grid-map.js';
import {
  differences,
  ERASE,
  forEachSpan,
  NO_SPANS,
  overlaid,
  type Spans,
  SpanWriter,
  valueAt,
  withValue,
} from './spans.js';

/** Cells that never change, named by their content, so that maps with the same cells share all that is made of them. */
export interface Base {
  readonly digest: string;
  /** As a `GridMap`'s. */
  readonly codes: Uint8Array;
  /** No code is higher, so terrains that are added later mean nothing to the base. */
  readonly highestCode: number;
}

/** One revision of a map: a base, and what has changed since. A change costs by its own size and not the map's. */
export interface LiveMap extends Omit<GridMap, 'codes'> {
  readonly id: string;
  readonly revision: number;
  readonly base: Base;
  /** The codes of the cells that differ from the base, and of no others. */
  readonly edits: Spans;
  /** It took its base, and its first edits, from another map. */
  readonly isCopy?: boolean;
  /** Without it, any terrain may have cells. */
  readonly survey?: { readonly terrainCells: readonly number[] };
}

/** A revision without its base's cells. Most reads and writes need no more. */
export interface MapOutline extends Omit<LiveMap, 'base'> {
  readonly base: Omit<Base, 'codes'>;
}

export interface FeatureChange {
  readonly list: FeatureList;
  readonly name: string;
  /** `null` removes it. */
  readonly feature: Feature | null;
}

/** What leads from one revision to a later one on the same base. */
export interface MapChange {
  /** Those that are replaced whole, such as `revision` and `terrains`. */
  readonly fields: Partial<Omit<LiveMap, 'base' | 'edits' | FeatureList>>;
  /** New codes, and `ERASE` where a cell is as in the base again. */
  readonly cells: Spans;
  readonly features: readonly FeatureChange[];
}

export function baseOf({ width, height, kind, codes }: GridMap): Base {
  const digest = hash('sha256', `${width} ${height} ${kind} ${hash('sha256', codes)}`, 'base64url');
  let highestCode = 0;
  for (let cell = 0; cell < codes.length; cell++) if (codes[cell] > highestCode) highestCode = codes[cell];
  return { digest, codes, highestCode };
}

/** A baked map as a revision that has no edits over its base. */
export function liveMapOf(map: GridMap, id = '', revision = 0, base: Base = baseOf(map)): LiveMap {
  const { codes: _, ...rest } = map;
  return { ...rest, id, revision, base, edits: NO_SPANS };
}

/** The map with its edits painted into its cells. */
export function flattened({ id: _, revision: __, base, edits, ...rest }: LiveMap): GridMap {
  const codes = edits.length === 0 ? base.codes : sharedCopy(Uint8Array, base.codes);
  forEachSpan(edits, (first, end, code) => codes.fill(code, first, end));
  return { ...rest, codes };
}

export function codeAt({ base, edits }: LiveMap, cell: number): number {
  return valueAt(edits, cell) ?? base.codes[cell];
}

export function applied<Revision extends MapOutline>(map: Revision, { fields, cells, features }: MapChange): Revision {
  const lists: Partial<Record<FeatureList, Feature[]>> = {};
  for (const { list, name, feature } of features) {
    lists[list] ??= [...map[list]];
    const at = indexOfName(lists[list], name);
    lists[list].splice(at, +(lists[list].at(at)?.name === name), ...(feature ? [feature] : []));
  }
  return { ...map, ...fields, ...lists, edits: overlaid(map.edits, cells) };
}

/** The change that `applied` takes from one revision to another. */
export function changeBetween(before: MapOutline, after: MapOutline): MapChange {
  const apart: string[] = ['base', 'edits', ...FEATURE_LISTS];
  const isReplaced = ([field, value]: [string, unknown]): boolean =>
    !apart.includes(field) && value !== before[field as keyof MapOutline];
  const changed = differences(before.edits, after.edits);
  const painted = new SpanWriter();
  forEachSpan(changed, (first, end) => painted.addPart(after.edits, first, end));
  return {
    fields: Object.fromEntries(Object.entries({ geo: undefined, ...after }).filter(isReplaced)),
    cells: overlaid(withValue(changed, ERASE), painted.finish()),
    features: FEATURE_LISTS.flatMap((list) => {
      const [gone, fresh] = goneAndNew<Feature>(before[list], after[list]);
      const kept = new Set(fresh.map(({ name }) => name));
      return [
        ...gone.filter(({ name }) => !kept.has(name)).map(({ name }) => ({ list, name, feature: null })),
        ...fresh.map((feature) => ({ list, name: feature.name, feature })),
      ];
    }),
  };
}
