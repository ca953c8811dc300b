import { centerOf, distanceToSegment, rotate } from './oracle-geometry.js';

const DEGREE = Math.PI / 180;

/**
 * One corridor through solid wall, as rows, with the cells at its two ends. It sets off at `heading` and has `legs`, each
 * `[length, turn]`: in degrees, and clockwise on a picture whose y runs down.
 */
export function corridor({ width, heading, legs, kind = 'square' }) {
  const middle = [{ x: 0, y: 0 }];
  for (const [length, turn] of legs) {
    const [{ x, y }, run] = [middle.at(-1), rotate({ x: length, y: 0 }, heading * DEGREE)];
    middle.push({ x: x + run.x, y: y + run.y });
    heading += turn;
  }
  const [left, top] = ['x', 'y'].map((axis) => Math.min(...middle.map((point) => point[axis])) - width);
  const line = middle.map(({ x, y }) => ({ x: Math.round(x - left), y: Math.round(y - top) }));
  const pitch = centerOf(kind, 2, 2);
  const [columns, rows] = ['x', 'y'].map((axis) =>
    Math.ceil((2 * (Math.max(...line.map((point) => point[axis])) + width)) / pitch[axis]),
  );
  const isOpen = (point) => line.some((to, at) => at > 0 && distanceToSegment(point, line[at - 1], to) <= width / 2);
  const symbolAt = (x, y) => (isOpen(centerOf(kind, x, y)) ? '.' : '#');
  const cellAt = ({ x, y }) => ({ x: Math.round((2 * x) / pitch.x), y: Math.round((2 * y) / pitch.y) });
  return {
    rows: Array.from({ length: rows }, (_, y) => Array.from({ length: columns }, (_, x) => symbolAt(x, y)).join('')),
    from: cellAt(line[0]),
    to: cellAt(line.at(-1)),
  };
}
