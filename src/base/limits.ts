import { Refusal } from './refusal.js';

export const MIB = 2 ** 20;

export interface LimitDefinition {
  /** The environment variable that sets it. One that ends in `_MB` is in mebibytes. */
  readonly setting: string;
  readonly standard: number;
  /** Completes "the limit is 500 …". */
  readonly of: string;
  /** The most that the engine's integer widths allow. */
  readonly ceiling?: number;
}

export const LIMITS = {
  uploadBytes: { setting: 'PATHBAKE_MAX_UPLOAD_MB', standard: 128 * MIB, of: 'bytes an upload, packed or unpacked' },
  cells: { setting: 'PATHBAKE_MAX_CELLS', standard: 2 ** 26, ceiling: 2 ** 28, of: 'cells or pixels a map' },
  side: { setting: 'PATHBAKE_MAX_SIDE', standard: 32_767, ceiling: 32_767, of: 'cells a side' },
  terrains: { setting: 'PATHBAKE_MAX_TERRAINS', standard: 255, ceiling: 255, of: 'terrains a map' },
  features: {
    setting: 'PATHBAKE_MAX_ZONES_AND_LINKS',
    standard: 10_000,
    ceiling: 65_000,
    of: 'zones, links and places a map',
  },
  profiles: { setting: 'PATHBAKE_MAX_PROFILES', standard: 16, of: 'profiles a map' },
  eventStreams: { setting: 'PATHBAKE_MAX_EVENT_STREAMS', standard: 10_000, of: 'event streams' },
  bodyBytes: { setting: 'PATHBAKE_MAX_BODY_MB', standard: 8 * MIB, of: 'bytes a JSON body' },
  pairs: { setting: 'PATHBAKE_MAX_PAIRS', standard: 10_000, of: 'pairs a batch' },
  matrixEntries: { setting: 'PATHBAKE_MAX_MATRIX_ENTRIES', standard: 1_000_000, of: 'entries a matrix' },
  via: { setting: 'PATHBAKE_MAX_VIA', standard: 500, of: 'via points a route' },
  agents: { setting: 'PATHBAKE_MAX_AGENTS', standard: 10_000, of: 'agents and reserved paths a plan' },
  siteMaps: { setting: 'PATHBAKE_MAX_SITE_MAPS', standard: 1_000, of: 'maps a site' },
  siteStops: { setting: 'PATHBAKE_MAX_SITE_STOPS', standard: 10_000, of: 'stops a site' },
  shapes: { setting: 'PATHBAKE_MAX_SHAPES', standard: 1_000, of: 'shapes a request' },
  shapePoints: { setting: 'PATHBAKE_MAX_SHAPE_POINTS', standard: 100_000, of: 'shape points a request' },
  listedCells: { setting: 'PATHBAKE_MAX_LISTED_CELLS', standard: 1_000_000, of: 'cells listed in one answer' },
  pixels: { setting: 'PATHBAKE_MAX_PIXELS', standard: 2 ** 24, of: 'pixels an image or cells a flow field' },
  searchBytes: { setting: 'PATHBAKE_SEARCH_MB', standard: 2048 * MIB, of: 'bytes of search memory' },
  cacheBytes: { setting: 'PATHBAKE_CACHE_MB', standard: 2048 * MIB, of: 'bytes of cache' },
  indexBytes: { setting: 'PATHBAKE_MAX_INDEX_MB', standard: 1024 * MIB, ceiling: 4095 * MIB, of: 'bytes an index' },
  queryMs: { setting: 'PATHBAKE_QUERY_TIMEOUT_MS', standard: 10_000, ceiling: 2 ** 31 - 1, of: 'ms a query' },
  writeMs: { setting: 'PATHBAKE_WRITE_TIMEOUT_MS', standard: 120_000, ceiling: 2 ** 31 - 1, of: 'ms a write' },
} as const satisfies Record<string, LimitDefinition>;

export type LimitName = keyof typeof LIMITS;
export type Limits = Readonly<Record<LimitName, number>>;

export const STANDARD_LIMITS = Object.fromEntries(
  Object.entries(LIMITS).map(([name, { standard }]) => [name, standard]),
) as Limits;

/** `subject` opens the sentence: "The picture has 144000000 pixels". */
export function overLimit(limits: Limits, name: LimitName, subject: string): Refusal {
  const { of, setting } = LIMITS[name];
  return new Refusal(
    'LIMIT_EXCEEDED',
    `${subject}; the limit is ${limits[name]} ${of}. Ask for less, or raise ${setting}.`,
  );
}

/** Refuses an `amount` past the limit. `what` names the thing that was counted: "pairs". */
export function ensureWithin(limits: Limits, name: LimitName, amount: number, what: string): void {
  if (amount > limits[name]) throw overLimit(limits, name, `Too many ${what}: ${amount}`);
}

/** As far as the limits can be raised. */
export const WIDEST_LIMITS = Object.fromEntries(
  Object.entries<LimitDefinition>(LIMITS).map(([name, { ceiling }]) => [name, ceiling ?? Number.MAX_SAFE_INTEGER]),
) as Limits;
