import { ARRAY_START } from './numbers/array-literal.js';
import { firstLines, textOf } from './text.js';

const PICTURE_SIGNATURES = {
  png: /^\x89PNG/,
  jpeg: /^\xff\xd8\xff/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{0,4}WEBP/s,
  tiff: /^(II[*+]\0|MM\0[*+])/,
  bmp: /^BM.{12}.\0\0\0/s,
  netpbm: /^(\xef\xbb\xbf)?\s*P[1-6]\s*[#\d]/,
} as const;

export type PictureFormat = keyof typeof PICTURE_SIGNATURES;

const FOREIGN_SIGNATURES = {
  pdf: /^%PDF-/,
  archive: /^(PK[^\w\s.#]{2}|[^ -\xff]\x8b|7z\xbc\xaf|Rar!|\(\xb5\/\xfd)/,
  'other-picture': /^(.{4}ftyp|8BPS|gimp xcf|P7\s+WIDTH)/s,
} as const;

/** The first that fits a text decides. What none fits is a grid of numbers or a drawing. */
const TEXT_SIGNATURES = {
  'tiled-xml': rootElement('map'),
  'tiled-part': rootElement('tileset|template'),
  svg: rootElement('svg'),
  markup: /^\s*<(\?xml|!doctype|html)/i,
  'json-object': /^\s*((\/\/|```).*[\r\n]\s*)*\{\s*["}]/,
  'json-grid': ARRAY_START,
  movingai: /^[ \t]*(type[ \t]+octile|(height|width)[ \t]+\d+\s+(height|width|map)\b)/im,
  ros: /^(?=.*(image|_thresh)["']?\s*:)(?=.*(resolution|origin|negate)["']?\s*:)/is,
  scenario: /^\s*version \d/,
} as const;

export type Format =
  | PictureFormat
  | keyof typeof FOREIGN_SIGNATURES
  | Exclude<keyof typeof TEXT_SIGNATURES, 'json-object'>
  | 'tiled-json'
  | 'ldtk'
  | 'ldtk-level'
  | 'json'
  | 'csv'
  | 'digits'
  | 'drawing'
  | 'empty'
  | 'binary';

const HEAD_BYTES = 2 ** 16;
const SAMPLE_LINES = 64;
const SAMPLE_LENGTH = 256;

const DRAWN_ROW = /^[^,;\ta-z]*[.#]{2}[^,;\ta-z]*$/i;
/** A dot or a hash, in a line that has no word and so is no title. */
const SYMBOL_ROW = /^(?!.*\p{L}{3}).*[.#]/u;
const DIGIT_ROW = /^\d+$/;
const SEPARATED_ROW = /\d\s*[,;|\t]\s*[-+]?\.?\d/;
const SPACED_ROW = /^[-+\d.e]*\d\.?( +[-+\d.e]*\d\.?)+( |$)/i;
/** From a sheet in which only the walls were filled in. */
const SPARSE_ROW = /^(?=.*\d)(?=.*[,;])[\d,;]+$/;
const LONE_FRACTION = /^[-+]?\d+\.\d+(e[-+]?\d+)?$/i;

/** What a file is, by its bytes alone. */
export function formatOf(bytes: Uint8Array): Format {
  const start = String.fromCharCode(...bytes.subarray(0, 32));
  const signed = firstFit(PICTURE_SIGNATURES, start) ?? firstFit(FOREIGN_SIGNATURES, start);
  if (signed !== undefined) return signed;
  const head = textOf(bytes.subarray(0, HEAD_BYTES));
  if (/[^\P{Cc}\s]/u.test(head)) return 'binary';
  const format = firstFit(TEXT_SIGNATURES, head);
  if (format === 'json-object') return objectFormat(textOf(bytes));
  return format ?? gridFormat(textOf(bytes));
}

export function isPicture(format: Format): format is PictureFormat {
  return format in PICTURE_SIGNATURES;
}

function firstFit<Name extends string>(signatures: Record<Name, RegExp>, text: string): Name | undefined {
  return (Object.keys(signatures) as Name[]).find((name) => signatures[name].test(text));
}

function rootElement(names: string): RegExp {
  return new RegExp(String.raw`^\s*(<!--(?:(?!-->)[^])*-->\s*|<(?!!--)[?!][^<]*)*<(${names})[\s>]`);
}

/** Tiled writes its keys in alphabetical order, so the ones that tell may come after megabytes of tiles. */
function objectFormat(text: string): Format {
  if (/"layerInstances"\s*:/.test(text)) return /"(levels|worlds)"\s*:\s*\[/.test(text) ? 'ldtk' : 'ldtk-level';
  if (/"fileType"\s*:\s*"LDtk/.test(text)) return 'ldtk';
  if (/"layers"\s*:\s*\[|"compressionlevel"\s*:/.test(text)) return 'tiled-json';
  if (/"(tilecount|tiles|tilewidth)"\s*:|"type"\s*:\s*"(tileset|template)"/.test(text)) return 'tiled-part';
  return /"resolution"\s*:/.test(text) && /"free_thresh"\s*:/.test(text) ? 'ros' : 'json';
}

function gridFormat(text: string): Format {
  const start = text.search(/\S/);
  if (start < 0) return 'empty';
  const lines = firstLines(text.slice(start), SAMPLE_LINES).map((line) =>
    line
      .slice(0, SAMPLE_LENGTH)
      .replace(/["']/g, '')
      .replace(/\b(true|false)\b/gi, '0.0')
      .trim(),
  );
  const count = (...patterns: RegExp[]): number =>
    lines.filter((line) => patterns.some((pattern) => pattern.test(line))).length;
  if (count(SEPARATED_ROW, SPACED_ROW, SPARSE_ROW, LONE_FRACTION) > count(DRAWN_ROW)) return 'csv';
  return count(DIGIT_ROW) > count(SYMBOL_ROW) ? 'digits' : 'drawing';
}
