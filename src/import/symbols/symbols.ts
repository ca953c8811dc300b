import { invalid, type Refusal, unreadable } from '../../base/refusal.js';
import type { Suggestion } from '../../base/suggestion.js';
import { quote } from '../../contract/quote.js';
import { ensureSizeWithin } from '../../grid/grid-map.js';
import { OPEN, type Terrain, VOID } from '../../grid/terrain.js';
import type { UploadOptions } from '../options.js';
import { FILL_CODES, raggedCures } from '../ragged.js';
import type { Reading, Upload } from '../reader.js';
import { suggest } from '../suggestions.js';
import { TerrainTable } from '../terrain-table.js';
import type { Line } from '../text.js';
import { commonest, quoteAll } from '../wording.js';
import { guessLegends, MOST_UNKNOWN } from './legend.js';

/** A format's own terrains, each with the symbols that stand for it. */
export type Alphabet = readonly (readonly [symbols: string, terrain: Terrain])[];

type SymbolGrid = Pick<Reading, 'width' | 'height' | 'rows' | 'terrains' | 'describeContent'>;

/** Reads a symbol a cell and a line a row. */
export function readSymbols(lines: readonly Line[], width: number, alphabet: Alphabet, upload: Upload): SymbolGrid {
  const { options, limits } = upload;
  const height = lines.length;
  ensureSizeWithin(limits, width, height);
  const table = new TerrainTable(limits);
  const codes = codesBySymbol(alphabet, table, options);
  const rows = new Uint8Array(width * height).fill(options.fill ? FILL_CODES[options.fill] : VOID);
  for (const [y, line] of lines.entries()) {
    const row = rows.subarray(y * width, (y + 1) * width);
    const count = readRow(line.text, codes, row);
    if (count > width || row.includes(VOID)) {
      throw faultIn(line, width, codes, lines).suggesting(...curesOf(lines, width, codes, table, options));
    }
  }
  const symbolAt = (cell: number): string => lines[Math.floor(cell / width)].text[cell % width] ?? '';
  return {
    width,
    height,
    rows,
    terrains: table.terrains,
    describeContent: () => `The commonest symbols are ${commonest(rows.length, symbolAt, quote)}.`,
  };
}

/** The number of symbols in a line. One outside the Basic Multilingual Plane takes two places in a string. */
export function symbolCount(text: string): number {
  return text.replace(/[\udc00-\udfff]/g, '').length;
}

/** Option `walkable` with more symbols than the caller gave it. */
export function walkableWith(symbols: Iterable<string>, { walkable = '' }: UploadOptions): string | null {
  return listOf([...symbolsIn(walkable), ...symbols]) || null;
}

function codesBySymbol(alphabet: Alphabet, table: TerrainTable, options: UploadOptions): Uint8Array {
  if (options.walkable === 'cost') {
    throw invalid('Option walkable=cost needs a grid of numbers, and this file has symbols.').suggesting(
      suggest('The symbols are not costs', { walkable: null }),
    );
  }
  const declared = table.declare(options, symbolsIn);
  const codes = new Uint8Array(0x110000);
  const assign = (symbols: Iterable<string>, code: number): void => {
    for (const symbol of symbols) codes[pointOf(symbol)] = code;
  };
  for (const [symbols, terrain] of alphabet) assign(symbols, table.codeOf(terrain));
  assign(symbolsIn(options.walkable ?? ''), OPEN);
  for (const [symbol, code] of declared) assign(symbol, code);
  return codes;
}

function pointOf(symbol: string): number {
  return symbol.codePointAt(0) as number;
}

/** "ab" and "a,b" are the same two symbols. A comma that is not between two others is a symbol itself. */
function symbolsIn(list: string): string[] {
  return /^[^,](,[^,])+$/u.test(list) ? list.split(',') : [...list];
}

/** What `symbolsIn` reads back as these symbols, and not as a keyword. */
function listOf(symbols: readonly string[]): string {
  const list = [...new Set([...symbols.filter((symbol) => symbol === ','), ...symbols])];
  return list.join(list.join('') === 'cost' ? ',' : '');
}

/** Gives the number of symbols in the text. */
function readRow(text: string, codes: Uint8Array, row: Uint8Array): number {
  let x = 0;
  for (let at = 0; at < text.length; at++, x++) {
    const symbol = text.codePointAt(at) as number;
    if (symbol > 0xffff) at++;
    row[x] = codes[symbol];
  }
  return x;
}

function faultIn({ number, text }: Line, width: number, codes: Uint8Array, lines: readonly Line[]): Refusal {
  let count = 0;
  for (const symbol of text) {
    count++;
    if (codes[pointOf(symbol)] !== VOID) continue;
    const others = [...census(lines, codes).unknown.keys()].filter((other) => other !== symbol);
    return unreadable(
      `Unknown symbol ${quote(symbol)} at line ${number}, column ${count}` +
        `${others.length > 0 ? `; also unknown: ${quoteAll(others)}` : ''}. ` +
        'Name floor with `walkable`, and anything else with `terrain`.',
    );
  }
  return unreadable(
    `The map is ragged at line ${number}, column ${Math.min(count, width) + 1}: that line has ${count} symbols, ` +
      `and the map is ${width} wide. Make every row the same length.`,
  );
}

/** The rows come first, since the symbols of a line that is no row need no name. */
function curesOf(
  lines: readonly Line[],
  width: number,
  codes: Uint8Array,
  { terrains }: TerrainTable,
  options: UploadOptions,
): Suggestion[] {
  const spans = lines.map(({ number, text }) => ({ line: number, width: symbolCount(text) }));
  if (options.fill === undefined && spans.some((span) => span.width !== width)) {
    // Editors drop the spaces that end a line.
    return raggedCures(spans, lines.some(({ text }) => text.includes(' ')) ? 'open' : 'wall');
  }
  const { unknown, known } = census(lines, codes);
  const blocks = terrains.filter((_, at) => known[at + 1]).map(({ cost }) => cost === null);
  return guessLegends(
    unknown,
    { hasFloor: blocks.includes(false), hasWalls: blocks.includes(true) },
    (floor, walls) => ({
      walkable: walkableWith(floor, options),
      ...(walls.length > 0 && { terrain: `wall:${listOf(walls)}:blocked` }),
    }),
  );
}

/** The cells of each unknown symbol, and which terrain codes occur. */
function census(lines: readonly Line[], codes: Uint8Array): { unknown: Map<string, number>; known: Uint8Array } {
  const unknown = new Map<string, number>();
  const known = new Uint8Array(256);
  for (const { text } of lines) {
    for (const symbol of text) {
      const code = codes[pointOf(symbol)];
      if (code !== VOID) known[code] = 1;
      else if (unknown.size <= MOST_UNKNOWN) unknown.set(symbol, (unknown.get(symbol) ?? 0) + 1);
    }
  }
  return { unknown, known };
}
