import { sharedArray } from '../base/shared-memory.js';
import { type GridSize, Lattice } from '../grid/lattice.js';
import { VOID } from '../grid/terrain.js';
import { damaged } from './message.js';

/** For each number of bits a cell, an array whose element is as wide as the cells of one packed byte. */
const GROUPS = { 1: Float64Array, 2: Uint32Array, 4: Uint16Array, 8: Uint8Array } as const;
type Bits = keyof typeof GROUPS;
type Groups = Float64Array | Uint32Array | Uint16Array | Uint8Array;

function bitsFor(terrains: number): Bits {
  return ([1, 2, 4] as const).find((bits) => terrains <= 2 ** bits) ?? 8;
}

export function packCells(size: GridSize, codes: Uint8Array, terrains: number): Uint8Array {
  const lattice = new Lattice(size);
  const bits = bitsFor(terrains);
  const rowBytes = Math.ceil((size.width * bits) / 8);
  const packed = new Uint8Array(rowBytes * size.height);
  // Code 1 packs to zero bits, so it pads the row.
  const row = new Uint8Array(8 * Math.ceil(size.width / 8)).fill(1);
  const view = new DataView(row.buffer);
  for (let y = 0; y < size.height; y++) {
    row.set(codes.subarray(lattice.cellAt(0, y), lattice.cellAt(size.width, y)));
    packRow(view, bits, packed.subarray(y * rowBytes, (y + 1) * rowBytes));
  }
  return packed;
}

/** Takes four cells at a time: a word of codes, less one in each byte, has its bytes slid together. */
function packRow(row: DataView, bits: number, packed: Uint8Array): void {
  const slide = 8 - bits;
  const pairMask = 2 ** (2 * bits) - 1;
  let pending = 0;
  let pendingBits = 0;
  for (let cell = 0, at = 0; at < packed.length; cell += 4) {
    const word = row.getInt32(cell, true) - 0x01010101;
    const pairs = (word & 0x00ff00ff) | ((word & 0xff00ff00) >>> slide);
    pending |= ((pairs & pairMask) | ((pairs >>> 16) << (2 * bits))) << pendingBits;
    for (pendingBits += 4 * bits; pendingBits >= 8; pendingBits -= 8) {
      packed[at++] = pending;
      pending >>>= 8;
    }
  }
}

export function unpackCells(size: GridSize, packed: Uint8Array, terrains: number): Uint8Array {
  const bits = bitsFor(terrains);
  const rowBytes = Math.ceil((size.width * bits) / 8);
  if (packed.length !== rowBytes * size.height) {
    throw damaged(`its cells take ${packed.length} bytes, not ${rowBytes * size.height}`);
  }
  const lattice = new Lattice(size);
  const codes = sharedArray(Uint8Array, lattice.size);
  const table = groupsByByte(bits, terrains);
  const groups = new GROUPS[bits](rowBytes);
  const row = Buffer.from(groups.buffer, 0, size.width);
  for (let y = 0; y < size.height; y++) {
    unpackRow(packed, y * rowBytes, table, groups);
    if (row.includes(VOID)) throw damaged(`a cell of row ${y} has no terrain`);
    codes.set(row, lattice.cellAt(0, y));
  }
  return codes;
}

function unpackRow(packed: Uint8Array, start: number, table: Groups, groups: Groups): void {
  for (let at = 0; at < groups.length; at++) groups[at] = table[packed[start + at]];
}

/** The codes that each byte stands for. An index past the terrains gives `VOID`, which one fast scan then finds. */
function groupsByByte(bits: Bits, terrains: number): Groups {
  const table = new GROUPS[bits](256);
  const codes = new Uint8Array(table.buffer);
  const perByte = 8 / bits;
  for (let at = 0; at < codes.length; at++) {
    const index = ((at / perByte) >> ((at % perByte) * bits)) & ((1 << bits) - 1);
    codes[at] = index < terrains ? index + 1 : VOID;
  }
  return table;
}
