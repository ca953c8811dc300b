import geographiclib from 'geographiclib-geodesic';
import type { YAxis } from './frame.js';
import { type GridSize, HEX_PITCH, Lattice } from './lattice.js';
import { DEGREE, distanceBetween, type Point } from './point.js';

const { WGS84 } = geographiclib.Geodesic;

/** Degrees are rounded to this many parts, so that 10 is not sent as 9.999999999999998. */
const PARTS_OF_A_DEGREE = 1e12;

/** How far, in metres, a point may move on its way to degrees and back. */
export const GLOBE_NOISE = 2e-7;

/** Where a map lies on the globe. Its picture is never mirrored, so the rest follows from its `yAxis`. */
export interface Geo {
  /** A longitude as x and a latitude as y, near the map. */
  readonly anchor: Point;
  /** The point of the plane that lies there. */
  readonly at: Point;
  readonly metersPerCell: number;
  /** From east to the plane's x axis, in radians, anticlockwise. */
  readonly turn: number;
}

/** A point of the plane, and its longitude and latitude. */
export interface Pin {
  readonly at: Point;
  readonly lonLat: Point;
}

export function isLonLat({ x, y }: Point): boolean {
  return Math.abs(x) <= 180 && Math.abs(y) <= 90;
}

/** Metres east and north of an anchor, in the azimuthal equidistant projection: true to a millionth within 15 km. */
export function offsetFrom(anchor: Point, lonLat: Point): Point {
  const { s12: meters = 0, azi1: azimuth = 0 } = WGS84.Inverse(anchor.y, anchor.x, lonLat.y, lonLat.x);
  return { x: meters * Math.sin(azimuth * DEGREE), y: meters * Math.cos(azimuth * DEGREE) };
}

function lonLatAt(anchor: Point, { x: east, y: north }: Point): Point {
  const azimuth = Math.atan2(east, north) / DEGREE;
  const { lon2 = 0, lat2 = 0 } = WGS84.Direct(anchor.y, anchor.x, azimuth, Math.hypot(east, north));
  // Adding zero turns -0 into 0.
  const tidy = (degrees: number): number => Math.round(degrees * PARTS_OF_A_DEGREE) / PARTS_OF_A_DEGREE + 0;
  return { x: tidy(lon2), y: tidy(lat2) };
}

/** Converts between a map's plane and WGS 84, whose points have the longitude as x and the latitude as y. */
export class Globe {
  private readonly cos: number;
  private readonly sin: number;
  private readonly upward: number;

  constructor(
    private readonly geo: Geo,
    yAxis: YAxis,
  ) {
    this.cos = Math.cos(geo.turn);
    this.sin = Math.sin(geo.turn);
    this.upward = upwardOf(yAxis);
  }

  toPlane(lonLat: Point): Point {
    const { anchor, at, metersPerCell } = this.geo;
    const { x, y } = this.vectorToPlane(offsetFrom(anchor, lonLat));
    return { x: at.x + x / metersPerCell, y: at.y + y / metersPerCell };
  }

  /** Turns a vector east and north onto the plane's axes, and keeps its length. */
  vectorToPlane({ x, y }: Point): Point {
    return { x: x * this.cos + y * this.sin, y: (y * this.cos - x * this.sin) * this.upward };
  }

  fromPlane(point: Point): Point {
    const { anchor, at, metersPerCell } = this.geo;
    const x = (point.x - at.x) * metersPerCell;
    const y = (point.y - at.y) * metersPerCell * this.upward;
    return lonLatAt(anchor, { x: x * this.cos - y * this.sin, y: x * this.sin + y * this.cos });
  }

  /** The picture's corners as longitude and latitude, clockwise from its top left. */
  cornersOf(size: GridSize): [number, number][] {
    const [least, most] = boundsOf(new Lattice(size));
    const [top, bottom] = this.upward > 0 ? [most.y, least.y] : [least.y, most.y];
    return [
      { x: least.x, y: top },
      { x: most.x, y: top },
      { x: most.x, y: bottom },
      { x: least.x, y: bottom },
    ]
      .map((corner) => this.fromPlane(corner))
      .map(({ x, y }) => [x, y]);
  }
}

/**
 * The turn, scale and shift that bring pins nearest to their places, by least squares, and how many cells each then
 * misses by. There is none if all the pins share one point, of the map or of the globe.
 */
export function fitPins(pins: readonly Pin[], yAxis: YAxis): { geo: Geo; misses: number[] } | undefined {
  const anchor = pins[0].lonLat;
  const offsets = pins.map(({ lonLat }) => offsetFrom(anchor, lonLat));
  const [middle, middleOffset] = [meanOf(pins.map(({ at }) => at)), meanOf(offsets)];
  let [along, across, spread] = [0, 0, 0];
  for (const [index, { at }] of pins.entries()) {
    const [x, y] = [at.x - middle.x, (at.y - middle.y) * upwardOf(yAxis)];
    const [east, north] = [offsets[index].x - middleOffset.x, offsets[index].y - middleOffset.y];
    along += x * east + y * north;
    across += x * north - y * east;
    spread += x * x + y * y;
  }
  const metersPerCell = Math.hypot(along, across) / spread;
  if (!(metersPerCell > GLOBE_NOISE && metersPerCell < Infinity)) return undefined;
  const unshifted = { anchor, at: middle, metersPerCell, turn: Math.atan2(across, along) };
  const shift = new Globe(unshifted, yAxis).vectorToPlane(middleOffset);
  const geo = { ...unshifted, at: { x: middle.x - shift.x / metersPerCell, y: middle.y - shift.y / metersPerCell } };
  const globe = new Globe(geo, yAxis);
  return { geo, misses: pins.map(({ at, lonLat }) => distanceBetween(at, globe.toPlane(lonLat))) };
}

/** 1 where the plane's y runs up the picture, and −1 where it runs down. */
function upwardOf(yAxis: YAxis): number {
  return yAxis === 'up' ? 1 : -1;
}

function meanOf(points: readonly Point[]): Point {
  const mean = (axis: keyof Point): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return { x: mean('x'), y: mean('y') };
}

/** The least and the greatest corner of the box round all cells, on the plane. */
function boundsOf({ width, height, isHex, shiftsColumns, oddShift }: Lattice): Point[] {
  const [places, lines] = shiftsColumns ? [height, width] : [width, height];
  const [pitch, reach] = isHex ? [HEX_PITCH, 0.5 / HEX_PITCH] : [1, 0.5];
  const shift = lines > 1 ? oddShift : 0;
  return [
    [Math.min(shift, 0) - 0.5, -reach],
    [Math.max(shift, 0) + places - 0.5, (lines - 1) * pitch + reach],
  ].map(([along, across]) => (shiftsColumns ? { x: across, y: along } : { x: along, y: across }));
}
