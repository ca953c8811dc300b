import type { ImageRequest } from '../contract/image-view.js';
import { NO_CELL } from '../grid/lattice.js';
import type { LiveMap } from '../grid/live-map.js';
import type { Point } from '../grid/point.js';
import type { Sketch } from '../render/sketch.js';
import { trimScratch } from '../search/search.js';
import { planJourney } from './journey.js';
import { LineRouter } from './line-router.js';
import { onPlane, type Position, positionOf } from './position.js';
import { presentRoute } from './present-route.js';
import { routeRules } from './route-rules.js';
import { Router } from './router.js';
import { type AskContext, Traveller } from './traveller.js';

/** What a picture of the map shows of a traveller and a route. */
export function sketch(map: LiveMap, request: ImageRequest, given: AskContext): Sketch {
  const { pathStyle, spacing, view, explored } = request;
  // Points are drawn and not listed, so only the map bounds them, unless `spacing` makes more.
  const listedCells = spacing === undefined ? Infinity : given.limits.listedCells;
  const traveller = new Traveller(map, request, { ...given, limits: { ...given.limits, listedCells } });
  const { ground, ruler, isAnyAngle } = traveller;
  if (request.from === undefined || request.to === undefined) return { ground, view };

  const from = positionOf(traveller, request.from, 'from');
  const to = positionOf(traveller, request.to, 'to');
  const rules = routeRules(traveller, {
    pathStyle: pathStyle === 'none' ? undefined : pathStyle,
    spacing,
    trace: explored,
  });
  const markOf = ({ cell, point }: Position): Point | undefined =>
    cell === NO_CELL
      ? undefined
      : isAnyAngle || ruler.units !== 'cells'
        ? onPlane(ruler, point)
        : ruler.lattice.centerOfCell(cell);
  try {
    const router = isAnyAngle ? new LineRouter(traveller, rules) : new Router(traveller, rules);
    const { path, linksUsed = [] } =
      router instanceof Router
        ? presentRoute(router, planJourney(router, from, to), from, to)
        : router.present(router.plan(from, to), from, to);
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
