import { ensureWithin, type Limits } from '../base/limits.js';
import type { Meter } from '../base/meter.js';
import { invalid, Refusal } from '../base/refusal.js';
import type { PatchRequest } from '../contract/changes.js';
import { FEATURE_KINDS, FEATURES } from '../contract/features.js';
import { quote } from '../contract/quote.js';
import { cellsOf } from '../grid/cover.js';
import { rulerOf, type Units } from '../grid/frame.js';
import { applied, type FeatureChange, type LiveMap, type MapOutline } from '../grid/live-map.js';
import { NAME_PATTERN, NAME_RULE } from '../grid/name.js';
import { ensureShapeAdmitted, ensureShapesWithin } from '../grid/shape.js';
import {
  differences,
  ERASE,
  forEachSpan,
  NO_SPANS,
  overlaid,
  partOf,
  type Spans,
  SpanWriter,
  withValue,
} from '../grid/spans.js';
import { BASIC_TERRAINS, type Terrain } from '../grid/terrain.js';
import { boundsOfCells, joinBounds } from './bounds.js';
import { type BoundedChange, offTheMap, withFeatures } from './feature-change.js';
import { featureFrom } from './feature-rules.js';

/** The warnings that count cells, and so do not outlast a change to them. */
const ABOUT_CELLS = ['NO_WALLS', 'FRAGMENTED'];
const CELLS_COMPARED_PER_UNIT = 16;

/** What a `PATCH` changes, in time by its own size. */
export function changeFor(map: LiveMap, request: PatchRequest, limits: Limits, meter: Meter): BoundedChange {
  const { units = map.units, ...parts } = request;
  if (Object.values(parts).every((part) => Object.keys(part).length === 0)) {
    throw invalid(
      'The body changes nothing. Give at least one of "edits", "terrains", "zones", "links", "places" and "profiles".',
    );
  }
  const { edits = [], zones = {}, places = {} } = request;
  ensureShapesWithin(
    limits,
    edits.map(({ shape }) => shape),
  );
  const points = [...Object.values(zones), ...Object.values(places)].reduce(
    (sum, one) => sum + (one?.shape && 'points' in one.shape ? one.shape.points.length : 0),
    0,
  );
  ensureWithin(limits, 'shapePoints', points, 'points in the shapes of "zones" and "places"');

  const terrains = terrainsAfter(map, request.terrains ?? {}, limits);
  const ruler = rulerOf(map, units);
  const strays: { field: string; units: Units }[] = [];
  const painted = edits.reduce((under: Spans, { shape, terrain }, at) => {
    const code = terrains.findIndex(({ name }) => name === terrain) + 1;
    if (code === 0) {
      const names = terrains.map(({ name }) => name).join(', ');
      throw invalid(
        `"edits[${at}].terrain" is "${terrain}", which this map lacks. Use ${names}, or add it in "terrains".`,
      );
    }
    ensureShapeAdmitted(ruler, shape, `edits[${at}].shape`);
    meter.spend(under.length / 256);
    const covered = cellsOf([shape], ruler, meter);
    if (covered.length === 0) strays.push({ field: `edits[${at}]`, units });
    return overlaid(under, withValue(covered, code));
  }, NO_SPANS);
  const cells = againstBase(painted, map.base.codes, meter);
  const near = partOf(map.edits, cells.at(0) ?? 0, cells.at(-2) ?? 0);
  const isEdit = terrains !== map.terrains || differences(near, overlaid(near, cells)).length > 0;
  const fields = isEdit
    ? { terrains, edited: true, warnings: map.warnings.filter(({ code }) => !ABOUT_CELLS.includes(code)) }
    : {};

  const features = featuresOf({ ...map, terrains }, request, limits, meter);
  const bounded = withFeatures(map, features, limits, meter);
  const bounds = request.terrains ? null : joinBounds(bounded.bounds, boundsOfCells(painted, ruler.lattice));
  const warnings = [...offTheMap(strays), ...bounded.warnings];
  return { change: { fields, cells: isEdit ? cells : NO_SPANS, features }, bounds, warnings };
}

/** The very list that the map has, if nothing changes. */
function terrainsAfter(
  map: MapOutline,
  changes: NonNullable<PatchRequest['terrains']>,
  limits: Limits,
): readonly Terrain[] {
  let { terrains } = map;
  for (const [name, { cost, blocked }] of Object.entries(changes)) {
    ensureName('terrains', name);
    if (BASIC_TERRAINS.some((basic) => basic.name === name)) {
      throw invalid(`"terrains.${name}" cannot be changed. Add a terrain of your own, and paint it with "edits".`);
    }
    if (blocked === true ? cost !== undefined : blocked === undefined && cost === undefined) {
      throw invalid(`"terrains.${name}" needs either a "cost" or "blocked":true.`);
    }
    const at = terrains.findIndex((terrain) => terrain.name === name);
    const terrain = { name, cost: blocked ? null : (cost ?? terrains[at]?.cost ?? 1) };
    if (at < 0) ensureWithin(limits, 'terrains', terrains.length + 1, 'terrains');
    if (at < 0) terrains = [...terrains, terrain];
    else if (terrains[at].cost !== terrain.cost) terrains = terrains.with(at, terrain);
  }
  return terrains;
}

/** Painted cells as edits keep them: a cell that is as in the base has none. */
function againstBase(painted: Spans, codes: Uint8Array, meter: Meter): Spans {
  const cells = new SpanWriter();
  forEachSpan(painted, (first, end, code) => {
    meter.spend(1 + (end - first) / CELLS_COMPARED_PER_UNIT);
    for (let start = first, cell = first; start < end; start = cell) {
      const isAsBase = codes[start] === code;
      while (cell < end && (codes[cell] === code) === isAsBase) cell++;
      cells.add(start, cell, isAsBase ? ERASE : code);
    }
  });
  return cells.finish();
}

/** Each kind is checked against the map as the kinds before it leave it, so a profile may name a new zone. */
function featuresOf(before: MapOutline, request: PatchRequest, limits: Limits, meter: Meter): FeatureChange[] {
  let map = before;
  return FEATURE_KINDS.flatMap((kind) => {
    const { list } = FEATURES[kind];
    const features = Object.entries(request[list] ?? {}).map(([name, body]): FeatureChange => {
      meter.spend(20);
      ensureName(list, name);
      try {
        return { list, name, feature: body && featureFrom(kind, name, body, map, limits) };
      } catch (error) {
        throw error instanceof Refusal ? error.about(`${list}.${name}`) : error;
      }
    });
    map = applied(map, { fields: {}, cells: NO_SPANS, features });
    return features;
  });
}

function ensureName(field: string, name: string): void {
  if (NAME_PATTERN.test(name)) return;
  throw invalid(`"${field}" has the name ${quote(name)}. It must be ${NAME_RULE}.`);
}
