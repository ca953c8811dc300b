import type { QuestionAnswers, QuestionRequests } from '../contract/questions.js';
import { rulersOf } from '../grid/frame.js';
import { codeAt, type LiveMap } from '../grid/live-map.js';
import { findRegions, type Regions, regionOf } from '../movement/regions.js';
import { clearanceAt } from '../search/clearance.js';
import { bounded, positionsOf, snappedAmong } from './position.js';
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
  const regions = exactRegions(traveller);
  const walls = traveller.walls();
  const points = positions.map(({ point, cell, fault }) => {
    const inside = fault !== 'outside';
    const { x, y } = inside ? rulersOf(map).cells.pointOf(cell) : ruler.locate(bounded(point));
    return {
      cell: { x, y },
      world: rulersOf(map).world.fromPlane(ruler.lattice.centerOf(x, y)),
      inside,
      usable: fault === undefined,
      terrain: inside ? map.terrains[codeAt(map, cell) - 1].name : null,
      region: fault === undefined ? regionOf(regions, cell) : null,
      clearance: inside ? clearanceAt(walls, cell, meter) * ruler.scale : 0,
    };
  });
  return { points, ...snappedAmong({ points: positions }), units: traveller.units, revision: map.revision };
}

/** Closed doors and `avoid` divide these, unlike the regions that routes consult. */
function exactRegions({ ground, surface, meter }: Traveller): Regions {
  return surface === ground.surface ? ground.regions(meter) : findRegions(surface, meter);
}
