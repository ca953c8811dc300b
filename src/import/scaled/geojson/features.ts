import { type Refusal, unreadable } from '../../../base/refusal.js';
import { quote } from '../../../contract/quote.js';
import type { Point } from '../../../grid/point.js';
import { FARTHEST_COORDINATE } from '../../../grid/shape.js';
import { ensureFewParts } from '../../footprint.js';
import { parseJson } from '../../json.js';
import { plain } from '../../names.js';
import type { Fields } from '../../part.js';
import type { Area } from '../../polygons.js';
import type { Upload } from '../../reader.js';
import { textOf } from '../../text.js';

const DEEPEST_COLLECTION = 8;
/** What a feature takes in memory, however little its file says of it. */
const PARTS_OF_A_FEATURE = 4;
/** Of a property, only so much is looked at for a mark, a level or a name. */
const LONGEST_TAG = 4096;

export interface Geometry {
  readonly points: Point[];
  readonly lines: (readonly Point[])[];
  readonly areas: Area[];
}

export interface Feature extends Geometry {
  readonly properties: Fields;
  /** Its plain properties as text, by their names in lower case. OpenStreetMap's `tags` and IMDF's type count too. */
  readonly tags: ReadonlyMap<string, string>;
}

/** A file's features, and the name of its coordinate system, which only files from before RFC 7946 have. */
export function openFeatures({ file, limits }: Upload): { features: Feature[]; crs: string } {
  const root = fieldsOf(parseJson(textOf(file.bytes), 'The GeoJSON', limits));
  const listed = Array.isArray(root.features) ? root.features : [root.type === 'Feature' ? root : { geometry: root }];
  ensureFewParts(PARTS_OF_A_FEATURE * listed.length, 'The GeoJSON', limits);
  const { name } = fieldsOf(fieldsOf(root.crs).properties);
  return {
    features: listed.map((feature, index) => featureOf(fieldsOf(feature), index)),
    crs: typeof name === 'string' ? name : '',
  };
}

export function projected(feature: Feature, project: (point: Point) => Point): Feature {
  return {
    ...feature,
    points: feature.points.map(project),
    lines: feature.lines.map((line) => line.map(project)),
    areas: feature.areas.map((rings) => rings.map((ring) => ring.map(project))),
  };
}

/** The corners of lines and areas. Points take no room. */
export function* cornersOf(features: readonly Feature[]): Generator<Point> {
  for (const { lines, areas } of features) for (const line of [...lines, ...areas.flat()]) yield* line;
}

function featureOf(feature: Fields, index: number): Feature {
  const properties = fieldsOf(feature.properties);
  const tags = new Map<string, string>();
  // osmtogeojson used to leave a room's level on the relation that the room is in.
  const relations = Array.isArray(properties.relations) ? properties.relations : [];
  const levels = relations.flatMap((relation) => fieldsOf(fieldsOf(relation).reltags).level ?? []);
  const implied = { feature_type: feature.feature_type, level: levels.length > 0 ? levels : undefined };
  for (const fields of [implied, properties, fieldsOf(properties.tags)]) {
    for (const [name, value] of Object.entries(fields)) {
      const values = Array.isArray(value) ? value : [value];
      const isPlain =
        values.length <= LONGEST_TAG && values.every((one) => one !== undefined && typeof one !== 'object');
      if (isPlain) tags.set(plain(name), values.join(';').slice(0, LONGEST_TAG));
    }
  }
  const fault = (predicate: string): Refusal =>
    unreadable(`Feature ${index + 1} of the GeoJSON ${predicate}. Mend it, or export the file again.`);
  const geometry = { points: [], lines: [], areas: [] };
  gather(feature.geometry, geometry, fault, 0);
  return { ...geometry, properties, tags };
}

function gather(value: unknown, into: Geometry, fault: (predicate: string) => Refusal, depth: number): void {
  if (value == null) return;
  const { type, coordinates, geometries } = fieldsOf(value);
  const list = (items: unknown): unknown[] => {
    if (Array.isArray(items)) return items;
    throw fault(`has ${quote(items)} in its ${quote(type)}, where a list belongs`);
  };
  const pointOf = (position: unknown): Point => {
    const [x, y] = list(position);
    if (isCoordinate(x) && isCoordinate(y)) return { x, y };
    throw fault(`has the position ${quote(x)}, ${quote(y)}, which is not two numbers within ${FARTHEST_COORDINATE}`);
  };
  const lineOf = (line: unknown): Point[] => list(line).map(pointOf);
  const [, isMulti, kind] = /^(multi)?(.*)$/is.exec(typeof type === 'string' ? plain(type) : '') as string[];
  if (kind === 'geometrycollection') {
    if (depth === DEEPEST_COLLECTION) throw fault(`has collections nested more than ${DEEPEST_COLLECTION} deep`);
    for (const member of list(geometries)) gather(member, into, fault, depth + 1);
    return;
  }
  if (!['point', 'linestring', 'polygon'].includes(kind)) throw fault(`has a geometry of type ${quote(type)}`);
  for (const part of isMulti ? list(coordinates) : [coordinates]) {
    if (list(part).length === 0) continue;
    if (kind === 'point') into.points.push(pointOf(part));
    else if (kind === 'linestring') into.lines.push(lineOf(part));
    else into.areas.push(list(part).map(lineOf));
  }
}

function isCoordinate(value: unknown): value is number {
  return typeof value === 'number' && Math.abs(value) <= FARTHEST_COORDINATE;
}

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}
