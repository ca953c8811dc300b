import { Refusal, unreadable } from '../../base/refusal.js';
import type { Suggestion } from '../../base/suggestion.js';
import type { YAxis } from '../../grid/frame.js';
import { ensureSizeWithin, type Warning } from '../../grid/grid-map.js';
import type { Point } from '../../grid/point.js';
import { FARTHEST_COORDINATE } from '../../grid/shape.js';
import { Box } from '../box.js';
import { tidy, withPreset } from '../layout.js';
import type { Landmark, Reading, Symptom, Upload } from '../reader.js';
import { suggest } from '../suggestions.js';

/** In cells: what rounding may have moved a point by. */
export const SLACK = 1e-6;

const CELLS_A_SIDE = 2000;
const ROUND_NUMBERS = [1, 2, 2.5, 5, 10];

/** What a drawing says of its own coordinates. */
export interface Extent {
  /** Round all that is drawn, in the file's units. */
  readonly box: Box;
  /** The box is a page, whose corner is the grid's. Otherwise cells lie on multiples of their size. */
  readonly isPage?: boolean;
  readonly yAxis: YAxis;
  readonly metersPerUnit?: number;
  /** Why those units may be wrong. */
  readonly doubt?: Warning;
}

/** The grid that a drawing is laid on. Its "picture" is measured in cells from its top left corner. */
export class Sheet {
  readonly width: number;
  readonly height: number;
  readonly cellSize: number;
  /** The side of a cell in the file's units. */
  readonly pitch: number;
  readonly warnings: readonly Warning[];
  private readonly origin: Point;
  private readonly unit: number;
  private readonly yAxis: YAxis;
  private readonly crop?: Box;
  /** For a `cellSize` that gives far too many cells, or too few. */
  private readonly rescalings: readonly Suggestion[];

  constructor(extent: Extent, { options, limits }: Upload) {
    this.unit = options.metersPerUnit ?? extent.metersPerUnit ?? 1;
    this.yAxis = extent.yAxis;
    this.crop = options.crop && Box.round(options.crop);
    const box = this.crop ?? Box.round(extent.box.corners.map((corner) => this.toWorld(corner)));
    if (!box.corners.every(({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) <= FARTHEST_COORDINATE)) {
      throw unreadable(`The drawing reaches farther than ${FARTHEST_COORDINATE} from its origin. Move or scale it.`);
    }
    const fitting = roundNumberNear(Math.max(box.width, box.height) / CELLS_A_SIDE);
    const cellSize = withPreset(options).cellSize ?? fitting;
    const corner = (least: number): number =>
      tidy(extent.isPage || this.crop ? least : Math.floor(least / cellSize + SLACK) * cellSize);
    const cellsTo = (axis: keyof Point): number =>
      Math.max(Math.ceil((box.most[axis] - this.origin[axis]) / cellSize - SLACK), 1);
    this.cellSize = cellSize;
    this.pitch = cellSize / this.unit;
    this.origin = { x: corner(box.least.x), y: corner(box.least.y) };
    this.width = cellsTo('x');
    this.height = cellsTo('y');
    this.warnings = extent.doubt && options.metersPerUnit === undefined ? [extent.doubt] : [];
    this.rescalings = [
      ...this.warnings.flatMap(({ suggestions = [] }) => suggestions.slice(0, 3)),
      suggest(`Cells are ${fitting} wide`, { cellSize: fitting }),
    ].filter(() => cellSize !== fitting);
    try {
      ensureSizeWithin(limits, this.width, this.height);
    } catch (error) {
      throw error instanceof Refusal ? error.suggesting(...this.rescalings) : error;
    }
  }

  /** All of a reading that follows from where its cells lie. */
  get frame(): Pick<Reading, 'width' | 'height' | 'kind' | 'defaults'> {
    const { width, height, cellSize, origin, yAxis } = this;
    return { width, height, kind: 'square', defaults: { cellSize, origin, yAxis } };
  }

  toPicture(point: Point): Point {
    const { origin, cellSize, unit } = this;
    const y = (point.y * unit - origin.y) / cellSize;
    return { x: (point.x * unit - origin.x) / cellSize, y: this.yAxis === 'up' ? this.height - y : y };
  }

  toPlane(point: Point): Point {
    const { x, y } = this.toPicture(point);
    return { x: x - 0.5, y: y - 0.5 };
  }

  /** Takes landmarks from the file's units to the plane. Those that were cropped off are left out. */
  *place(landmarks: Iterable<Landmark>): Generator<Landmark> {
    for (const { at, outline, ...rest } of landmarks) {
      if (this.crop?.holds(this.toWorld(at ?? Box.round(outline ?? []).middle)) === false) continue;
      yield { ...rest, at: at && this.toPlane(at), outline: outline?.map((point) => this.toPlane(point)) };
    }
  }

  suggestFor(symptom: Symptom): readonly Suggestion[] {
    const isCoarse = Math.max(this.width, this.height) < CELLS_A_SIDE / 10;
    return isCoarse && (symptom === 'NO_WALKABLE_CELLS' || symptom === 'FRAGMENTED') ? this.rescalings : [];
  }

  private toWorld({ x, y }: Point): Point {
    return { x: x * this.unit, y: y * this.unit };
  }
}

function roundNumberNear(size: number): number {
  if (!(size >= 1 / FARTHEST_COORDINATE)) return 1;
  const power = 10 ** Math.floor(Math.log10(size));
  const error = (factor: number): number => Math.abs(Math.log((factor * power) / size));
  return tidy(power * ROUND_NUMBERS.reduce((best, factor) => (error(factor) < error(best) ? factor : best)));
}
