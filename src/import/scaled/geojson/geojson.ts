import { unreadable } from '../../../base/refusal.js';
import { decimal } from '../../../contract/decimal.js';
import type { Point } from '../../../grid/point.js';
import { BASIC_TERRAINS, OPEN, WALL } from '../../../grid/terrain.js';
import { Box } from '../../box.js';
import type { Landmark, Reader } from '../../reader.js';
import { type Area, Raster, signedArea, stripAlong } from '../raster.js';
import { Sheet } from '../sheet.js';
import { cornersOf, type Feature, fieldsOf, openFeatures, projected } from './features.js';
import { Levels } from './levels.js';
import { projectionOf } from './projection.js';
import { doubtOfRoles, markedBy } from './roles.js';

/** In metres. Degrees are mostly saved to seven places, which parts neighbouring rooms by up to twice this. */
const SEAM = 0.01;
/** In metres: a door that has no `width`, and the widest that is believed. */
const [USUAL_DOOR, WIDEST_DOOR] = [0.9, 10];
const SIDES_OF_A_DOORWAY = 12;

export const reader: Reader = {
  subject: 'GeoJSON',
  options: ['level', 'property', 'rooms', 'doors', 'metersPerUnit'],
  read(upload) {
    const { options, limits } = upload;
    const { features: all, crs } = openFeatures(upload);
    if (cornersOf(all).next().done)
      throw unreadable('The GeoJSON has no line or polygon. Send the walls or the floor.');
    const [blocks, rooms, doors] = (['property', 'rooms', 'doors'] as const).map((role) =>
      markedBy(role, options, all),
    );
    const levels = new Levels(all);
    const kept = levels.featuresOn(options.level);
    const { project, anchor, doubt } = projectionOf(all, crs, options);
    const features = kept.map((feature) => projected(feature, project));
    const where = (is: (feature: Feature) => boolean): Feature[] => features.filter((_, index) => is(kept[index]));
    const sheet = new Sheet({ box: Box.round(cornersOf(features)), yAxis: 'up', doubt }, upload);

    const raster = new Raster(sheet, limits);
    const floors = where((feature) => !blocks.has(feature) && !doors.has(feature)).flatMap(({ areas }) => areas);
    if (floors.length > 0) raster.closeAllBut(floors, anchor ? SEAM : 0);
    raster.cover(
      where((feature) => blocks.has(feature)).flatMap(({ areas }) => areas),
      WALL,
    );
    for (const { lines } of where((feature) => !doors.has(feature))) for (const line of lines) raster.wall(line);
    for (const { areas } of where((feature) => rooms.has(feature))) {
      for (const ring of areas.flat()) raster.wall([...ring, ...ring.slice(0, 1)]);
    }
    const meter = 1 / (options.metersPerUnit ?? 1);
    raster.cover(
      where((feature) => doors.has(feature)).flatMap((door) => doorwaysOf(door, meter)),
      OPEN,
    );

    const ofRoles = doubtOfRoles(kept, options);
    const ofLevels = options.level === undefined ? levels.doubt(ofRoles?.suggestions?.[0]) : undefined;
    const geo = anchor && { anchor, at: sheet.toPlane({ x: 0, y: 0 }), metersPerCell: sheet.cellSize, turn: 0 };
    return {
      ...sheet.frame,
      defaults: { ...sheet.frame.defaults, geo },
      rows: raster.rows,
      terrains: BASIC_TERRAINS,
      source: { format: 'geojson', rule: floors.length > 0 ? 'polygons' : 'walls' },
      // Until a level is picked, the other cure would be no cure.
      warnings: [ofLevels ?? ofRoles ?? [], sheet.warnings].flat(),
      landmarks: sheet.place(landmarksOf(features)),
      suggestFor: (symptom) => [...((ofLevels ?? ofRoles)?.suggestions ?? []), ...sheet.suggestFor(symptom)],
      describeContent: () =>
        `No whole cell of ${sheet.cellSize} lies on floor. Give a smaller cellSize, or another property.`,
    };
  },
};

/** What a door opens: its own area, a disc round its point, or a strip along its line. */
function doorwaysOf({ points, lines, areas, tags }: Feature, meter: number): Area[] {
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

/** A feature in several parts is its largest. Rooms in OpenStreetMap often have only a number, their `ref`. */
function* landmarksOf(features: readonly Feature[]): Generator<Landmark> {
  for (const { points, lines, areas, tags, properties } of features) {
    // IMDF has a name for each language.
    const names = [tags.get('name'), ...Object.values(fieldsOf(properties.name)), tags.get('ref')];
    const name = names.find((one): one is string => typeof one === 'string' && one.trim() !== '');
    if (name === undefined || points.length + lines.length + areas.length === 0) continue;
    const size = ([outer]: Area): number => Math.abs(signedArea(outer));
    const largest = areas.map((area) => ({ area, size: size(area) })).sort((one, other) => other.size - one.size)[0];
    const spot = largest ? { outline: withHoles(largest.area) } : { at: points[0] ?? middleOf(lines[0]) };
    yield { name, className: tags.get('class'), ...spot, properties: [properties] };
  }
}

/** One ring that goes round each hole and comes back the same way, so that the holes are outside it. */
function withHoles([outer, ...holes]: Area): Point[] {
  const [first, last] = [outer[0], outer.at(-1)];
  const ring = holes.length === 0 && first?.x === last?.x && first?.y === last?.y ? outer.slice(0, -1) : outer;
  const detours = holes.flatMap((hole) => [...outer.slice(0, 1), ...hole, ...hole.slice(0, 1)]);
  return holes.length > 0 ? [...ring, ...detours] : [...ring];
}

function middleOf(line: readonly Point[]): Point {
  return Box.round([line[Math.floor((line.length - 1) / 2)], line[Math.floor(line.length / 2)]]).middle;
}
