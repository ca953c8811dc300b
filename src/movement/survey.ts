import type { Cache } from '../base/cache.js';
import { type Meter, UNMETERED } from '../base/meter.js';
import { baseKey, mapKey } from '../grid/cached-maps.js';
import { rulersOf } from '../grid/frame.js';
import type { GridMap } from '../grid/grid-map.js';
import { Lattice } from '../grid/lattice.js';
import { codeAt, type LiveMap } from '../grid/live-map.js';
import { differences, forEachSpan, hasAnyOf, NO_SPANS, partOf, SPAN, type Spans } from '../grid/spans.js';
import { type Band, bandAt, bandCount, bandsOn, cellsOfBand, countRegions } from './bands.js';
import { Hops } from './hops.js';
import { NO_PATCH } from './patch.js';
import { Surface } from './surface.js';

/** What a map's cells add up to under its own rules, leaving zones and links aside. */
export interface Survey {
  /** The number of cells of each terrain, in the map's order. */
  readonly terrainCells: readonly number[];
  readonly walkableCells: number;
  readonly regions: number;
  readonly largestRegion: number;
}

/** The bands that are known of a base with some edits over it, by their numbers. */
interface KnownBands {
  edits: Spans;
  readonly bands: Map<number, Band>;
}

const BYTES_A_BAND = 400;

export function survey(map: GridMap): Survey {
  const surface = terrainOf(map, map.codes, new Lattice(map));
  const bands = Array.from({ length: bandCount(surface) }, (_, number) => bandAt(surface, number, UNMETERED));
  return surveyOf(map, Array.from(countCodes(map.codes).subarray(1, map.terrains.length + 1)), bands, UNMETERED);
}

/** The survey of a later revision on the same base, in time by the rows that have changed. What the meter stops is kept. */
export function resurvey(before: LiveMap & { survey: Survey }, map: LiveMap, cache: Cache, meter: Meter): Survey {
  const terrainCells = map.terrains.map((_, at) => before.survey.terrainCells[at] ?? 0);
  forEachSpan(differences(before.edits, map.edits), (first, end) => {
    meter.spend(end - first);
    for (let cell = first; cell < end; cell++) {
      terrainCells[codeAt(before, cell) - 1]--;
      terrainCells[codeAt(map, cell) - 1]++;
    }
  });

  return surveyOf(map, terrainCells, bandsOf(map, cache, meter), meter);
}

/** Those that no edit touches are kept with the base, for all its maps. */
function bandsOf(map: LiveMap, cache: Cache, meter: Meter): Band[] {
  const { base, edits } = map;
  const bare = terrainOf(map, base.codes, rulersOf(map).cells.lattice);
  const owners = [baseKey(base), mapKey(map.id)];
  const keys = [bare.isOpen.subarray(0, base.highestCode + 1), bare.isOpen].map(
    (isOpen, at) => `bands ${owners[at]} ${map.moves} ${map.corners} ${isOpen.join('')}`,
  );
  const known = keys.map((key): KnownBands => cache.get<KnownBands>(key) ?? { edits: NO_SPANS, bands: new Map() });
  const [ofBase, ofMap] = known;
  // The border keeps a span to its row.
  forEachSpan(differences(ofMap.edits, edits), (first) => {
    for (const number of bandsOn(bare, first)) ofMap.bands.delete(number);
  });
  ofMap.edits = edits;

  const grown = new Set<KnownBands>();
  const bandOf = (number: number): Band => {
    const cells = cellsOfBand(bare, number);
    const owner = hasAnyOf(edits, ...cells) ? ofMap : ofBase;
    if (!owner.bands.has(number)) {
      grown.add(owner);
      owner.bands.set(number, bandAt(painted(bare, partOf(edits, ...cells)), number, meter));
    }
    return owner.bands.get(number) as Band;
  };
  try {
    const bands: Band[] = [];
    for (let number = 0, count = bandCount(bare); number < count; number++)
      bands.push(ofMap.bands.get(number) ?? bandOf(number));
    return bands;
  } finally {
    for (const [at, key] of keys.entries())
      if (grown.has(known[at])) cache.set(key, known[at], { bytes: bytesOf(known[at]), needs: [owners[at]] });
  }
}

function terrainOf(map: Omit<GridMap, 'codes'>, codes: Uint8Array, lattice: Lattice): Surface {
  const codeCosts = Float64Array.of(0, ...map.terrains.map(({ cost }) => cost ?? 0));
  const bedrock = { family: '', lattice, moves: map.moves, corners: map.corners, codes, codeCosts };
  return new Surface(bedrock, NO_PATCH, Hops.NONE);
}

/** Only `findRuns` reads it, which needs no overlay. */
function painted(bare: Surface, edits: Spans): Surface {
  const costs = edits.map((number, at) => (at % SPAN === 2 ? bare.codeCosts[number] : number));
  return new Surface(bare, { costs, bans: NO_SPANS }, Hops.NONE);
}

function surveyOf(
  { terrains }: Pick<GridMap, 'terrains'>,
  terrainCells: number[],
  bands: readonly Band[],
  meter: Meter,
): Survey {
  const walkableCells = terrainCells.reduce((sum, cells, at) => sum + (terrains[at].cost === null ? 0 : cells), 0);
  return { terrainCells, walkableCells, ...countRegions(bands, meter) };
}

function bytesOf({ bands }: KnownBands): number {
  let bytes = 0;
  for (const { numbers } of bands.values()) bytes += BYTES_A_BAND + numbers.byteLength;
  return bytes;
}

/** Takes four cells at a time, and counts a stretch of equal fours once. */
function countCodes(codes: Uint8Array): Int32Array {
  const counts = new Int32Array(256);
  const words = new DataView(codes.buffer, codes.byteOffset, codes.length);
  const whole = codes.length & ~3;
  for (let cell = 0; cell < whole; ) {
    const start = cell;
    const word = words.getInt32(cell, true);
    do cell += 4;
    while (cell < whole && words.getInt32(cell, true) === word);
    for (let shift = 0; shift < 32; shift += 8) counts[(word >> shift) & 255] += (cell - start) >> 2;
  }
  for (const code of codes.subarray(whole)) counts[code]++;
  return counts;
}
