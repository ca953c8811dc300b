// Cells as polygons, measured slowly and plainly. Like the rest of the oracle, it shares no code with the engine.

const EPSILON = 1e-7;

export const minus = (a, b) => ({ x: a.x - b.x, y: a.y - b.y });
export const dot = (a, b) => a.x * b.x + a.y * b.y;
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const cross = (a, b) => a.x * b.y - a.y * b.x;
const between = (a, b, share) => ({ x: a.x + share * (b.x - a.x), y: a.y + share * (b.y - a.y) });
const edgesOf = (polygon) => polygon.map((corner, i) => [corner, polygon[(i + 1) % polygon.length]]);

export function rotate({ x, y }, angle) {
  return { x: x * Math.cos(angle) - y * Math.sin(angle), y: x * Math.sin(angle) + y * Math.cos(angle) };
}

/** Where a cell's centre lies when neighbouring centres are 1 apart. */
export function centerOf(kind, x, y) {
  if (kind === 'square') return { x, y };
  const shift = kind.includes('odd') ? 0.5 : -0.5;
  const pitch = Math.sin(Math.PI / 3);
  return kind.endsWith('r')
    ? { x: x + Math.abs(y % 2) * shift, y: y * pitch }
    : { x: x * pitch, y: y + Math.abs(x % 2) * shift };
}

/** Counterclockwise. */
export function cornersOf(kind, center) {
  const sides = kind === 'square' ? 4 : 6;
  const first = kind.endsWith('q') ? 0 : Math.PI / sides;
  return Array.from({ length: sides }, (_, i) => {
    const { x, y } = rotate({ x: 0.5 / Math.cos(Math.PI / sides), y: 0 }, first + (2 * Math.PI * i) / sides);
    return { x: center.x + x, y: center.y + y };
  });
}

export function signedArea(polygon) {
  return edgesOf(polygon).reduce((sum, [a, b]) => sum + cross(minus(a, polygon[0]), minus(b, polygon[0])), 0) / 2;
}

export function encloses(polygon, { x, y }) {
  const crossings = edgesOf(polygon).filter(
    ([a, b]) => a.y > y !== b.y > y && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y),
  );
  return crossings.length % 2 === 1;
}

export function distanceToSegment(point, a, b) {
  const run = minus(b, a);
  const share = Math.min(Math.max(dot(minus(point, a), run) / dot(run, run) || 0, 0), 1);
  return distance(point, between(a, b, share));
}

export function distanceToPolygon(point, polygon) {
  return encloses(polygon, point) ? 0 : Math.min(...edgesOf(polygon).map(([a, b]) => distanceToSegment(point, a, b)));
}

/** Of a segment that stays outside the polygon. */
export function gapToPolygon(a, b, polygon) {
  const fromCorners = polygon.map((corner) => distanceToSegment(corner, a, b));
  return Math.min(distanceToPolygon(a, polygon), distanceToPolygon(b, polygon), ...fromCorners);
}

/** The share of a segment inside a convex polygon whose sides are moved in by `inset`. */
export function shareInside(a, b, convex, inset) {
  let [enter, leave] = [0, 1];
  for (const [p, q] of edgesOf(convex)) {
    const [start, end] = [a, b].map((point) => cross(minus(q, p), minus(point, p)) / distance(p, q) - inset);
    if (start < 0 && end < 0) return 0;
    if (start < 0) enter = Math.max(enter, start / (start - end));
    if (end < 0) leave = Math.min(leave, start / (start - end));
  }
  return Math.max(leave - enter, 0);
}

export const entersPolygon = (a, b, convex) => shareInside(a, b, convex, EPSILON) > 0;

/** By more than a touch: one's outline enters the other, or the cell lies wholly inside. */
export function polygonOverlaps(polygon, { center, corners }) {
  return encloses(polygon, center) || edgesOf(polygon).some(([a, b]) => entersPolygon(a, b, corners));
}
