import type { Format } from './formats.js';
import { CURL_HINT, READABLE } from './wording.js';

/** For each well-known kind of file that is not a map: what it is, and how to get a map out of it. */
const EXPLANATIONS: Partial<Record<Format, string>> = {
  pdf: 'A PDF has no pixels. Export the page as a PNG, such as with: pdftoppm -png -r 100 -singlefile map.pdf map',
  cad: 'The file is a DWG or a binary DXF drawing. Save or export it as an ASCII DXF.',
  godot:
    'The file is a Godot scene or resource, which is not read. Export the grid from a script, as CSV with 1 for each ' +
    'cell of get_used_cells() that blocks and 0 for the rest, or send the Tiled or LDtk file that it was imported from.',
  unity:
    'The file is a Unity scene or asset, which is not read. Export the level from above as a PNG with a pure blue ' +
    'floor, and send it with preset=unity; or export its tilemap from a script, as CSV.',
  office:
    'The file is an office document, such as an Excel workbook or a Word file. Export the sheet as CSV, ' +
    'the text as a .txt file, or the drawing as a PNG.',
  npz: 'The file is a NumPy .npz archive of arrays. Export the one that is the map: np.save("map.npy", np.load(FILE)[NAME])',
  matlab: 'The file is a MATLAB .mat file. Export the grid as CSV, with: writematrix(map, "map.csv")',
  'other-picture': 'HEIC, AVIF, PSD, XCF and PAM pictures are not read. Export it as a PNG.',
  archive: 'The file is an archive or a workbook. Unpack it and send the map itself, or save the sheet as CSV.',
  scenario: 'The file is a Moving AI scenario, which holds questions. Send its .map file.',
  'tiled-part':
    'The file is a Tiled tileset or template. Send it with its map: curl -F map=@map.tmx -F tiles=@tiles.tsx URL',
  'ldtk-level':
    'The file is one level of an LDtk project. Send it with the project: curl -F project=@world.ldtk -F map=@Level_0.ldtkl URL',
  json: 'The file is a JSON object, but no Tiled or LDtk map. Send a grid as a bare array of rows, such as [[0,1],[0,0]]. To change a map, use PATCH, and to copy one, ?copyOf=ID.',
  markup: `The file is XML or HTML, but not a Tiled map. ${READABLE}`,
};

export function explanationOf(format: Format): string {
  return EXPLANATIONS[format] ?? `The file is in no known format. ${READABLE} ${CURL_HINT}`;
}
