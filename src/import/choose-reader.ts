import { Refusal, unreadable } from '../base/refusal.js';
import { quote } from '../contract/quote.js';
import { type Format, formatOf, isPicture } from './formats.js';
import type { Reader, UploadFile } from './reader.js';
import { explanationOf } from './unread-formats.js';
import { READABLE } from './wording.js';

/** Each is loaded, with its libraries, when a file first needs it. Among several files, the earliest here leads. */
const READERS: readonly (readonly [(format: Format) => boolean, () => Promise<{ reader: Reader }>])[] = [
  [(format) => format === 'tiled-xml' || format === 'tiled-json', () => import('./tiled/tiled.js')],
  [(format) => format === 'ldtk', () => import('./ldtk/ldtk.js')],
  [(format) => format === 'ros', () => import('./ros/ros.js')],
  [(format) => format === 'svg', () => import('./scaled/svg/svg.js')],
  [(format) => format === 'dxf', () => import('./scaled/dxf/dxf.js')],
  [(format) => format === 'geojson', () => import('./scaled/geojson/geojson.js')],
  [isPicture, () => import('./picture/picture.js')],
  [(format) => format === 'movingai', () => import('./symbols/moving-ai.js')],
  [(format) => format === 'npy', () => import('./numbers/numpy.js')],
  [(format) => format === 'json-grid' || format === 'array-literal', () => import('./numbers/json-grid.js')],
  [(format) => format === 'csv', () => import('./numbers/csv.js')],
  [(format) => format === 'digits', () => import('./numbers/digits.js')],
  [(format) => format === 'drawing', () => import('./symbols/drawing.js')],
  // Options may yet name its letters as a drawing's symbols.
  [(format) => format === 'prose', () => import('./symbols/drawing.js')],
];

export function isMap({ bytes }: UploadFile): boolean {
  const format = formatOf(bytes);
  return format !== 'prose' && READERS.some(([reads]) => reads(format));
}

export async function chooseReader(
  files: readonly UploadFile[],
): Promise<{ reader: Reader; file: UploadFile; format: Format }> {
  const formats = files.map(({ bytes }) => formatOf(bytes));
  const empty = files[formats.indexOf('empty')];
  if (empty) throw unreadable(`The file ${files.length > 1 ? `${quote(empty.name)} ` : ''}is empty. ${READABLE}`);
  for (const [reads, load] of READERS) {
    const index = formats.findIndex(reads);
    if (index >= 0) return { reader: (await load()).reader, file: files[index], format: formats[index] };
  }
  throw new Refusal('UNSUPPORTED_FORMAT', explanationOf(formats[0]));
}
