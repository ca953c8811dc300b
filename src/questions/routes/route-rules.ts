import { invalid } from '../../base/refusal.js';
import type { PathStyle, RouteOptions } from '../../contract/questions/routes.js';
import type { Visibility } from '../../search/visibility.js';
import { type Position, positionsOf } from '../position.js';
import { visibilityFor } from '../sight.js';
import type { Traveller } from '../traveller.js';
import { notAtAnyAngle } from '../traveller-fields.js';

/** What a route is asked for, with defaults filled in and amounts in cell units. */
export interface RouteRules {
  readonly pathStyle: PathStyle;
  /** In the caller's units, unlike the other amounts. */
  readonly spacing: number | undefined;
  readonly headings: boolean;
  readonly directions: boolean;
  readonly geojson: boolean;
  readonly via: readonly Position[] | undefined;
  readonly bestOrder: boolean;
  readonly within: number | undefined;
  /** With `inSight`. */
  readonly visibility: Visibility | undefined;
  readonly partial: boolean;
  readonly turnCost: number;
  readonly maxCost: number;
  readonly maxExpanded: number;
  readonly trace: boolean;
  /** An index knows nothing of turns. */
  readonly mayUseIndex: boolean;
}

export function routeRules(traveller: Traveller, options: RouteOptions): RouteRules {
  const { pathStyle = 'turns', via, partial = false, maxExpanded, trace = false } = options;
  if (pathStyle === 'smooth' && traveller.surface.lattice.isHex) {
    throw invalid('`pathStyle` "smooth" works on square grids only, and this is a hex grid. Use "turns" or "cells".');
  }
  if (traveller.isAnyAngle) ensureNoCells(options);
  if (options.inSight && options.within === undefined)
    throw invalid('`inSight` needs `within`, the distance from which the goal is to be seen.');
  if (options.seeThrough && !options.inSight)
    throw invalid('`seeThrough` needs `inSight`. To walk through something, use `terrain` or `zones`.');
  const turnCost = traveller.inCells(options.turnCost) ?? 0;
  const needsSearch = options.algorithm === 'astar' || maxExpanded !== undefined || trace || turnCost !== 0;
  return {
    pathStyle,
    spacing: options.spacing,
    headings: options.headings ?? false,
    directions: options.directions ?? false,
    geojson: options.geojson ?? false,
    via: via && positionsOf(traveller, via, 'via'),
    bestOrder: options.viaOrder === 'best',
    within: traveller.inCells(options.within),
    visibility: options.inSight ? visibilityFor(traveller, options.seeThrough) : undefined,
    partial,
    turnCost,
    maxCost: traveller.inCells(options.maxCost) ?? Infinity,
    maxExpanded: maxExpanded ?? Infinity,
    trace,
    mayUseIndex: !needsSearch && (pathStyle !== 'smooth' || traveller.smoothsIndexedRoutes),
  };
}

function ensureNoCells({ turnCost, trace, maxExpanded, algorithm, pathStyle }: RouteOptions): void {
  const given = {
    '`turnCost`': turnCost !== undefined,
    '`trace`': trace,
    '`maxExpanded`': maxExpanded !== undefined,
    '`"algorithm":"astar"`': algorithm === 'astar',
    '`"pathStyle":"cells"`': pathStyle === 'cells',
  };
  for (const [what, isGiven] of Object.entries(given)) if (isGiven) throw notAtAnyAngle(what);
}
