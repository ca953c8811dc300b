import type { Meter } from '../base/meter.js';
import { cellsOf } from '../grid/cover.js';
import type { Feature } from '../grid/features.js';
import { type Box, Footprint } from '../grid/footprint.js';
import type { Ruler, Rulers } from '../grid/frame.js';
import type { Lattice } from '../grid/lattice.js';
import { type Point, TOUCH } from '../grid/point.js';
import type { Shape } from '../grid/shape.js';
import { forEachSpan, type Spans } from '../grid/spans.js';

/** Where a map has changed: within a rectangle of cells, nowhere, or in a way that no rectangle tells. */
export type Bounds = { readonly from: Point; readonly to: Point } | 'nowhere' | null;

/** A polygon with more points than this is taken for the box round it, since filling it could take seconds. */
const MOST_POINTS_FILLED = 16;
/** So is a shape of more rows than these: thousands may expire at once. */
const MOST_ROWS_FILLED = 64;

export function joinBounds(one: Bounds, other: Bounds): Bounds {
  if (one === null || other === null) return null;
  if (one === 'nowhere' || other === 'nowhere') return one === 'nowhere' ? other : one;
  return {
    from: { x: Math.min(one.from.x, other.from.x), y: Math.min(one.from.y, other.from.y) },
    to: { x: Math.max(one.to.x, other.to.x), y: Math.max(one.to.y, other.to.y) },
  };
}

export function boundsOfCells(cells: Spans, lattice: Lattice): Bounds {
  if (cells.length === 0) return 'nowhere';
  let [left, right] = [Infinity, 0];
  forEachSpan(cells, (first, end) => {
    left = Math.min(left, lattice.xOf(first));
    right = Math.max(right, lattice.xOf(end - 1));
  });
  return { from: { x: left, y: lattice.yOf(cells[0]) }, to: { x: right, y: lattice.yOf(cells[cells.length - 2] - 1) } };
}

export function boundsOfFeature(feature: Feature, rulers: Rulers, meter: Meter): Bounds {
  const shapes = shapesOf(feature);
  if (shapes.length === 0) return null;
  return shapes.map((shape) => boundsOfShape(shape, rulers[feature.units], meter)).reduce(joinBounds);
}

/** All that a feature touches. A profile has none. */
function shapesOf(feature: Feature): Shape[] {
  if ('from' in feature) return [{ type: 'cells', points: [feature.from, feature.to] }];
  return [
    ...('shape' in feature && feature.shape ? [feature.shape] : []),
    ...('at' in feature && feature.at ? [{ type: 'cells', points: [feature.at] } as const] : []),
  ];
}

function boundsOfShape(shape: Shape, ruler: Ruler, meter: Meter): Bounds {
  const box = shape.type === 'cells' ? 'nowhere' : cellsRound(Footprint.of(shape, ruler).box(meter), ruler.lattice);
  const isTall = box !== 'nowhere' && box.to.y - box.from.y >= MOST_ROWS_FILLED;
  if (isTall || (shape.type === 'polygon' && shape.points.length > MOST_POINTS_FILLED)) return box;
  return boundsOfCells(cellsOf([shape], ruler, meter), ruler.lattice);
}

function cellsRound([left, top, right, bottom]: Box, lattice: Lattice): NonNullable<Bounds> {
  // Rows of hexes interlock, so a corner's cell need not be in the outermost row or column.
  const margin = Number(lattice.isHex);
  const [first, last] = [
    lattice.locate({ x: left, y: top }),
    lattice.locate({ x: right - 2 * TOUCH, y: bottom - 2 * TOUCH }),
  ];
  const from = { x: Math.max(first.x - margin, 0), y: Math.max(first.y - margin, 0) };
  const to = { x: Math.min(last.x + margin, lattice.width - 1), y: Math.min(last.y + margin, lattice.height - 1) };
  return from.x <= to.x && from.y <= to.y ? { from, to } : 'nowhere';
}
