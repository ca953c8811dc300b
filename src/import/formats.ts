import { type GridFormat, gridFormatOf } from './grid-format.js';
import { ARRAY_START, holdsArray } from './numbers/array-literal.js';
import { textOf } from './text.js';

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

/** A ZIP file's first entry has its name 30 bytes in. */
const BINARY_SIGNATURES = {
  npy: /^\x93NUMPY/,
  npz: /^PK.{28}[ -~]{1,200}\.npy/s,
  office:
    /^(PK.{28}(\[Content_Types\]|_rels\/|docProps\/|xl\/|word\/|ppt\/|mimetypeapplication\/vnd\.oasis)|\xd0\xcf.\xe0|\{\\rtf)/s,
  matlab: /^MATLAB \d\.\d MAT-file/,
  cad: /^(AutoCAD Binary DXF|AC10\d\d\0)/,
  godot: /^RS[RC]C\0*[^ -~]/,
  unity: /^Unity(FS|Web|Raw)\0/,
  pdf: /^%PDF-/,
  archive: /^(PK[^\w\s.#]{2}|[^ -\xff]\x8b|7z\xbc\xaf|Rar!|\(\xb5\/\xfd)/,
  'other-picture': /^(.{4}ftyp|8BPS|gimp xcf|P7\s+WIDTH)/s,
} as const;

/** The first that fits a text decides. What none fits is a grid of numbers or a drawing. */
const TEXT_SIGNATURES = {
  'tiled-xml': rootElement('map'),
  'tiled-part': rootElement('tileset|template'),
  svg: rootElement('(svg:)?svg'),
  godot: /^\s*\[gd_(scene|resource)\b/,
  unity: /^\s*(%YAML [\d.]+\s+)?(%TAG|---) !u!/,
  dxf: /^\s*(999[\r\n]+.*[\r\n]\s*){0,16}0\s+SECTION\s+2\s/,
  markup: /^\s*<(\?xml|!doctype|html)/i,
  'json-object': /^\s*((\/\/|```).*[\r\n]\s*)*\{\s*["}]/,
  'json-grid': ARRAY_START,
  movingai: /^[ \t]*(type[ \t]+octile|(height|width)[ \t]+\d+\s+(height|width|map)\b)/im,
  ros: /^(?=.*(image|_thresh)["']?\s*:)(?=.*(resolution|origin|negate)["']?\s*:)/is,
  scenario: /^\s*version \d/,
} as const;

export type Format =
  | PictureFormat
  | keyof typeof BINARY_SIGNATURES
  | Exclude<keyof typeof TEXT_SIGNATURES, 'json-object'>
  | 'tiled-json'
  | 'ldtk'
  | 'ldtk-level'
  | 'json'
  | 'geojson'
  | 'array-literal'
  | GridFormat
  | 'binary';

const GEOJSON =
  /^(?=.*"type"\s*:\s*"(Feature(Collection)?|(Multi)?(Polygon|LineString))")(?=.*"(features|coordinates)"\s*:\s*\[)/s;

const SIGNATURE_BYTES = 256;
const HEAD_BYTES = 2 ** 16;

/** What a file is, by its bytes alone. */
export function formatOf(bytes: Uint8Array): Format {
  const start = String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES));
  const signed = firstFit(PICTURE_SIGNATURES, start) ?? firstFit(BINARY_SIGNATURES, start);
  if (signed !== undefined) return signed;
  const head = textOf(bytes.subarray(0, HEAD_BYTES));
  if (/[^\P{Cc}\s]/u.test(head)) return 'binary';
  const format = firstFit(TEXT_SIGNATURES, head);
  if (format === 'json-object') return objectFormat(textOf(bytes));
  return format ?? (holdsArray(head) ? 'array-literal' : gridFormatOf(textOf(bytes)));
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
  if (GEOJSON.test(text)) return 'geojson';
  if (/"layers"\s*:\s*\[|"compressionlevel"\s*:/.test(text)) return 'tiled-json';
  if (/"(tilecount|tiles|tilewidth)"\s*:|"type"\s*:\s*"(tileset|template)"/.test(text)) return 'tiled-part';
  return /"resolution"\s*:/.test(text) && /"free_thresh"\s*:/.test(text) ? 'ros' : 'json';
}
