import type { ImageRequest } from '../contract/image-view.js';
import { NO_CELL } from '../grid/lattice.js';
import type { LiveMap } from '../grid/live-map.js';
import type { Point } from '../grid/point.js';
import type { Sketch } from '../render/sketch.js';
import { trimScratch } from '../search/search.js';
import { onPlane, type Position, positionOf } from './position.js';
import { planJourney } from './routes/journey.js';
import { presentRoute } from './routes/present-route.js';
import { routeRules } from './routes/route-rules.js';
import { routerFor } from './routes/router.js';
import { type AskContext, Traveller } from './traveller.js';

/** What a picture of the map shows of a traveller and a route. */
export function sketch(map: LiveMap, request: ImageRequest, given: AskContext): Sketch {
  const { pathStyle, spacing, view, explored, within, inSight, partial } = request;
  // Points are drawn and not listed, so only the map bounds them, unless `spacing` makes more.
  const listedCells = spacing === undefined ? Infinity : given.limits.listedCells;
  const traveller = new Traveller(map, request, { ...given, limits: { ...given.limits, listedCells } });
  const { ruler } = traveller;
  // A line keeps its own radius, and its ground knows of none. The cells that a disc fits show the doors that stop it.
  const isHidingRadius = view === 'regions' && traveller.ground.rules.lines?.radius;
  const { ground } = isHidingRadius ? new Traveller(map, { ...request, moves: 8 }, given) : traveller;
  if (request.from === undefined || request.to === undefined) return { ground, view };

  const from = positionOf(traveller, request.from, 'from');
  const to = positionOf(traveller, request.to, 'to');
  const rules = routeRules(traveller, {
    pathStyle: pathStyle === 'none' ? undefined : pathStyle,
    spacing,
    trace: explored,
    within,
    inSight,
    partial,
  });
  const markOf = ({ cell, point }: Position): Point | undefined =>
    cell === NO_CELL ? undefined : onPlane(ruler, point);
  try {
    const router = routerFor(traveller, rules);
    const { path, linksUsed = [] } = presentRoute(router, planJourney(router, from, to), from, to);
    const route = {
      points: path.map((point) => ruler.toPlane(point)),
      hopEntries: new Set(linksUsed.map(({ pathIndex }) => pathIndex)),
      marksPoints: spacing !== undefined,
    };
    return {
      ground,
      view,
      route: path.length > 0 ? route : undefined,
      start: markOf(from),
      goal: markOf(to),
      explored: router.tally.explored,
    };
  } finally {
    trimScratch();
  }
}
