import { Refusal, unreadable } from '../base/refusal.js';
import { quote } from '../contract/quote.js';
import { type Format, formatOf, isPicture } from './formats.js';
import type { Reader, UploadFile } from './reader.js';
import { CURL_HINT } from './wording.js';

/** Each is loaded, with its libraries, when a file first needs it. Among several files, the earliest here leads. */
const READERS: readonly (readonly [(format: Format) => boolean, () => Promise<{ reader: Reader }>])[] = [
  [(format) => format === 'tiled-xml' || format === 'tiled-json', () => import('./tiled/tiled.js')],
  [(format) => format === 'ldtk', () => import('./ldtk/ldtk.js')],
  [(format) => format === 'ros', () => import('./ros.js')],
  [isPicture, () => import('./picture/picture.js')],
  [(format) => format === 'movingai', () => import('./moving-ai.js')],
  [(format) => format === 'json-grid', () => import('./numbers/json-grid.js')],
  [(format) => format === 'csv', () => import('./numbers/csv.js')],
  [(format) => format === 'digits', () => import('./numbers/digits.js')],
  [(format) => format === 'drawing', () => import('./drawing.js')],
];

const READABLE =
  'Send a picture (PNG, JPEG, GIF, WebP, TIFF, BMP or Netpbm), a text drawing, a grid of numbers as JSON or CSV, ' +
  'or a Moving AI, ROS, Tiled, LDtk or baked map.';

const EXPLANATIONS: Partial<Record<Format, string>> = {
  svg: 'An SVG has no pixels. Export it as a PNG at the size you want, such as with: inkscape map.svg -w 1024 -o map.png',
  pdf: 'A PDF has no pixels. Export the page as a PNG, such as with: pdftoppm -png -r 100 -singlefile map.pdf map',
  'other-picture': 'HEIC, AVIF, PSD, XCF and PAM pictures are not read. Export it as a PNG.',
  archive: 'The file is an archive or a workbook. Unpack it and send the map itself, or save the sheet as CSV.',
  scenario: 'The file is a Moving AI scenario, which holds questions. Send its .map file.',
  'tiled-part':
    'The file is a Tiled tileset or template. Send it with its map: curl -F map=@map.tmx -F tiles=@tiles.tsx URL',
  'ldtk-level':
    'The file is one level of an LDtk project. Send it with the project: curl -F project=@world.ldtk -F map=@Level_0.ldtkl URL',
  json: 'The file is a JSON object, but no Tiled or LDtk map. Send a grid as a bare array of rows, such as [[0,1],[0,0]].',
  markup: `The file is XML or HTML, but not a Tiled map. ${READABLE}`,
};

export function isMap({ bytes }: UploadFile): boolean {
  const format = formatOf(bytes);
  return READERS.some(([reads]) => reads(format));
}

export async function chooseReader(files: readonly UploadFile[]): Promise<{ reader: Reader; file: UploadFile }> {
  const formats = files.map(({ bytes }) => formatOf(bytes));
  const empty = files[formats.indexOf('empty')];
  if (empty) throw unreadable(`The file ${files.length > 1 ? `${quote(empty.name)} ` : ''}is empty. ${READABLE}`);
  for (const [reads, load] of READERS) {
    const index = formats.findIndex(reads);
    if (index >= 0) return { reader: (await load()).reader, file: files[index] };
  }
  const explanation = EXPLANATIONS[formats[0]] ?? `The file is in no known format. ${READABLE} ${CURL_HINT}`;
  throw new Refusal('UNSUPPORTED_FORMAT', explanation);
}
