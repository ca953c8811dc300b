import { Cache } from '#src/base/cache.js';
import { UNMETERED } from '#src/base/meter.js';
import { PLAIN_FRAME } from '#src/grid/frame.js';
import { withBorder } from '#src/grid/grid-map.js';
import { liveMapOf } from '#src/grid/live-map.js';
import { BASIC_TERRAINS, OPEN, WALL } from '#src/grid/terrain.js';
import { buildIndex } from '#src/indexes/build-index.js';
import { unpackIndex } from '#src/indexes/index-format.js';
import { CellHierarchy } from '#src/indexes/query/cell-hierarchy.js';
import { Ground } from '#src/movement/ground.js';
import { LabelPlanner } from '#src/planners/label-planners.js';

/**
 * A drawing's rows, and its lettered points. `.` and capital letters are open ground and `#` is wall.
 * It takes rows, or a template string whose indentation does not count.
 */
export function draw(picture) {
  const lettered = Array.isArray(picture) ? picture : picture.trim().split(/\s+/);
  const rows = lettered.map((row) => row.replace(/[A-Z]/g, '.'));
  const at = (letter) => {
    const y = lettered.findIndex((row) => row.includes(letter));
    return { x: lettered[y].indexOf(letter), y };
  };
  return { rows, at, text: `${rows.join('\n')}\n`, width: rows[0].length, height: rows.length };
}

/** A `GridMap` of a drawing. `symbols` adds terrains, as `{ '~': { name: 'mud', cost: 3 } }`. */
export function drawnMap(picture, { symbols = {}, ...fields } = {}) {
  const { rows, width, height } = draw(picture);
  const size = { width, height, kind: fields.kind ?? 'square' };
  const extra = Object.keys(symbols);
  const codeOf = (symbol) => (symbol === '.' ? OPEN : WALL + 1 + extra.indexOf(symbol));
  return {
    ...size,
    codes: withBorder(size, Uint8Array.from(rows.join(''), codeOf)),
    terrains: [...BASIC_TERRAINS, ...Object.values(symbols)],
    frame: PLAIN_FRAME,
    moves: size.kind === 'square' ? 4 : 6,
    corners: 'avoid',
    units: 'cells',
    source: { format: 'drawing', rule: 'symbols' },
    warnings: [],
    edited: false,
    places: [],
    profiles: [],
    ...fields,
    ...Object.fromEntries(['zones', 'links', 'places'].map((list) => [list, (fields[list] ?? []).toSorted(byName)])),
  };
}

const byName = (one, other) => (one.name < other.name ? -1 : 1);

export function groundOf(map, traits = {}) {
  return Ground.of(liveMapOf(map), traits, new Cache(), UNMETERED);
}

export function surfaceOf(map, traits) {
  return groundOf(map, traits).surface;
}

/** A planner over a new index's labels. */
export function labelsOf(surface, options = {}) {
  const { buffer } = buildIndex(surface, { maxBytes: 2 ** 30, ...options }, UNMETERED);
  return new LabelPlanner(new CellHierarchy(unpackIndex(buffer), surface), surface, UNMETERED);
}
