import type { Point } from '../../../grid/point.js';
import { Box } from '../../box.js';
import { type Area, closed, largestOf } from '../../polygons.js';
import type { Landmark } from '../../reader.js';
import { type Feature, fieldsOf } from './features.js';

/** Some GIS programs export a missing name as a word. */
const NO_NAME = /^(null)?$/i;

/** A feature in several parts is its largest. Rooms in OpenStreetMap often have only a number, their `ref`. */
export function* landmarksOf(features: readonly Feature[]): Generator<Landmark> {
  for (const { points, lines, areas, tags, properties } of features) {
    // IMDF has a name for each language.
    const names = [tags.get('name'), ...Object.values(fieldsOf(properties.name)), tags.get('ref')];
    const name = names.find((one): one is string => typeof one === 'string' && !NO_NAME.test(one.trim()));
    if (name === undefined || points.length + lines.length + areas.length === 0) continue;
    const largest = areas[largestOf(areas.map(([outer]) => outer))];
    const spot = largest ? { outline: withHoles(largest) } : { at: points[0] ?? middleOf(lines[0]) };
    yield { name, className: tags.get('class'), ...spot, properties: [properties] };
  }
}

/** One ring that goes round each hole and comes back the same way, so that the holes are outside it. */
function withHoles([outer, ...holes]: Area): Point[] {
  if (holes.length > 0) return [...outer, ...holes.flatMap((hole) => [...outer.slice(0, 1), ...closed(hole)])];
  const [first, last] = [outer[0], outer.at(-1)];
  return outer.slice(0, first?.x === last?.x && first?.y === last?.y ? -1 : undefined);
}

function middleOf(line: readonly Point[]): Point {
  return Box.round([line[Math.floor((line.length - 1) / 2)], line[Math.floor(line.length / 2)]]).middle;
}
