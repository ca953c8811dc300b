import { invalid } from '../base/refusal.js';
import { type Geo, GLOBE_NOISE, Globe, isLonLat, offsetFrom } from './globe.js';
import { type GridSize, HEX_PITCH, Lattice, NO_CELL, nearestWhole } from './lattice.js';
import { distanceBetween, type Point } from './point.js';

/** Those that can be a map's default. */
export const UNITS = ['cells', 'world'] as const;
export type MapUnits = (typeof UNITS)[number];

export const ALL_UNITS = [...UNITS, 'geo'] as const;
export type Units = (typeof ALL_UNITS)[number];

export const Y_AXES = ['down', 'up'] as const;
export type YAxis = (typeof Y_AXES)[number];

/** `world = origin + rotate(yaw) · (cell + 0.5) · cellSize`. `yAxis` only says which way up the picture was. */
export interface Frame {
  readonly cellSize: number;
  readonly origin: Point;
  readonly yaw: number;
  readonly yAxis: YAxis;
}

export const PLAIN_FRAME: Frame = { cellSize: 1, origin: { x: 0, y: 0 }, yaw: 0, yAxis: 'down' };

/** World points are rounded this many digits below the cell size, so that 0.15 is not sent as 0.15000000000000002. */
const WORLD_DIGITS = 10;

/** A point that rounding alone keeps off a multiple of this part of a cell is put back on it. */
const PARTS_OF_A_CELL = 10_000;

/** Converts between a caller's units, the plane and cells. */
export class Ruler {
  /** The length of one cell in the caller's units. */
  readonly scale: number;
  /** What converting a point takes, in a meter's units, where that is worth counting. */
  readonly effort: number = 0;
  private readonly cos: number;
  private readonly sin: number;
  private readonly precision: number;
  /** For coordinates that are too large to hold all of those digits. */
  private readonly coarsePrecision: number;
  private readonly remoteness: number;

  constructor(
    readonly lattice: Lattice,
    private readonly frame: Frame,
    readonly units: Units,
    scale = units === 'cells' ? 1 : frame.cellSize,
  ) {
    const yaw = units === 'world' ? frame.yaw : 0;
    this.scale = scale;
    this.cos = Math.cos(yaw);
    this.sin = Math.sin(yaw);
    this.precision = 10 ** (WORLD_DIGITS - Math.floor(Math.log10(frame.cellSize)));
    this.coarsePrecision = this.precision / 10 ** (WORLD_DIGITS / 2);
    this.remoteness = Math.max(Math.abs(frame.origin.x), Math.abs(frame.origin.y));
  }

  /** Whether a point has a meaning in these units. */
  admits(_point: Point): boolean {
    return true;
  }

  /** The angle from the x axis to the way from one of the caller's points to another. */
  yawBetween(from: Point, to: Point): number {
    return Math.atan2(to.y - from.y, to.x - from.x);
  }

  toPlane(point: Point): Point {
    if (this.units === 'cells') return this.lattice.isHex ? this.hexToPlane(point) : point;
    const { origin } = this.frame;
    const { x, y } = this.vectorToPlane({ x: point.x - origin.x, y: point.y - origin.y });
    // Far from zero, a coordinate's last digit is more than a touch, and would decide which side of a border it is on.
    const noise = (this.noiseAt(point.x) + this.noiseAt(point.y)) / this.scale;
    return {
      x: rounded(x / this.scale - 0.5, PARTS_OF_A_CELL, noise),
      y: rounded(y / this.scale - 0.5, PARTS_OF_A_CELL, noise),
    };
  }

  /** How far, in cells, a point may have moved on its way to the caller and back. */
  get noise(): number {
    return this.units === 'cells' ? 0 : 10 ** -WORLD_DIGITS + (8 * this.noiseAt(0)) / this.scale;
  }

  /** Turns a vector onto the plane's axes, and keeps its length. */
  vectorToPlane({ x, y }: Point): Point {
    return { x: x * this.cos + y * this.sin, y: y * this.cos - x * this.sin };
  }

  /** A point of the plane in the caller's units. In cell units it stays on the plane. */
  fromPlane(point: Point): Point {
    if (this.units === 'cells') return point;
    const { origin } = this.frame;
    const x = (point.x + 0.5) * this.scale;
    const y = (point.y + 0.5) * this.scale;
    return {
      x: this.tidy(origin.x + x * this.cos - y * this.sin),
      y: this.tidy(origin.y + x * this.sin + y * this.cos),
    };
  }

  /** The column and row that hold a point, on the map or off it. */
  locate(point: Point): Point {
    if (this.units !== 'cells') return this.lattice.locate(this.toPlane(point));
    return { x: nearestWhole(point.x), y: nearestWhole(point.y) };
  }

  /** The cell that holds a point, or `NO_CELL` off the map. */
  cellOf(point: Point): number {
    const { x, y } = this.locate(point);
    return this.lattice.contains(x, y) ? this.lattice.cellAt(x, y) : NO_CELL;
  }

