import { Refusal, unreadable } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { ensureSizeWithin } from '../../grid/grid-map.js';
import type { Reader } from '../reader.js';
import { NumberGrid } from './number-grid.js';
import type { Value } from './spelling.js';

// The format is described at https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html.

const VERSION_AT = 6;
const LENGTH_AT = 8;

/** NumPy itself refuses headers of over 10,000 bytes. */
const LONGEST_HEADER = 2 ** 16;

type Decoder = (data: DataView, at: number, isLittleEndian: boolean) => Value;

/** By a dtype's kind and its size in bytes. */
const DECODERS: Readonly<Record<string, Decoder>> = {
  b1: (data, at) => data.getUint8(at) !== 0,
  i1: (data, at) => data.getInt8(at),
  u1: (data, at) => data.getUint8(at),
  i2: (data, at, order) => data.getInt16(at, order),
  u2: (data, at, order) => data.getUint16(at, order),
  i4: (data, at, order) => data.getInt32(at, order),
  u4: (data, at, order) => data.getUint32(at, order),
  i8: (data, at, order) => Number(data.getBigInt64(at, order)),
  u8: (data, at, order) => Number(data.getBigUint64(at, order)),
  f2: (data, at, order) => asTyped(halfFloat(data.getUint16(at, order)), 2 ** -11),
  f4: (data, at, order) => asTyped(data.getFloat32(at, order), 2 ** -24),
  f8: (data, at, order) => data.getFloat64(at, order),
};

const OTHER_KINDS: Readonly<Record<string, string>> = {
  O: 'Python objects',
  U: 'text',
  S: 'text',
  c: 'complex numbers',
  f: 'long doubles, whose layout depends on the machine',
};

export const reader: Reader = {
  subject: 'a NumPy array',
  options: ['walkable', 'terrain'],
  read(upload) {
    const { header, data } = partsOf(upload.file.bytes);
    const { decode, size, isLittleEndian } = dtypeIn(header);
    const [height, width] = shapeIn(header);
    ensureSizeWithin(upload.limits, width, height);
    if (data.byteLength < width * height * size) throw damaged('it is cut off');
    const isByColumns = fieldOf(header, 'fortran_order', /True|False/) === 'True';
    const [across, down] = isByColumns ? [height * size, size] : [size, width * size];
    const grid = new NumberGrid(upload);
    const row = new Array<Value>(width);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) row[x] = decode(data, y * down + x * across, isLittleEndian);
      grid.add(row);
    }
    return grid.finish('npy', []);
  },
};

/** Versions 2 and 3 give the header's length in four bytes, not two. The UTF-8 of 3 is only for records' names. */
function partsOf(bytes: Uint8Array): { header: string; data: DataView } {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const lengthSize = file[VERSION_AT] === 1 ? 2 : 4;
  const start = LENGTH_AT + lengthSize;
  if (file.length < start) throw damaged('it is cut off');
  if (file[VERSION_AT] < 1 || file[VERSION_AT] > 3) {
    throw unsupported(`has format version ${file[VERSION_AT]}, and 1 to 3 are read`, 'a');
  }
  const end = start + file.readUIntLE(LENGTH_AT, lengthSize);
  if (end > file.length) throw damaged('it is cut off');
  return {
    header: file.toString('latin1', start, Math.min(end, start + LONGEST_HEADER)),
    data: new DataView(file.buffer, file.byteOffset + end, file.length - end),
  };
}

/** The header is a Python dictionary, with its keys in any order. */
function fieldOf(header: string, key: string, value: RegExp): string {
  const text = new RegExp(String.raw`["']${key}["']\s*:\s*(${value.source})`).exec(header)?.[1];
  if (text === undefined) throw damaged(`its header has no ${key}`);
  return text;
}

function dtypeIn(header: string): { decode: Decoder; size: number; isLittleEndian: boolean } {
  const descr = fieldOf(header, 'descr', /["'][^"']*|\[/);
  const [, order, kind, size] = /^.([<>|=]?)(.?)(.*)/s.exec(descr) as string[];
  if (/^\w\d$/.test(kind + size) && kind + size in DECODERS) {
    return { decode: DECODERS[kind + size], size: Number(size), isLittleEndian: order !== '>' };
  }
  const content = descr === '[' ? 'records' : (OTHER_KINDS[kind] ?? `values of type ${quote(descr.slice(1))}`);
  throw unsupported(`holds ${content}, and only plain numbers and booleans are read`, 'a.astype(float)');
}

function shapeIn(header: string): number[] {
  // Python 2 wrote 3L for a long 3.
  const shape = (fieldOf(header, 'shape', /\([\dL\s,]{0,999}\)/).match(/\d+/g) ?? []).map(Number);
  if (shape.includes(0)) throw unreadable('The NumPy array is empty.');
  if (shape.length === 2) return shape;
  const flattened = shape.filter((length) => length > 1).length === 2 ? 'a.squeeze()' : 'a[:, :, 0]';
  throw unreadable(
    `The NumPy array has the shape (${shape.join(', ')}), and a map has two dimensions. ` +
      savingHint(shape.length < 2 ? 'a.reshape(rows, columns)' : flattened),
  );
}

function halfFloat(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 0x400;
  if (exponent === 0x1f) return fraction > 0 ? Number.NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

/** A narrow float holds 0.1 as 0.10000000149…, which `walkable=0.1` has to match. `precision` is its rounding error. */
function asTyped(value: number, precision: number): number {
  for (let scale = 1; scale <= 1e9; scale *= 10) {
    const short = Math.round(value * scale) / scale;
    if (Math.abs(short - value) <= Math.abs(value) * precision) return short;
  }
  return value;
}

function savingHint(array: string): string {
  return `Save it with np.save("map.npy", ${array}).`;
}

function unsupported(fault: string, array: string): Refusal {
  return new Refusal('UNSUPPORTED_FORMAT', `The NumPy file ${fault}. ${savingHint(array)}`);
}

function damaged(cause: string): Refusal {
  return unreadable(`The NumPy file is damaged: ${cause}. Send the whole file, with curl -T or --data-binary.`);
}
