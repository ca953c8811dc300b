import { unreadable } from '../../../base/refusal.js';
import { BASIC_TERRAINS, OPEN, WALL } from '../../../grid/terrain.js';
import { Box } from '../../box.js';
import { closed } from '../../polygons.js';
import type { Reader } from '../../reader.js';
import { Raster } from '../raster.js';
import { Sheet } from '../sheet.js';
import { doorwaysOf } from './doorways.js';
import { cornersOf, type Feature, openFeatures, projected } from './features.js';
import { landmarksOf } from './landmarks.js';
import { Levels } from './levels.js';
import { projectionOf } from './projection.js';
import { doubtOfRoles, markedBy } from './roles.js';

/** In metres. Degrees are mostly saved to seven places, which parts neighbouring rooms by up to twice this. */
const SEAM = 0.01;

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
    const floors = where((feature) => !blocks.has(feature) && !doors.has(feature)).flatMap(({ areas }) => areas);
    const box = Box.round(cornersOf(features));
    // With no floor to say where the map ends, it has room for every point.
    if (floors.length === 0) for (const { points } of features) for (const point of points) box.add(point);
    const sheet = new Sheet({ box, yAxis: 'up', doubt }, upload);

    const raster = new Raster(sheet, limits);
    if (floors.length > 0) raster.closeAllBut(floors, anchor ? SEAM : 0);
    raster.cover(
      where((feature) => blocks.has(feature)).flatMap(({ areas }) => areas),
      WALL,
    );
    for (const { lines } of where((feature) => !doors.has(feature))) for (const line of lines) raster.wall(line);
    for (const { areas } of where((feature) => rooms.has(feature))) {
      for (const ring of areas.flat()) raster.wall(closed(ring));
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