  /** A cell's centre in the caller's units. */
  pointOf(cell: number): Point {
    const x = this.lattice.xOf(cell);
    const y = this.lattice.yOf(cell);
    return this.units === 'cells' ? { x, y } : this.fromPlane(this.lattice.centerOf(x, y));
  }

  /** Any point of the plane in the caller's units, the other way from `toPlane`. */
  pointAt(point: Point): Point {
    const { lattice } = this;
    if (this.units !== 'cells' || !lattice.isHex) return this.fromPlane(point);
    const { x, y } = lattice.locate(point);
    const center = lattice.centerOf(x, y);
    const [xPitch, yPitch] = lattice.shiftsColumns ? [HEX_PITCH, 1] : [1, HEX_PITCH];
    return { x: x + (point.x - center.x) / xPitch, y: y + (point.y - center.y) / yPitch };
  }

  /** A fractional column and row is an offset from the centre of the nearest whole one. */
  private hexToPlane(point: Point): Point {
    const { x, y } = this.locate(point);
    const center = this.lattice.centerOf(x, y);
    const [xPitch, yPitch] = this.lattice.shiftsColumns ? [HEX_PITCH, 1] : [1, HEX_PITCH];
    return { x: center.x + (point.x - x) * xPitch, y: center.y + (point.y - y) * yPitch };
  }

  /** How far rounding may have moved a coordinate that was worked out from the origin. */
  private noiseAt(coordinate: number): number {
    return Number.EPSILON * (Math.abs(coordinate) + this.remoteness);
  }

  private tidy(value: number): number {
    return rounded(rounded(value, this.precision, Infinity), this.coarsePrecision, this.noiseAt(value));
  }
}

/** Points are longitudes and latitudes, vectors lead east and north, and lengths are metres. */
class GeoRuler extends Ruler {
  override readonly effort = 30;
  private readonly globe: Globe;

  constructor(lattice: Lattice, frame: Frame, geo: Geo) {
    super(lattice, frame, 'geo', geo.metersPerCell);
    this.globe = new Globe(geo, frame.yAxis);
  }

  override admits(point: Point): boolean {
    return isLonLat(point);
  }

  override yawBetween(from: Point, to: Point): number {
    const { x: east, y: north } = offsetFrom(from, to);
    return distanceBetween(from, to) === 0 ? 0 : Math.atan2(north, east);
  }

  override toPlane(point: Point): Point {
    const { x, y } = this.globe.toPlane(point);
    const noise = GLOBE_NOISE / this.scale;
    return { x: rounded(x, PARTS_OF_A_CELL, noise), y: rounded(y, PARTS_OF_A_CELL, noise) };
  }

  override get noise(): number {
    return (4 * GLOBE_NOISE) / this.scale;
  }

  override vectorToPlane(vector: Point): Point {
    return this.globe.vectorToPlane(vector);
  }

  override fromPlane(point: Point): Point {
    return this.globe.fromPlane(point);
  }
}

/** For the features in `geo` units that a map still has after it has lost its pins: they lie far off it. */
class UnpinnedRuler extends Ruler {
  override toPlane(): Point {
    return { x: -1e100, y: -1e100 };
  }
}

/** The nearest whole number of `parts` of 1, if that is within `noise`. */
function rounded(value: number, parts: number, noise: number): number {
  // Adding zero turns -0 into 0.
  const round = Math.round(value * parts) / parts + 0;
  return Math.abs(round - value) <= noise ? round : value;
}

export type Rulers = Readonly<Record<Units, Ruler>>;

const rulers = new WeakMap<Frame, WeakMap<object, Rulers>>();

interface FramedMap extends GridSize {
  readonly frame: Frame;
  readonly geo?: Geo;
  readonly base: object;
}

/** The same rulers for as long as a map keeps its frame and its base. New pins come with a new frame. */
export function rulersOf(map: FramedMap): Rulers {
  const { frame, base } = map;
  let found = rulers.get(frame)?.get(base);
  if (found === undefined) {
    const lattice = new Lattice(map);
    found = {
      cells: new Ruler(lattice, frame, 'cells'),
      world: new Ruler(lattice, frame, 'world'),
      geo: map.geo ? new GeoRuler(lattice, frame, map.geo) : new UnpinnedRuler(lattice, frame, 'geo'),
    };
    rulers.set(frame, (rulers.get(frame) ?? new WeakMap<object, Rulers>()).set(base, found));
  }
  return found;
}

/** The ruler for the units that a request names. */
export function rulerOf(map: FramedMap, units: Units): Ruler {
  if (units !== 'geo' || map.geo) return rulersOf(map)[units];
  throw invalid(
    '`"units":"geo"` needs a map that is pinned to the globe. Upload it with geo=x,y,lon,lat for two or more points.',
  );
}

export function ensureAdmitted(ruler: Ruler, point: Point, field: string): void {
  if (ruler.admits(point)) return;
  throw invalid(
    `\`${field}\` has the point (${point.x}, ${point.y}), but in geo units x is a longitude, from -180 to 180, and y a latitude, from -90 to 90.`,
  );
}
