import { unreadable } from '../../base/refusal.js';
import { ensureSizeWithin } from '../../grid/grid-map.js';
import { BASIC_TERRAINS } from '../../grid/terrain.js';
import type { Reader } from '../reader.js';
import { type Line, linesOf, textOf } from '../text.js';
import { CURL_HINT } from '../wording.js';
import { type Alphabet, readSymbols } from './symbols.js';

const [OPEN_GROUND, WALLS] = BASIC_TERRAINS;

const ALPHABET: Alphabet = [
  ['.G', OPEN_GROUND],
  ['@O', WALLS],
  ['S', { name: 'swamp', cost: 1 }],
  ['T', { name: 'trees', cost: null }],
  ['W', { name: 'water', cost: null }],
];

export const reader: Reader = {
  subject: 'a Moving AI map',
  options: ['walkable', 'terrain', 'fill'],
  read(upload) {
    const lines = linesOf(textOf(upload.file.bytes), upload.limits)
      .map(({ number, text }) => ({ number, text: text.trim() }))
      .filter(({ text }) => text !== '');
    const headerEnd = lines.findIndex(({ text }) => text.toLowerCase() === 'map');
    if (headerEnd < 0) throw unreadable(`The Moving AI map has no line "map" to end its header. ${CURL_HINT}`);
    const [width, height] = ['width', 'height'].map((name) => dimension(name, lines.slice(0, headerEnd)));
    ensureSizeWithin(upload.limits, width, height);
    const rows = lines.slice(headerEnd + 1);
    if (rows.length !== height) {
      throw unreadable(
        `The Moving AI map says height ${height}, but has ${rows.length} rows, up to line ${lines.at(-1)?.number}. ` +
          'Send the whole file, or correct its header.',
      );
    }
    return {
      ...readSymbols(rows, width, ALPHABET, upload),
      defaults: { moves: 8 },
      source: { format: 'movingai', rule: 'symbols' },
      warnings: [],
    };
  },
};

function dimension(name: string, header: readonly Line[]): number {
  const line = header.findLast(({ text }) => text.toLowerCase().startsWith(name));
  const value = Number(/^\w+\s+(\d+)$/.exec(line?.text ?? '')?.[1]);
  if (value > 0) return value;
  const place = line === undefined ? 'in its header' : `at line ${line.number}`;
  throw unreadable(`The Moving AI map needs "${name}" and a whole number above 0 ${place}, such as "${name} 512".`);
}
