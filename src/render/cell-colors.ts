import { CELLS_PER_UNIT, type Meter } from '../base/meter.js';
import type { ImageView } from '../contract/image-view.js';
import type { GridMap } from '../grid/grid-map.js';
import { CLOSED, slotOf } from '../movement/overlay.js';
import { findRegions, regionOf } from '../movement/regions.js';
import type { Surface } from '../movement/surface.js';
import { blend } from './color.js';
import type { CellColors } from './layout.js';
import { COLORS, regionColor, terrainColors } from './palette.js';

/** How much of the terrain a tint hides. */
const TINT = 0.45;

export function cellColors(map: GridMap, surface: Surface, view: ImageView, meter: Meter): CellColors {
  const terrain = ofTerrain(map, surface);
  if (view === 'terrain') return terrain;
  return view === 'regions' ? withRegions(terrain, surface, meter) : withZones(terrain, surface);
}

export function withExplored(under: CellColors, cells: ArrayLike<number>, surface: Surface, meter: Meter): CellColors {
  meter.spend(cells.length / CELLS_PER_UNIT);
  const explored = new Uint8Array(surface.lattice.size);
  for (let index = 0; index < cells.length; index++) explored[cells[index]] = 1;
  return (cell) => (explored[cell] ? blend(under(cell), COLORS.explored, TINT) : under(cell));
}

/** Ground that the traveller's radius does not fit on is greyed. */
function ofTerrain({ codes, terrains }: GridMap, surface: Surface): CellColors {
  const colors = Int32Array.of(COLORS.paper, ...terrainColors(terrains));
  const narrowed = colors.map((color, code) =>
    surface.codeCosts[code] > 0 ? blend(color, COLORS.tooNarrow, TINT) : color,
  );
  const usableCodes = surface.codes;
  return (cell) => (usableCodes[cell] === codes[cell] ? colors : narrowed)[codes[cell]];
}

function withZones(under: CellColors, { overlay, codes, codeCosts }: Surface): CellColors {
  if (overlay === undefined) return under;
  return (cell) => {
    const color = under(cell);
    if (codeCosts[codes[cell]] === 0) return color;
    const slot = slotOf(overlay, cell);
    if (overlay.ranks[slot] === CLOSED) return COLORS.closedZone;
    const priced = overlay.ranks[slot] > 0 ? blend(color, COLORS.costZone, TINT) : color;
    return overlay.banned[slot] > 0 ? blend(priced, COLORS.oneWayZone, TINT) : priced;
  };
}

function withRegions(under: CellColors, surface: Surface, meter: Meter): CellColors {
  const regions = findRegions(surface, meter);
  return (cell) => (surface.isUsable(cell) ? regionColor(regionOf(regions, cell)) : under(cell));
}
