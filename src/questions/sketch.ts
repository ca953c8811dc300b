import type { ImageRequest } from '../contract/image-view.js';
import type { LiveMap } from '../grid/live-map.js';
import type { Sketch } from '../render/sketch.js';
import { trimScratch } from '../search/search.js';
import { planJourney } from './journey.js';
import { restyle } from './line.js';
import { place } from './place.js';
import { routeRules } from './route-rules.js';
import { Router } from './router.js';
import { type AskContext, Traveller } from './traveller.js';

/** What a picture of the map shows of a traveller and a route. */
export function sketch(map: LiveMap, request: ImageRequest, given: AskContext): Sketch {
  const { units, moves, corners, radius, snap, pathStyle, view } = request;
  // Explored cells are drawn and not listed, so only the map bounds them.
  const context = { ...given, limits: { ...given.limits, listedCells: Infinity } };
  const traveller = new Traveller(map, { units, moves, corners, radius, snap }, context);
  const { ground } = traveller;
  if (request.from === undefined || request.to === undefined) return { ground, view };

  const from = place(traveller, request.from, 'from');
  const to = place(traveller, request.to, 'to');
  const router = new Router(traveller, routeRules(traveller, { pathStyle, trace: request.explored }));
  try {
    const leg = planJourney(router, from, to).legs?.[0];
    const route = leg && pathStyle === 'smooth' ? restyle(traveller, leg, pathStyle) : leg;
    return { ground, view, route, start: from.cell, goal: to.cell, explored: router.tally.explored };
  } finally {
    trimScratch();
  }
}
