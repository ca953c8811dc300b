import { PLAIN_FRAME } from './frame.js';
import { type GridMap, withBorder } from './grid-map.js';
import { BASIC_TERRAINS, OPEN, WALL } from './terrain.js';

/** A map of 8 moves that comes from a rule, and not from a file. */
export function squareMap(side: number, isWall: (x: number, y: number) => boolean): GridMap {
  const size = { width: side, height: side, kind: 'square' } as const;
  const cells = new Uint8Array(side * side).map((_, cell) =>
    isWall(cell % side, Math.floor(cell / side)) ? WALL : OPEN,
  );
  return {
    ...size,
    codes: withBorder(size, cells),
    terrains: BASIC_TERRAINS,
    frame: PLAIN_FRAME,
    moves: 8,
    corners: 'avoid',
    units: 'cells',
    source: { format: 'generated', rule: 'symbols' },
    warnings: [],
    edited: false,
    zones: [],
    links: [],
    places: [],
    profiles: [],
  };
}
