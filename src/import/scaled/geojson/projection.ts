import { isLonLat, offsetFrom } from '../../../grid/globe.js';
import type { Warning } from '../../../grid/grid-map.js';
import type { Point } from '../../../grid/point.js';
import { Box } from '../../box.js';
import type { UploadOptions } from '../../options.js';
import { suggest } from '../../suggestions.js';
import { cornersOf, type Feature } from './features.js';

const WEB_MERCATOR = /\b(3857|900913|102100)$/;
const MERCATOR_RADIUS = 6_378_137;
/** Other systems are planes, but for some whose longitudes and latitudes are within metres of these. */
const GEOGRAPHIC = /^$|CRS:?84|\b(4326|4979|4258|4269|4283|4490|4674|6668|7844)$/i;

/** In degrees of latitude: about 110 km. */
const TALLEST_LIKELY = 1;

export interface Projection {
  /** To metres east and north of the anchor, or to the same point in a file that is on a plane already. */
  project(point: Point): Point;
  /** The longitude and latitude of the world's 0,0. */
  readonly anchor?: Point;
  readonly doubt?: Warning;
}

/** The anchor is the south-west corner of the whole file, so that all its levels share one world. */
export function projectionOf(features: readonly Feature[], crs: string, options: UploadOptions): Projection {
  const { least, most } = Box.round(cornersOf(features));
  const toLonLat = WEB_MERCATOR.test(crs) ? fromMercator : GEOGRAPHIC.test(crs) ? (point: Point) => point : undefined;
  const [anchor, opposite] = [least, most].map((corner) => toLonLat?.(corner));
  if (options.metersPerUnit !== undefined || !toLonLat || !isOnGlobe(anchor) || !isOnGlobe(opposite)) {
    const message =
      "The GeoJSON is not in longitude and latitude, so its own coordinates are the map's world, with y up. " +
      'Set metersPerUnit if they are not metres, and pin it to the globe with geo.';
    return { project: (point) => point, doubt: options.geo ? undefined : { code: 'DOUBTFUL_UNITS', message } };
  }
  const doubt = {
    code: 'DOUBTFUL_UNITS',
    message: `The GeoJSON was read as longitude and latitude, and spans over ${TALLEST_LIKELY}° from south to north.`,
    suggestions: [suggest('The coordinates are metres on a plane', { metersPerUnit: 1 })],
  };
  return {
    project: (point) => offsetFrom(anchor, toLonLat(point)),
    anchor,
    ...(opposite.y - anchor.y > TALLEST_LIKELY && { doubt }),
  };
}

function isOnGlobe(point: Point | undefined): point is Point {
  return point !== undefined && isLonLat(point);
}

function fromMercator({ x, y }: Point): Point {
  const degrees = 180 / Math.PI;
  return { x: (x / MERCATOR_RADIUS) * degrees, y: Math.atan(Math.sinh(y / MERCATOR_RADIUS)) * degrees };
}
