import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import { named, namesOf } from '../grid/features.js';
import { Footprint } from '../grid/footprint.js';
import { rulersOf } from '../grid/frame.js';
import { NO_CELL } from '../grid/lattice.js';
import { codeAt, type LiveMap } from '../grid/live-map.js';
import { type Spans, valueAt } from '../grid/spans.js';
import { findRegions, type Regions, regionOf } from '../movement/regions.js';
import { clearanceAt } from '../search/clearance.js';
import { featuresNear } from './feature-index.js';
import { snappedAmong } from './point-reports.js';
import { bounded, positionsOf } from './position.js';
import { type AskContext, Traveller } from './traveller.js';

export function locate(
  map: LiveMap,
  request: QuestionRequests['locate'],
  context: AskContext,
): QuestionAnswers['locate'] {
  const traveller = new Traveller(map, request, context);
  traveller.list(request.points.length);
  const { ruler, meter } = traveller;
  const positions = positionsOf(traveller, request.points, 'points');
  if (map.geo) meter.spend(positions.length * rulersOf(map).geo.effort);
  const regions = exactRegions(traveller);
  const walls = traveller.walls();
  const points = positions.map(({ point, cell, fault }) => {
    const inside = cell !== NO_CELL;
    const { x, y } = inside ? rulersOf(map).cells.pointOf(cell) : ruler.locate(bounded(point));
    return {
      cell: { x, y },
      world: rulersOf(map).world.fromPlane(ruler.lattice.centerOf(x, y)),
      ...(map.geo && inside && { geo: rulersOf(map).geo.pointOf(cell) }),
      inside,
      usable: fault === undefined,
      terrain: inside ? map.terrains[codeAt(map, cell) - 1].name : null,
      region: fault === undefined ? regionOf(regions, cell) : null,
      clearance: inside ? clearanceAt(walls, cell, meter) * ruler.scale : 0,
      ...(inside ? namesOver(traveller, cell) : { places: [], zones: [] }),
    };
  });
  return { points, ...snappedAmong({ points: positions }), units: traveller.units, revision: map.revision };
}

/** Of the places, and of the traveller's active zones, whose shapes cover a cell. */
function namesOver(traveller: Traveller, cell: number): { places: string[]; zones: string[] } {
  const { map, ground, ruler, meter } = traveller;
  const center = ruler.lattice.centerOfCell(cell);
  const holds = (cells: Spans): boolean => valueAt(cells, cell) !== undefined;
  const places = featuresNear(traveller, 'places', center).filter(
    ({ shape, units }) => shape && holds(Footprint.of(shape, rulersOf(map)[units]).cells(meter)),
  );
  const zones = featuresNear(traveller, 'zones', center).filter(
    (zone) => named(ground.rules.zones, zone.name) && holds(ground.cellsOf(zone, meter)),
  );
  traveller.list(places.length + zones.length);
  return { places: namesOf(places), zones: namesOf(zones) };
}

/** Closed doors and `avoid` divide these, unlike the regions that routes consult. */
function exactRegions({ ground, surface, meter }: Traveller): Regions {
  return surface === ground.surface ? ground.regions(meter) : findRegions(surface, meter);
}
