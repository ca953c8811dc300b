import type { IndexStatus, MapDescription } from '../../contract/maps.js';
import { Globe } from '../../grid/globe.js';
import { toHex } from '../../render/color.js';
import { terrainColors } from '../../render/palette.js';
import type { Outline } from './outline.js';

export function describe(map: Outline, index: IndexStatus): MapDescription {
  const { head, survey, upload, geo, zones, links, places, profiles } = map;
  const colors = terrainColors(map.terrains);
  return {
    id: head.id,
    revision: head.revision,
    width: map.width,
    height: map.height,
    grid: map.kind,
    moves: map.moves,
    corners: map.corners,
    units: map.units,
    frame: map.frame,
    ...(geo && { geo: { corners: new Globe(geo, map.frame.yAxis).cornersOf(map), metersPerCell: geo.metersPerCell } }),
    walkableCells: survey.walkableCells,
    regions: survey.regions,
    terrains: map.terrains.map(({ name, cost }, at) => ({
      name,
      cost,
      cells: survey.terrainCells[at],
      color: toHex(colors[at]),
    })),
    zones: zones.length,
    links: links.length,
    places: places.length,
    profiles: profiles.length,
    edited: map.edited,
    source: { ...map.source, files: [...upload.files], options: upload.options },
    warnings: map.warnings as MapDescription['warnings'],
    index,
    updatedAt: head.updatedAt,
  };
}
