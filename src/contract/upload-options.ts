import { Type } from '@sinclair/typebox';
import { UNITS, Y_AXES } from '../grid/frame.js';
import { CORNERS, MOVES } from '../grid/grid-map.js';
import { GRID_KINDS } from '../grid/lattice.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { Choice, Strict } from './building-blocks.js';

const POSITIVE = { minimum: 1 / FARTHEST_COORDINATE, maximum: FARTHEST_COORDINATE };

/** How an upload is read. The same names serve as query parameters, form fields, flags and in `.options` files. */
export const UploadOptionsSchema = Type.Partial(
  Strict({
    walkable: Type.String({
      description:
        'What is floor. Pictures: `auto` (the default), `blue`, `light`, `dark`, `opaque`, `transparent`, or colours ' +
        'as `RRGGBB,…`. Text and tile maps: symbols, numbers such as `0,2` or `0..0.25`, or tile ids such as `1-4,30`, where 0 is a cell with no tile. `cost` reads greys or numbers as costs.',
    }),
    threshold: Type.Integer({
      minimum: 0,
      maximum: 255,
      description: 'Pictures: the least grey that is `light`. The default is 128.',
    }),
    tolerance: Type.Integer({
      minimum: 0,
      maximum: 255,
      description:
        'Pictures: the largest difference in any channel for a colour to match. The default is 0, or 48 for lossy files.',
    }),
    terrain: Type.Array(Type.String(), {
      description:
        'A terrain as `name:match:cost`, such as `road:808080:0.5`, `mud:~:3` or `river:00ffff:blocked`. ' +
        'The cost is from 0.001 to 1,000,000. `wall:MATCH:blocked` and `open:MATCH:1` add to those two. ' +
        'Repeatable, and tried before `walkable`.',
    }),
    lines: Type.String({
      description: 'Text drawings and CSV: the lines of the file that hold the map, from 1, as `2-40` or `2-`.',
    }),
    separator: Choice(['space', 'comma', 'semicolon', 'tab'], {
      description: 'Text drawings: what stands between the symbols, and is no cell.',
    }),
    fill: Choice(['open', 'wall'], {
      description: 'Text: what empty cells are, and those that short rows lack. Without it they are refused.',
    }),
    skipColumns: Type.Integer({
      minimum: 0,
      description: 'CSV: the number of columns on the left that are no cells. By default, empty ones and labels.',
    }),
    decimalMark: Choice(['point', 'comma'], {
      description: "CSV: tells whether 1,500 is a fraction, where the file's other numbers do not.",
    }),
    minWallPixels: Type.Integer({
      minimum: 1,
      maximum: 32_767,
      description:
        'Pictures: whatever blocks and is thinner than this many pixels becomes floor, such as the door arcs and ' +
        'labels of a floor plan. It is applied before `pixelsPerCell`. The default is 1, which keeps everything.',
    }),
    pixelsPerCell: Type.Integer({
      minimum: 1,
      maximum: 32_767,
      description: 'Shrinks a picture. A cell takes the worst terrain among its pixels.',
    }),
    layer: Type.Array(Type.String(), {
      description:
        'Tiled, LDtk and DXF: a layer, or a group of Tiled layers, whose contents block. A Tiled layer may be named by its path, as `indoors/walls`. SVG: a group to draw, by its id, label or class. Repeatable.',
    }),
    property: Type.String({
      description:
        'Tiled and GeoJSON: the property that is true on the tiles, objects, layers or polygons that block, or `NAME:VALUE`, or several with commas. LDtk: the enum tags of the tiles that block.',
    }),
    collisions: Choice(['all'], { description: 'Tiled: whatever any of the rules for collisions finds blocks.' }),
    overhang: Type.Number({
      minimum: 0,
      maximum: 0.5,
      description:
        'Tiled: an object leaves open the cells that it reaches less far into, as a share of a cell. 0.25 suits boxes that were drawn by eye. The default is 0.',
    }),
    level: Type.String({
      description: 'LDtk and GeoJSON: the level to read. The default is the first, or in GeoJSON all together.',
    }),
    rooms: Type.String({
      description: 'GeoJSON: marks the polygons whose outlines are walls, as `property` does. Such as `indoor:room`.',
    }),
    doors: Type.String({
      description:
        'GeoJSON: marks the features that open the walls where they lie, as `property` does. Such as `door`.',
    }),
    metersPerUnit: Type.Number({
      ...POSITIVE,
      description: "SVG, DXF and GeoJSON: the length of one of the file's units, in place of what the file says.",
    }),
    crop: Type.String({ description: 'SVG and DXF: the part to read, as two corners in world units: `x,y,x,y`.' }),
    unstyled: Choice(['outlines'], {
      description:
        "SVG: shapes with no fill or stroke of their own are thin outlines, for a plan that a web page's CSS styles.",
    }),
    keepout: Type.String({ description: 'ROS: the uploaded picture that is a keep-out mask.' }),
    speed: Type.String({ description: 'ROS: the uploaded picture that is a speed mask.' }),
    speedBase: Type.Number({
      description:
        "ROS: a speed mask's grade n limits the speed to `speedBase + speedMultiplier · n` percent. The default is 100.",
    }),
    speedMultiplier: Type.Number({ description: 'ROS: see `speedBase`. The default is −1.' }),
    grid: Choice(GRID_KINDS, { description: 'The shape and layout of the cells. The default is `square`.' }),
    moves: Choice(MOVES, {
      description: "The map's default `moves`: 4, but 8 for Moving AI and ROS files, and 6 on hex grids.",
    }),
    corners: Choice(CORNERS, { description: "The map's default rule for diagonal moves: `avoid` unless given." }),
    units: Choice(UNITS, {
      description:
        "The map's default units: `world` with `cellSize`, `origin`, `center`, a ROS file or a drawing to scale, else `cells`.",
    }),
    cellSize: Type.Number({
      ...POSITIVE,
      description:
        'The width of a cell in world units, after any shrinking. The default is 1, or for SVG, DXF and GeoJSON one that gives about 2,000 cells a side.',
    }),
    origin: Type.String({ description: 'The outer corner of cell (0,0) in world units, as `x,y`.' }),
    yaw: Type.Number({ description: 'How far the map is turned about its origin, in radians.' }),
    yAxis: Choice(Y_AXES, { description: 'Row 0 is the top of the picture with `down`, and the bottom with `up`.' }),
    center: Type.String({
      description: 'In place of `origin`, as `x,y`: `origin = center / centerScale − floor(size / 2) · cellSize`.',
    }),
    centerScale: Type.Number({ ...POSITIVE, description: 'What `center` was multiplied by. The default is 1.' }),
    geo: Type.Array(Type.String(), {
      description:
        'Pins a point of the map, in its default units, to WGS 84, as `x,y,lon,lat`. Give it two or more times.',
    }),
    preset: Choice(['unity'], {
      description:
        '`unity` stands for `walkable=blue&yAxis=up&cellSize=0.2&center=0,0&centerScale=1000`. Other options win over it. For a file that is no picture it sets only the frame.',
    }),
  }),
);
