import type { ImageRequest } from '../contract/image-view.js';
import type { Sketch } from '../render/sketch.js';
import { trimScratch } from '../search/search.js';
import type { Atlas } from './atlas.js';
import { planJourney } from './journey.js';
import { restyle } from './line.js';
import { place } from './place.js';
import { routeRules } from './route-rules.js';
import { Router } from './router.js';
import { type AskContext, Traveller } from './traveller.js';

/** What a picture of the map shows of a traveller and a route. */
export function sketch(atlas: Atlas, request: ImageRequest, { meter, limits }: AskContext): Sketch {
  const { units, moves, corners, radius, snap, pathStyle, view } = request;
  // Explored cells are drawn and not listed, so only the map bounds them.
  const context = { meter, limits: { ...limits, listedCells: Infinity } };
  const traveller = new Traveller(atlas, { units, moves, corners, radius, snap }, context);
  const { surface } = traveller;
  if (request.from === undefined || request.to === undefined) return { surface, view };

  const from = place(traveller, request.from, 'from');
  const to = place(traveller, request.to, 'to');
  const router = new Router(traveller, routeRules(traveller, { pathStyle, trace: request.explored }));
  try {
    const leg = planJourney(router, from, to).legs?.[0];
    const route = leg && pathStyle === 'smooth' ? restyle(traveller, leg, pathStyle) : leg;
    return { surface, view, route, start: from.cell, goal: to.cell, explored: router.tally.explored };
  } finally {
    trimScratch();
  }
}
