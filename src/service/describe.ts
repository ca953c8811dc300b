import type { IndexStatus, MapDescription } from '../contract/maps.js';
import { toHex } from '../render/color.js';
import { terrainColors } from '../render/palette.js';
import type { Outline } from './outline.js';

export function describe({ head, summary, zones, links }: Outline, index: IndexStatus): MapDescription {
  const { grid, survey, upload } = summary;
  const colors = terrainColors(grid.terrains);
  return {
    id: head.id,
    revision: head.revision,
    width: grid.width,
    height: grid.height,
    grid: grid.kind,
    moves: grid.moves,
    corners: grid.corners,
    units: grid.units,
    frame: grid.frame,
    walkableCells: survey.walkableCells,
    regions: survey.regions,
    terrains: grid.terrains.map(({ name, cost }, at) => ({
      name,
      cost,
      cells: survey.terrainCells[at],
      color: toHex(colors[at]),
    })),
    zones: zones.length,
    links: links.length,
    edited: grid.edited,
    source: { ...grid.source, files: [...upload.files], options: upload.options },
    warnings: grid.warnings as MapDescription['warnings'],
    index,
    updatedAt: head.updatedAt,
  };
}
