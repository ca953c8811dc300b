import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import type { ImageView } from '../contract/image-view.js';
import { flattened } from '../grid/live-map.js';
import { forEachSpan } from '../grid/spans.js';
import type { Ground } from '../movement/ground.js';
import { findRegions, regionOf } from '../movement/regions.js';
import type { Surface } from '../movement/surface.js';
import { blend } from './color.js';
import type { CellColors } from './layout.js';
import { COLORS, regionColor, terrainColors } from './palette.js';

/** How much of the terrain a tint hides. */
const TINT = 0.45;

/** What zones there are over a cell. */
const [CLOSED, PRICED, ONE_WAY] = [1, 2, 4];

export function cellColors(ground: Ground, view: ImageView, meter: Meter): CellColors {
  if (view === 'regions') return ofRegions(ground.surface, meter);
  const { codes } = flattened(ground.map);
  const marks = zoneMarks(ground, meter);
  const terrain = ofTerrain(ground, codes, marks);
  if (view === 'terrain') return terrain;
  if (ground.rules.zones.length === 0) return terrain;
  return (cell) =>
    marks[cell] === 0 || ground.rules.costs[codes[cell]] === 0 ? terrain(cell) : zoned(terrain(cell), marks[cell]);
}

export function withExplored(under: CellColors, cells: ArrayLike<number>, surface: Surface, meter: Meter): CellColors {
  meter.spend(cells.length / CELLS_PER_UNIT);
  const explored = new Uint8Array(surface.lattice.size);
  for (let index = 0; index < cells.length; index++) explored[cells[index]] = 1;
  return (cell) => (explored[cell] ? blend(under(cell), COLORS.explored, TINT) : under(cell));
}

/** Ground where the traveller's radius or block does not fit is greyed. */
function ofTerrain({ map, rules, surface }: Ground, codes: Uint8Array, marks: Uint8Array): CellColors {
  const colors = Int32Array.of(COLORS.paper, ...terrainColors(map.terrains));
  if (rules.radius === 0 && rules.size === undefined) return (cell) => colors[codes[cell]];
  const narrowed = colors.map((color, code) => (rules.costs[code] > 0 ? blend(color, COLORS.tooNarrow, TINT) : color));
  return (cell) => (surface.isUsable(cell) || marks[cell] & CLOSED ? colors : narrowed)[codes[cell]];
}

function zoneMarks(ground: Ground, meter: Meter): Uint8Array {
  const marks = new Uint8Array(ground.surface.lattice.size);
  for (const zone of ground.rules.zones) {
    const mark = zone.blocked ? CLOSED : (zone.cost ? PRICED : 0) | (zone.direction ? ONE_WAY : 0);
    forEachSpan(ground.cellsOf(zone, meter), (first, end) => {
      meter.spend(1 + (end - first) / CELLS_PER_UNIT);
      for (let cell = first; cell < end; cell++) marks[cell] |= mark;
    });
  }
  return marks;
}

function zoned(color: number, marks: number): number {
  if (marks & CLOSED) return COLORS.closedZone;
  const priced = marks & PRICED ? blend(color, COLORS.costZone, TINT) : color;
  return marks & ONE_WAY ? blend(priced, COLORS.oneWayZone, TINT) : priced;
}

function ofRegions(surface: Surface, meter: Meter): CellColors {
  const regions = findRegions(surface, meter);
  return (cell) => (surface.isUsable(cell) ? regionColor(regionOf(regions, cell)) : COLORS.wall);
}
