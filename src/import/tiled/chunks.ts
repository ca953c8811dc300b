import { unzipSync } from 'node:zlib';
import { ZSTDDecoder } from 'zstddec';
import { ensureWithin, type Limits } from '../../base/limits.js';
import { quote } from '../../contract/quote.js';
import { ensureSizeWithin } from '../../grid/grid-map.js';
import type { Part } from '../part.js';
import { causeOf } from '../wording.js';
import type { Layer } from './layers.js';

const ID_BYTES = 4;
const GREATEST_ID = 0xffffffff;

/** Takes off the top four bits of an id, which are flips. */
export const ID_MASK = 0x0fffffff;

const zstd = new ZSTDDecoder();

/** A rectangle of tiles. */
export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The whole of a finite tile layer, or a piece of an infinite one, still packed. */
export interface Chunk extends Area {
  readonly layer: Layer;
  readonly data: unknown;
}

export function chunksOf(layer: Layer, map: Part, isInfinite: boolean): Chunk[] {
  const { part } = layer;
  if (part.text('type') !== 'tilelayer' && !part.has('data') && !part.has('chunks')) return [];
  const chunkOf = (piece: Part): Chunk => ({
    x: piece.whole('x', -Infinity, 0),
    y: piece.whole('y', -Infinity, 0),
    width: piece.whole('width', 0, map.number('width')),
    height: piece.whole('height', 0, map.number('height')),
    layer,
    data: piece.fields.data,
  });
  if (part.has('chunks')) return part.list('chunks', `${part.label}, chunk`).map(chunkOf);
  // An infinite map's empty layer has no chunk, and no data either.
  const { data } = part.fields;
  const isEmpty = Array.isArray(data) ? data.length === 0 : part.text('data').trim() === '';
  return isInfinite && isEmpty ? [] : [chunkOf(part)];
}

/** The tiles that the map spans. Every size is checked here, before any layer is unpacked. */
export function areaOf(map: Part, chunks: readonly Chunk[], isInfinite: boolean, limits: Limits): Area {
  const area =
    isInfinite && chunks.length > 0
      ? chunks.reduce<Area>(union, chunks[0])
      : { x: 0, y: 0, width: map.whole('width', 1), height: map.whole('height', 1) };
  ensureSizeWithin(limits, area.width, area.height);
  if (area.width * area.height === 0) throw map.fault('has only empty chunks');
  const outside = chunks.find((chunk) => tileCount(union(area, chunk)) > tileCount(area));
  if (outside) throw outside.layer.part.fault(`reaches outside the map's ${area.width}×${area.height} tiles`);
  const tiles = chunks.reduce((sum, chunk) => sum + tileCount(chunk), 0);
  ensureWithin(limits, 'uploadBytes', tiles * ID_BYTES, 'bytes in the unpacked tile layers');
  return area;
}

function tileCount({ width, height }: Area): number {
  return width * height;
}

function union(one: Area, other: Area): Area {
  const x = Math.min(one.x, other.x);
  const y = Math.min(one.y, other.y);
  const width = Math.max(one.x + one.width, other.x + other.width) - x;
  return { x, y, width, height: Math.max(one.y + one.height, other.y + other.height) - y };
}

/** A chunk's tile ids with their flips, row by row. */
export async function unpack(chunk: Chunk): Promise<Int32Array> {
  const { data, layer, width, height } = chunk;
  const { part } = layer;
  const count = tileCount(chunk);
  const encoding = part.text('encoding').toLowerCase();
  if (!Array.isArray(data) && typeof data !== 'string') throw part.fault('has no tile data');
  if (!['', 'csv', 'base64'].includes(encoding)) throw part.wrong('encoding', 'csv or base64');
  const ids =
    typeof data === 'string' && encoding === 'base64'
      ? await fromBase64(data, count, part)
      : checked(typeof data === 'string' ? fromCsv(data, count) : data.map(asNumber), part);
  if (ids.length === count) return ids;
  throw part.fault(
    `has ${ids.length > count ? 'more' : `${Math.floor(ids.length)} tiles, fewer`} than its ${width}×${height} tiles`,
  );
}

/** Rows end in a comma, but a file that was typed or generated may leave it out. */
function fromCsv(text: string, count: number): unknown[] {
  const ids: unknown[] = [];
  for (const [cell] of text.matchAll(/[^\s,]+/g)) {
    if (ids.push(asNumber(cell)) > count) break;
  }
  return ids;
}

function asNumber(id: unknown): unknown {
  return typeof id === 'string' && /^-?\d+$/.test(id) ? Number(id) : id;
}

function checked(ids: readonly unknown[], layer: Part): Int32Array {
  // Some exporters write a flipped id as a signed integer.
  const stray = ids.findIndex((id) => !Number.isInteger(id) || Math.abs(id as number) > GREATEST_ID);
  if (stray >= 0) throw layer.fault(`has ${quote(ids[stray])} for tile ${stray + 1}, which is no tile id`);
  return new Int32Array(ids as number[]);
}

async function fromBase64(text: string, count: number, layer: Part): Promise<Int32Array> {
  if (/[^\sA-Za-z0-9+/=]/.test(text)) throw layer.fault('has data that is not base64');
  const bytes = await decompress(Buffer.from(text, 'base64'), count * ID_BYTES, layer);
  if (bytes.length % ID_BYTES !== 0) throw layer.fault('has data that is cut off in the middle of a tile');
  // The copy aligns the ids.
  return new Int32Array(new Uint8Array(bytes).buffer);
}

/** Stops at the size that the layer should have, whatever the stream holds or claims. */
async function decompress(packed: Uint8Array, size: number, layer: Part): Promise<Uint8Array> {
  const compression = layer.text('compression').toLowerCase();
  if (compression === '') return packed;
  if (!['gzip', 'zlib', 'zstd'].includes(compression)) throw layer.wrong('compression', 'gzip, zlib or zstd');
  const fault = (cause: string): Error =>
    layer.fault(`has ${compression} data that does not unpack to its ${size} bytes${cause}`);
  if (compression === 'zstd') await zstd.init();
  let bytes: Uint8Array;
  try {
    // Either library takes a size of 0 for "any".
    const most = Math.max(size, 1);
    bytes = compression === 'zstd' ? zstd.decode(packed, most) : unzipSync(packed, { maxOutputLength: most });
  } catch (error) {
    throw fault(` (${causeOf(error)})`);
  }
  if (bytes.length !== size) throw fault('');
  return bytes;
}
