import { BAKED_EXTENSION, decodeBaked, isBaked } from '../baked/baked-map.js';
import { ensureWithin, type Limits, MIB } from '../base/limits.js';
import { invalid, Refusal } from '../base/refusal.js';
import type { GridMap } from '../grid/grid-map.js';
import { type Survey, survey } from '../movement/survey.js';
import { chooseReader, isMap } from './choose-reader.js';
import type { Format } from './formats.js';
import { LAYOUT_OPTIONS, layOut, TRAVEL_OPTIONS, travelOf } from './layout.js';
import { type OptionName, type OptionPairs, parseOptions, type UploadOptions } from './options.js';
import type { UploadFile } from './reader.js';
import { Adviser } from './suggestions.js';
import { ensureWalkable, symptomWarnings } from './symptoms.js';
import { quoteAll } from './wording.js';

const MOST_TRIES = 16;

/** The bytes or cells that may be read again to try suggestions. An upload that succeeded should not wait long for it. */
const TRIAL_BUDGET = { refusal: 32 * MIB, warnings: MIB };

/** Other files end in the name of their `source.format`. */
const EXTENSIONS: Partial<Record<Format, string>> = {
  drawing: '.txt',
  prose: '.txt',
  movingai: '.map',
  netpbm: '.pnm',
  'tiled-xml': '.tmx',
  'tiled-json': '.tmj',
};

export interface Imported {
  readonly map: GridMap;
  readonly survey: Survey;
  /** The upload was a baked file, which brings its own zones and links. */
  readonly baked: boolean;
  /** With its dot: what the map's file would be called, if it came without a name. */
  readonly extension: string;
}

/** Reads an upload of any format into a map, or throws a `Refusal` that says why not. `onProgress` hears a rough share. */
export async function importMap(
  files: readonly UploadFile[],
  pairs: OptionPairs,
  limits: Limits,
  onProgress: (share: number) => void = () => {},
): Promise<Imported> {
  const options = parseOptions(pairs);
  if (files.length === 0) throw invalid('The upload has no file. Send one with curl -T FILE, or -F file=@FILE.');
  const bytes = files.reduce((sum, file) => sum + file.bytes.length, 0);
  ensureWithin(limits, 'uploadBytes', bytes, 'bytes in the upload');
  if (files.some((file) => isBaked(file.bytes))) return restore(files, options, limits);

  const attempt = async (other: OptionPairs) => bake(files, parseOptions(other), limits, () => {});
  const adviser = (tries: number) => new Adviser(pairs, attempt, Math.min(MOST_TRIES, Math.floor(tries)));
  const { map, ...rest } = await bake(files, options, limits, onProgress).catch(async (error) => {
    if (!(error instanceof Refusal)) throw error;
    // A file with no walkable cell was read to its end, and may be a small picture of very many pixels.
    throw await adviser(error.code === 'NO_WALKABLE_CELLS' ? 0 : TRIAL_BUDGET.refusal / bytes).onRefusal(error);
  });
  const pixels = map.codes.length * (options.pixelsPerCell ?? 1) ** 2;
  const warnings = await adviser(TRIAL_BUDGET.warnings / Math.max(bytes, pixels)).onWarnings(map.warnings);
  return { ...rest, map: { ...map, warnings } };
}

function restore(files: readonly UploadFile[], options: UploadOptions, limits: Limits): Imported {
  ensureAlone(files, 'a baked map');
  ensureApplicable(options, TRAVEL_OPTIONS, 'a baked map');
  const decoded = decodeBaked(files[0].bytes, limits);
  const map = { ...decoded, ...travelOf(decoded.kind, options, decoded) };
  return { map, survey: survey(map), baked: true, extension: BAKED_EXTENSION };
}

async function bake(
  files: readonly UploadFile[],
  options: UploadOptions,
  limits: Limits,
  onProgress: (share: number) => void,
): Promise<Imported> {
  const { reader, file, format } = await chooseReader(files);
  if (!reader.takesCompanions) ensureAlone(files.filter(isMap), reader.subject);
  ensureApplicable(options, [...reader.options, ...LAYOUT_OPTIONS], reader.subject);
  onProgress(0.05);
  const companions = files.filter((other) => other !== file);
  const reading = await reader.read({ file, companions, options, limits });
  onProgress(0.55);
  const map = layOut(reading, options, limits);
  onProgress(0.65);
  const totals = survey(map);
  onProgress(0.9);
  ensureWalkable(reading, totals);
  const warnings = [...map.warnings, ...symptomWarnings(reading, map, totals, companions)];
  const extension = EXTENSIONS[format] ?? `.${map.source.format}`;
  return { map: { ...map, warnings }, survey: totals, baked: false, extension };
}

function ensureAlone(files: readonly UploadFile[], subject: string): void {
  if (files.length <= 1) return;
  const names = quoteAll(files.map(({ name }) => name));
  throw invalid(`The upload has ${files.length} files (${names}), but ${subject} is one file. Send one map at a time.`);
}

function ensureApplicable(options: UploadOptions, applicable: readonly OptionName[], subject: string): void {
  const stray = (Object.keys(options) as OptionName[]).find((name) => !applicable.includes(name));
  if (stray === undefined) return;
  throw invalid(`Option ${stray} does not apply to ${subject}. Leave it out; these apply: ${applicable.join(', ')}.`);
}
