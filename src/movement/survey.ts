import type { Cache } from '../base/cache.js';
import { type Meter, UNMETERED } from '../base/meter.js';
import { baseKey, mapKey } from '../grid/cached-maps.js';
import type { GridMap } from '../grid/grid-map.js';
import { Lattice } from '../grid/lattice.js';
import { codeAt, type LiveMap } from '../grid/live-map.js';
import { differences, forEachSpan, NO_SPANS, SPAN, type Spans, SpanWriter } from '../grid/spans.js';
import { type Band, bandAt, bandCount, cellsOfBand, countRegions } from './bands.js';
import { Hops } from './hops.js';
import { Surface } from './surface.js';

/** What a map's cells add up to under its own rules, leaving zones and links aside. */
export interface Survey {
  /** The number of cells of each terrain, in the map's order. */
  readonly terrainCells: readonly number[];
  readonly walkableCells: number;
  readonly regions: number;
  readonly largestRegion: number;
}

/** Bands by their numbers, each with the costs that were laid over the base when it was surveyed. */
type Bands = Map<number, { readonly costs: Spans; readonly band: Band }>;

const BYTES_A_BAND = 400;

export function survey(map: GridMap): Survey {
  const surface = terrainOf(map, map.codes, NO_SPANS);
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

  const surface = terrainOf(map, map.base.codes, map.edits);
  const rules = `${map.moves} ${map.corners} ${surface.isOpen.subarray(0, map.base.highestCode + 1).join('')}`;
  const owners = [baseKey(map.base), mapKey(map.id)];
  const [ofBase, ofMap] = owners.map((owner): Bands => cache.get<Bands>(`bands ${owner} ${rules}`) ?? new Map());
  const bandOf = (number: number): Band => {
    const part = new SpanWriter();
    part.addPart(surface.patch.costs, ...cellsOfBand(surface, number));
    const costs = part.finish();
    const kept = costs.length === 0 ? ofBase : ofMap;
    const last = kept.get(number);
    const band = last && differences(last.costs, costs).length === 0 ? last.band : bandAt(surface, number, meter);
    kept.set(number, { costs, band });
    return band;
  };
  try {
    return surveyOf(
      map,
      terrainCells,
      Array.from({ length: bandCount(surface) }, (_, number) => bandOf(number)),
      meter,
    );
  } finally {
    for (const [at, bands] of [ofBase, ofMap].entries()) {
      cache.set(`bands ${owners[at]} ${rules}`, bands, { bytes: bytesOf(bands), needs: [owners[at]] });
    }
  }
}

/** Only `findRuns` reads it, which needs no overlay. */
function terrainOf(map: Omit<GridMap, 'codes'>, codes: Uint8Array, edits: Spans): Surface {
  const codeCosts = Float64Array.of(0, ...map.terrains.map(({ cost }) => cost ?? 0));
  const costs = edits.map((number, at) => (at % SPAN === 2 ? codeCosts[number] : number));
  const bedrock = { family: '', lattice: new Lattice(map), moves: map.moves, corners: map.corners, codes, codeCosts };
  return new Surface(bedrock, { costs, bans: NO_SPANS }, Hops.NONE);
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

function bytesOf(bands: Bands): number {
  let bytes = 0;
  for (const { costs, band } of bands.values()) bytes += BYTES_A_BAND + costs.byteLength + band.numbers.byteLength;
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
