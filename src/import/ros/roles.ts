import { win32 } from 'node:path';
import { invalid, Refusal, unreadable } from '../../base/refusal.js';
import type { Suggestion } from '../../base/suggestion.js';
import { quote } from '../../contract/quote.js';
import { baseNameOf, findCompanion } from '../companions.js';
import { formatOf, isPicture } from '../formats.js';
import type { UploadOptions } from '../options.js';
import type { Upload, UploadFile } from '../reader.js';
import { suggest } from '../suggestions.js';
import { quoteAll } from '../wording.js';
import { type RosSettings, readRosSettings } from './settings.js';

export const MASK_KINDS = ['keepout', 'speed'] as const;
export type MaskKind = (typeof MASK_KINDS)[number];

const KIND_WORDS: Record<MaskKind, RegExp> = { keepout: /keep[-_ ]?out/, speed: /speed/ };
const SURELY_A_MASK = /keep[-_ ]?out|mask/;
const MASK_WORDS = /keep[-_ ]?out|speed|mask/g;

/** Each is unpacked, and may be as large as a map. */
const MOST_MASKS = 8;

interface Yaml {
  readonly file: UploadFile;
  readonly settings: RosSettings;
}

/** A picture, with its YAML file if it has one. */
export interface Sheet {
  readonly picture: UploadFile;
  readonly yaml?: Yaml;
}

/** What each file of a ROS upload is for. */
export interface Roles extends Record<MaskKind, readonly Sheet[]> {
  readonly map: Required<Sheet>;
  /** The pictures that are neither the map nor a mask. */
  readonly spare: readonly Sheet[];
}

export function assignRoles({ file, companions, options }: Upload): Roles {
  const yamls = [file, ...companions.filter(({ bytes }) => formatOf(bytes) === 'ros')].map((one) => ({
    file: one,
    settings: readRosSettings(one.bytes),
  }));
  const pictures = companions.filter(({ bytes }) => isPicture(formatOf(bytes)));
  if (pictures.length === 0) throw needsPicture(yamls[0], companions);
  const sheets = pairUp(yamls, pictures, options);
  const named = { keepout: sheetNamed(sheets, options, 'keepout'), speed: sheetNamed(sheets, options, 'speed') };
  const further = (sheet: Sheet): boolean => sheet === named.keepout || sheet === named.speed;
  // A map may be called speedway, so it is the one that looks least like a mask.
  const [map] = sheets
    .filter((sheet): sheet is Required<Sheet> => sheet.yaml !== undefined && !further(sheet))
    .sort((one, other) => maskWordsIn(one) - maskWordsIn(other));
  if (map === undefined) throw noMap(sheets, pictures);

  const others = sheets.filter((sheet) => sheet !== map);
  const masksOf = (kind: MaskKind): Sheet[] =>
    others.filter((sheet) => (further(sheet) ? sheet === named[kind] : kindByName(sheet, map) === kind));
  const [keepout, speed] = MASK_KINDS.map(masksOf);
  if (keepout.length + speed.length > MOST_MASKS) {
    throw new Refusal(
      'LIMIT_EXCEEDED',
      `The map has ${keepout.length + speed.length} masks; the fixed limit is ${MOST_MASKS}. Merge some.`,
    );
  }
  return { map, keepout, speed, spare: others.filter((sheet) => ![...keepout, ...speed].includes(sheet)) };
}

/** Each spare picture as a mask; and the map's as one, where nothing but their order told the two apart. */
export function suggestMasks({ map, spare }: Roles, options: UploadOptions): Suggestion[] {
  const isRival = (sheet: Sheet): boolean => sheet.yaml !== undefined && maskWordsIn(sheet) === maskWordsIn(map);
  const candidates = spare.length === 1 && isRival(spare[0]) ? [...spare, map] : spare;
  const offers = candidates.flatMap(({ picture: { name }, yaml }) => {
    const isGraded = yaml !== undefined && yaml.settings.mode !== 'trinary';
    return (isGraded ? MASK_KINDS.toReversed() : MASK_KINDS)
      .map((kind, rank) => ({ name, kind, rank }))
      .filter(({ kind }) => name !== '' && options[kind] === undefined);
  });
  return offers
    .sort((one, other) => one.rank - other.rank)
    .map(({ name, kind }) =>
      suggest(`${quote(name)} is a ${kind === 'speed' ? kind : 'keep-out'} mask`, { [kind]: name }),
    );
}

export function filesOf({ picture, yaml }: Sheet): UploadFile[] {
  return yaml ? [picture, yaml.file] : [picture];
}

