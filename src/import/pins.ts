import { invalid } from '../base/refusal.js';
import type { Ruler, YAxis } from '../grid/frame.js';
import { fitPins, type Geo } from '../grid/globe.js';
import type { Warning } from '../grid/grid-map.js';
import type { PointPair } from './options.js';
import { suggest } from './suggestions.js';

/** Of the map's width. */
const MOST_MISS = 0.01;
/** The pins may make a world unit this many times longer or shorter than a metre without a warning. */
const MOST_RESCALING = 2;

/** Fits a map to the pins of option `geo`, whose points are in the units of the ruler. */
export function pinned(pairs: readonly PointPair[], ruler: Ruler, yAxis: YAxis): { geo: Geo; misfits: Warning[] } {
  const fitOf = (some: readonly PointPair[]) =>
    fitPins(
      some.map(([point, lonLat]) => ({ at: ruler.toPlane(point), lonLat })),
      yAxis,
    );
  const fit = fitOf(pairs);
  if (fit === undefined) {
    throw invalid('Option geo must be given two or more times, for different points of the map and of the globe.');
  }
  const { geo, misses } = fit;
  const tolerance = MOST_MISS * ruler.lattice.width;
  const worst = misses.reduce((most, miss, index) => (miss > misses[most] ? index : most), 0);
  if (misses[worst] <= tolerance) return { geo, misfits: doubtsOfScale(geo, ruler) };

  const swapped = pairs.map(([point, { x, y }]): PointPair => [point, { x: y, y: x }]);
  const others = pairs.filter((_, index) => index !== worst);
  const cures = [
    ['The pins had the latitude first', swapped],
    [`Pin ${spell(pairs[worst])} is left out`, others],
  ] as const;
  // Any two pins fit, and so prove nothing.
  const fits = (some: readonly PointPair[]): boolean =>
    some.length > 2 && fitOf(some)?.misses.every((miss) => miss <= tolerance) === true;
  const message =
    `Pin ${spell(pairs[worst])} is ${(misses[worst] * geo.metersPerCell).toPrecision(3)} m from where the best fit puts it. ` +
    `Check that each pin is x,y,lon,lat, in ${ruler.units === 'cells' ? 'cells' : 'world units'}, with y counted ${yAxis}wards.`;
  const suggestions = cures
    .filter(([, some]) => fits(some))
    .map(([label, some]) => suggest(label, { geo: some.map(spell) }));
  return { geo, misfits: [{ code: 'POOR_GEO_FIT', message, suggestions }] };
}

/** Any two pins fit, also with a slip in them. What shows it then is a scale that is not the map's own. */
function doubtsOfScale({ metersPerCell }: Geo, { units, scale }: Ruler): Warning[] {
  const meters = metersPerCell / scale;
  if (units === 'cells' || Math.max(meters, 1 / meters) <= MOST_RESCALING) return [];
  const message =
    `By the pins, one world unit is ${Number(meters.toPrecision(3))} m. If the world is meant to be in metres, ` +
    "check that each pin is x,y,lon,lat, with x and y in world units and not in cells or the file's own units.";
  return [{ code: 'DOUBTFUL_UNITS', message }];
}

function spell([point, lonLat]: PointPair): string {
  return `${point.x},${point.y},${lonLat.x},${lonLat.y}`;
}
