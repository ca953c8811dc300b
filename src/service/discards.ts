import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../base/refusal.js';
import type { Link, Zone } from '../grid/features.js';
import { refusalWithWholeOptions } from '../import/suggestions.js';
import type { Features, Outline, Summary } from './outline.js';

const REFRAME = { options: 'reframe=true', label: 'The zones and links keep their places in the world' };

/** An upload over an existing map. */
interface Replacement {
  readonly summary: Summary;
  /** The features of a baked file. */
  readonly brought?: Features;
  readonly reframe?: boolean;
}

/** Refuses an upload that would undo work done since the last one. */
export function ensureNothingDiscarded(before: Outline, { summary, brought, reframe }: Replacement): void {
  const refusal = (harm: string, cure = 'Add force=true to go ahead'): Refusal =>
    new Refusal(
      'WOULD_DISCARD',
      `This upload would ${harm}. ${cure}; GET /v1/maps/${before.head.id}/baked keeps a copy.`,
    );
  const loss = lostEdits(before.summary, summary) ?? (brought && lostFeatures(before, brought));
  if (loss !== undefined) throw refusal(loss);
  const move = movedFeatures(before, summary);
  if (move === undefined) return;
  const inCells = [...before.zones, ...before.links].find(({ units }) => units !== 'world');
  if (inCells !== undefined) throw refusal(reframe ? `${move}, as "${inCells.name}" is not in world units` : move);
  if (reframe) return;
  const cure = 'They are all in world units, so add reframe=true if this is the same place, or force=true';
  throw refusalWithWholeOptions(refusal(move, cure).suggesting(REFRAME), [
    ...new URLSearchParams(summary.upload.options),
  ]);
}

function lostEdits({ editsDigest }: Summary, after: Summary): string | undefined {
  return editsDigest !== null && editsDigest !== after.editsDigest ? "lose the map's PATCH edits" : undefined;
}

function lostFeatures(before: Features, after: Features): string | undefined {
  const [lost] = [
    ...missing(before.zones, after.zones).map(({ name }) => `zone "${name}"`),
    ...missing(before.links, after.links).map(({ name }) => `link "${name}"`),
  ];
  return lost && `lose ${lost}, which the baked file lacks or has otherwise`;
}

function missing<Feature extends Zone | Link>(before: readonly Feature[], after: readonly Feature[]): Feature[] {
  const kept = new Map(after.map((feature) => [feature.name, feature]));
  return before.filter((feature) => !areAlike(feature, kept.get(feature.name)));
}

function movedFeatures({ summary, zones, links }: Outline, after: Summary): string | undefined {
  const [old, fresh] = [summary, after].map(layoutOf);
  const changed = Object.keys(old).filter((aspect) => !areAlike(old[aspect], fresh[aspect]));
  if (changed.length === 0 || zones.length + links.length === 0) return undefined;
  return `move the map's zones and links by changing its ${changed.join(' and ')}`;
}

function layoutOf({ grid: { width, height, kind, frame } }: Summary): Record<string, unknown> {
  return { size: [width, height], grid: kind, frame };
}

/** As they would be stored, where -0 is 0 and an undefined field is none. */
function areAlike(one: unknown, other: unknown): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify([one])), JSON.parse(JSON.stringify([other])));
}
