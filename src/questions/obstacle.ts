import { NO_CELL } from '../grid/lattice.js';
import { codeAt } from '../grid/live-map.js';
import { valueAt } from '../grid/spans.js';
import { VOID } from '../grid/terrain.js';
import type { Traveller } from './traveller.js';

/** What makes a cell of the map unusable, to go after "blocked by"; or else what stops a line there. */
export function obstacleAt({ map, ground, avoided, surface, meter, radius }: Traveller, cell: number): string {
  const { costs, zones } = ground.rules;
  const code = cell === NO_CELL ? VOID : codeAt(map, cell);
  if (code === VOID) return "the map's edge";
  if (costs[code] === 0) return `terrain "${map.terrains[code - 1].name}"`;

  meter.spend(zones.length / 4);
  const over = zones.filter((zone) => valueAt(ground.cellsOf(zone, meter), cell) !== undefined);
  const door = over.find(({ blocked }) => blocked);
  if (door) return `zone "${door.name}"`;
  if (avoided && valueAt(avoided, cell) !== undefined) return '`avoid`';
  const aisle = surface.isUsable(cell) ? over.find(({ direction }) => direction) : undefined;
  if (aisle) return `the direction of zone "${aisle.name}"`;
  if (ground.rules.size) return '`size`: the block would cover a blocked cell or leave the map';
  return radius > 0 ? "`radius`: a blocked cell or the map's edge is too near" : 'a blocked cell beside it';
}
