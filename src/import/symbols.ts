import { invalid, unreadable } from '../base/refusal.js';
import { quote } from '../contract/quote.js';
import { ensureSizeWithin } from '../grid/grid-map.js';
import { OPEN, type Terrain, VOID } from '../grid/terrain.js';
import type { Reading, Upload } from './reader.js';
import { TerrainTable } from './terrain-table.js';
import type { Line } from './text.js';
import { commonest } from './wording.js';

/** A format's own terrains, each with the symbols that stand for it. */
export type Alphabet = readonly (readonly [symbols: string, terrain: Terrain])[];

type SymbolGrid = Pick<Reading, 'width' | 'height' | 'rows' | 'terrains' | 'describeContent'>;

/** Reads a symbol a cell and a line a row. */
export function readSymbols(lines: readonly Line[], width: number, alphabet: Alphabet, upload: Upload): SymbolGrid {
  const height = lines.length;
  ensureSizeWithin(upload.limits, width, height);
  const table = new TerrainTable(upload.limits);
  const codes = codesBySymbol(alphabet, table, upload);
  const rows = new Uint8Array(width * height);
  for (const [y, line] of lines.entries()) readRow(line, codes, rows.subarray(y * width, (y + 1) * width));
  const symbolAt = (cell: number): string => lines[Math.floor(cell / width)].text[cell % width];
  return {
    width,
    height,
    rows,
    terrains: table.terrains,
    describeContent: () =>
      `The commonest symbols are ${commonest(rows.length, symbolAt, quote)}. Name the floor's with \`walkable\`.`,
  };
}

/** The number of symbols in a line. One outside the Basic Multilingual Plane takes two places in a string. */
export function symbolCount(text: string): number {
  return text.replace(/[\udc00-\udfff]/g, '').length;
}

function codesBySymbol(alphabet: Alphabet, table: TerrainTable, { options }: Upload): Uint8Array {
  if (options.walkable === 'cost')
    throw invalid('Option walkable=cost needs a grid of numbers, and this file has symbols.');
  const declared = table.declare(options, symbolsIn);
  const codes = new Uint8Array(0x110000);
  const assign = (symbols: Iterable<string>, code: number): void => {
    for (const symbol of symbols) codes[symbol.codePointAt(0) as number] = code;
  };
  for (const [symbols, terrain] of alphabet) assign(symbols, table.codeOf(terrain));
  assign(symbolsIn(options.walkable ?? ''), OPEN);
  for (const [symbol, code] of declared) assign(symbol, code);
  return codes;
}

/** "ab" and "a,b" are the same two symbols. A comma that is not between two others is a symbol itself. */
function symbolsIn(list: string): string[] {
  return /^[^,](,[^,])+$/u.test(list) ? list.split(',') : [...list];
}

function readRow({ number, text }: Line, codes: Uint8Array, row: Uint8Array): void {
  let x = 0;
  for (let at = 0; at < text.length; at++, x++) {
    const symbol = text.codePointAt(at) as number;
    if (symbol > 0xffff) at++;
    if (codes[symbol] === VOID) throw unreadable(unknownSymbol(String.fromCodePoint(symbol), number, x + 1));
    row[x] = codes[symbol];
  }
  if (x === row.length) return;
  throw unreadable(
    `The map is ragged at line ${number}, column ${Math.min(x, row.length) + 1}: that line has ${x} symbols, ` +
      `and the map is ${row.length} wide. Make every row the same length.`,
  );
}

function unknownSymbol(symbol: string, line: number, column: number): string {
  const inUrl = encodeURIComponent(symbol);
  return (
    `Unknown symbol ${quote(symbol)} at line ${line}, column ${column}. Remove it, or say what it is: ` +
    `walkable=${inUrl}, terrain=wall:${inUrl}:blocked, or terrain=mud:${inUrl}:3.`
  );
}