/** A file's base name without its extension, in lower case. */
export function stemOf(path: string): string {
  return win32.parse(path).name.toLowerCase();
}

/** Files get renamed, and a mask's YAML file is often a copy of the map's, so `image` is only the first clue. */
function pairUp(yamls: readonly Yaml[], pictures: readonly UploadFile[], options: UploadOptions): Sheet[] {
  type Clue = (yaml: Yaml, left: readonly UploadFile[]) => UploadFile | undefined;
  const named: Clue = ({ settings }, left) => findCompanion(left, settings.image);
  const namesake: Clue = ({ file }, left) => left.find(({ name }) => stemOf(name) === stemOf(file.name));
  const agreed: Clue = (yaml, left) => namesake(yaml, [named(yaml, left) ?? []].flat());
  const isMask = (file: UploadFile): boolean =>
    maskWordsIn({ picture: file }) > 0 || MASK_KINDS.some((kind) => findCompanion([file], options[kind] ?? '/'));
  const alike: Clue = ({ file }, left) => onlyOne(left.filter((picture) => isMask(picture) === isMask(file)));
  const last: Clue = ({ file }, left) =>
    onlyOne(left.filter(({ name }) => left.length > 1 || isMask(file) || !SURELY_A_MASK.test(stemOf(name))));

  const pairs = new Map<Yaml, UploadFile>();
  let left = pictures;
  for (const clue of [agreed, named, namesake, alike, last]) {
    for (const yaml of yamls) {
      const picture = pairs.has(yaml) ? undefined : clue(yaml, left);
      if (picture === undefined) continue;
      pairs.set(yaml, picture);
      left = left.filter((other) => other !== picture);
    }
  }
  const lone = yamls.find((yaml) => !pairs.has(yaml) && !isMask(yaml.file));
  const paired = yamls.flatMap((yaml) => [pairs.get(yaml) ?? []].flat().map((picture) => ({ picture, yaml })));
  // A mask must not stand in for a map whose picture was forgotten.
  if (lone && left.length === 0 && paired.every(({ yaml }) => isMask(yaml.file))) throw needsPicture(lone, []);
  return [...paired, ...left.map((picture) => ({ picture }))];
}

function onlyOne(files: readonly UploadFile[]): UploadFile | undefined {
  return files.length === 1 ? files[0] : undefined;
}

function sheetNamed(sheets: readonly Sheet[], options: UploadOptions, kind: MaskKind): Sheet | undefined {
  const name = options[kind];
  if (name === undefined) return undefined;
  const file = findCompanion(sheets.flatMap(filesOf), name);
  if (file !== undefined) return sheets.find((sheet) => filesOf(sheet).includes(file));
  const pictures = quoteAll(sheets.map(({ picture }) => picture.name));
  throw invalid(`Option ${kind} names ${quote(name)}, but the map came with these pictures: ${pictures}. Send it too.`);
}

function maskWordsIn(sheet: Sheet): number {
  return Math.max(...filesOf(sheet).map(({ name }) => stemOf(name).match(MASK_WORDS)?.length ?? 0));
}

/** In speedway_mask, beside a map called speedway, the word says nothing. */
function kindByName(sheet: Sheet, map: Sheet): MaskKind | undefined {
  const shared = maskWordsIn(map) > 0 ? stemOf(map.picture.name) : '';
  const stems = filesOf(sheet).map(({ name }) => stemOf(name).replace(shared, ''));
  return MASK_KINDS.find((kind) => stems.some((stem) => KIND_WORDS[kind].test(stem)));
}

function needsPicture({ settings: { image } }: Yaml, companions: readonly UploadFile[]): Refusal {
  const name = /^[\w.-]{1,100}$/.test(baseNameOf(image)) ? baseNameOf(image) : 'map.pgm';
  const fault =
    companions.length === 0 ? 'needs its picture too' : `came with ${quote(companions[0].name)}, which is no picture`;
  return unreadable(
    `The YAML file of a ROS map ${fault}. Send both: ` +
      `curl -F yaml=@map.yaml -F image=@${name} http://localhost:8080/v1/maps/ID`,
  );
}

function noMap(sheets: readonly Sheet[], pictures: readonly UploadFile[]): Refusal {
  const names = quoteAll(pictures.map(({ name }) => name));
  return invalid(
    sheets.some(({ yaml }) => yaml !== undefined)
      ? "The map's own picture cannot be its mask. Name a further picture, or leave the option out."
      : `The YAML file names none of the pictures ${names}. Set its image to the one that is the map.`,
  );
}
