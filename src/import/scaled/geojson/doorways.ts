import { decimal } from '../../../contract/decimal.js';
import type { Point } from '../../../grid/point.js';
import { type Area, stripAlong } from '../../polygons.js';
import type { Feature } from './features.js';

/** In metres: a door that has no `width`, and the widest that is believed. */
const [USUAL_DOOR, WIDEST_DOOR] = [0.9, 10];
const SIDES_OF_A_DOORWAY = 12;

/** What a door opens: its own area, a disc round its point, or a strip along its line. */
export function doorwaysOf({ points, lines, areas, tags }: Feature, meter: number): Area[] {
  const stated = decimal(tags.get('width') ?? '');
  const width = (stated > 0 && stated <= WIDEST_DOOR ? stated : USUAL_DOOR) * meter;
  const discAt = ({ x, y }: Point): Point[] =>
    Array.from({ length: SIDES_OF_A_DOORWAY }, (_, side) => {
      const angle = (2 * Math.PI * side) / SIDES_OF_A_DOORWAY;
      return { x: x + (width / 2) * Math.cos(angle), y: y + (width / 2) * Math.sin(angle) };
    });
  const strips = lines.flatMap((line) =>
    line.slice(1).map((to, index) => stripAlong(line[index], to, USUAL_DOOR * meter)),
  );
  return [...areas, ...[...points.map(discAt), ...strips].map((ring) => [ring])];
}
