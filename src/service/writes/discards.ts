import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../base/refusal.js';
import { FEATURE_KINDS, FEATURES } from '../../contract/features.js';
import { type Feature, type Features, named, writtenByCallers } from '../../grid/features.js';
import { flattened, type LiveMap } from '../../grid/live-map.js';
import { refusalWithWholeOptions } from '../../import/suggestions.js';
import type { Outline } from '../maps/outline.js';

const REFRAME = { options: 'reframe=true', label: 'The zones, links and places stay where they are in the world' };

interface Side {
  readonly map: Omit<Outline, 'head'>;
  /** The map with its cells, which only edited maps are asked for. */
  whole(): Promise<LiveMap>;
}

/** An upload or a copy over an existing map. A baked file and a copy bring their own features. */
export interface Replacement extends Side {
  readonly bringsFeatures: boolean;
}

/** Refuses a replacement that would undo work done since the last one. */
export async function ensureNothingDiscarded(old: Side, fresh: Replacement, reframe = false): Promise<void> {
  const [before, after] = [old.map, fresh.map];
  const refusal = (harm: string, cure = 'Add force=true to go ahead'): Refusal =>
    new Refusal('WOULD_DISCARD', `This upload would ${harm}. ${cure}; GET /v1/maps/${before.id}/baked keeps a copy.`);
  const lost = fresh.bringsFeatures ? lostFeature(before, after) : undefined;
  const move = movedFeatures(before, after);
  const losses = [
    ...(before.edited && !(await keepsEdits(old, fresh)) ? ["lose the map's PATCH edits"] : []),
    ...(lost === undefined ? [] : [`lose ${lost}, which it lacks or has otherwise`]),
  ];
  if (losses.length > 0) throw refusal([...losses, ...(move && !reframe ? [move] : [])].join(', and '));
  if (move === undefined) return;
  const adrift = anchoredIn(before).find(({ units }) => units === 'cells' || (units === 'geo' && !after.geo));
  if (adrift?.units === 'geo')
    throw refusal(`${move}, as "${adrift.name}" is in geo units and the map would have no pins`);
  if (adrift) throw refusal(reframe ? `${move}, as "${adrift.name}" is not in world units` : move);
  if (reframe) return;
  const cure = 'None of them is in cell units, so add reframe=true if this is the same place, or force=true';
  const sent = fresh.map.id === before.id ? [...new URLSearchParams(after.upload.options)] : [];
  throw refusalWithWholeOptions(refusal(move, cure).suggesting(REFRAME), sent);
}

async function keepsEdits(old: Side, fresh: Side): Promise<boolean> {
  if (!fresh.map.edited || !areAlike(old.map.terrains, fresh.map.terrains)) return false;
  const [before, after] = (await Promise.all([old.whole(), fresh.whole()])).map(flattened);
  return Buffer.compare(before.codes, after.codes) === 0;
}

function lostFeature(before: Features, after: Features): string | undefined {
  for (const kind of FEATURE_KINDS) {
    const { list } = FEATURES[kind];
    const own: readonly Feature[] = list === 'places' ? writtenByCallers(before.places) : before[list];
    const lost = own.find((feature) => !areAlike(feature, named<Feature>(after[list], feature.name)));
    if (lost) return `${kind} "${lost.name}"`;
  }
  return undefined;
}

function movedFeatures(before: Side['map'], after: Side['map']): string | undefined {
  const features = anchoredIn(before);
  const mindsPins = features.some(({ units }) => units === 'geo');
  const [old, fresh] = [before, after].map((map) => layoutOf(map, mindsPins));
  const changed = Object.keys(old).filter((aspect) => !areAlike(old[aspect], fresh[aspect]));
  if (changed.length === 0 || features.length === 0) return undefined;
  return `move the map's zones, links and places by changing its ${changed.join(' and ')}`;
}

/** What callers have put at some point of the map. */
function anchoredIn({ zones, links, places }: Features): Feature[] {
  return [...zones, ...links, ...writtenByCallers(places)];
}

function layoutOf({ width, height, kind, frame, geo }: Side['map'], withPins: boolean): Record<string, unknown> {
  return { size: [width, height], grid: kind, frame, pins: withPins ? geo : undefined };
}

/** As they would be stored, where -0 is 0 and an undefined field is none. */
function areAlike(one: unknown, other: unknown): boolean {
  return one === other || isDeepStrictEqual(asStored(one), asStored(other));
}

/** A place's `data` stays text: it can be nested more deeply than a comparison can follow. */
function asStored(value: unknown): unknown {
  return JSON.parse(JSON.stringify([value], (field, inner) => (field === 'data' ? JSON.stringify(inner) : inner)));
}
