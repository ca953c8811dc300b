import { unreadable } from '../../base/refusal.js';
import { decimal } from '../../contract/decimal.js';
import { quote } from '../../contract/quote.js';
import { GREATEST_COST, LEAST_COST, OPEN, VOID, WALL } from '../../grid/terrain.js';
import type { CodesById } from '../id-ranges.js';
import type { TerrainTable } from '../terrain-table.js';
import { ID_MASK } from './chunks.js';
import { eachTile, type TiledMap } from './tiled-map.js';

/** In place of a code: a tile with no terrain of its own. It is floor, and leaves what lies under it as it is. */
const PLAIN = -1;

/** Each cell's terrain code, layer upon layer. What blocks stays; otherwise the topmost terrain shows. */
export function paintGround(map: TiledMap, walls: Uint8Array, declared: CodesById, table: TerrainTable): Uint8Array {
  const { width } = map.area;
  const rows = walls.map((isWall) => (isWall ? WALL : VOID));
  const blocks = (code: number): boolean => code !== VOID && table.terrains[code - 1].cost === null;
  // A cost becomes a terrain only when its tile is met off the walls.
  const lazyCodeOf = (gid: number): (() => number) => {
    let code = declared.get(gid & ID_MASK);
    return () => (code ??= codeOfCost(map.library.tileOf(gid).tile?.cost, gid & ID_MASK, table));
  };
  for (const tileLayer of map.tileLayers) {
    eachTile(tileLayer, lazyCodeOf, (codeOfTile, x, y) => {
      const cell = y * width + x;
      if (rows[cell] === WALL) return;
      const code = codeOfTile();
      if (code === PLAIN) rows[cell] ||= OPEN;
      else if (code === WALL || !blocks(rows[cell])) rows[cell] = code;
    });
  }
  const bare = declared.get(0) ?? OPEN;
  for (let cell = 0; cell < rows.length; cell++) rows[cell] ||= bare;
  return rows;
}

function codeOfCost(cost: unknown, id: number, table: TerrainTable): number {
  const number = typeof cost === 'string' ? decimal(cost.replace(',', '.')) : cost;
  if (typeof number !== 'number' || Number.isNaN(number)) return PLAIN;
  const code = table.codeOfCost(number);
  if (code !== undefined) return code;
  throw unreadable(
    `Tile ${id} has cost ${quote(cost)}. It must be from ${LEAST_COST} to ${GREATEST_COST}, or 0 for a wall.`,
  );
}
