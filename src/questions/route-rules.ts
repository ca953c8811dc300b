import { invalid } from '../base/refusal.js';
import type { PathStyle, RouteOptions } from '../contract/questions/routes.js';
import { type Place, placeAll } from './place.js';
import type { Traveller } from './traveller.js';

/** What a route is asked for, with defaults filled in and amounts in cell units. */
export interface RouteRules {
  readonly pathStyle: PathStyle;
  readonly via: readonly Place[] | undefined;
  readonly bestOrder: boolean;
  readonly within: number | undefined;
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
  const turnCost = traveller.inCells(options.turnCost) ?? 0;
  return {
    pathStyle,
    via: via && placeAll(traveller, via, 'via'),
    bestOrder: options.viaOrder === 'best',
    within: traveller.inCells(options.within),
    partial,
    turnCost,
    maxCost: traveller.inCells(options.maxCost) ?? Infinity,
    maxExpanded: maxExpanded ?? Infinity,
    trace,
    mayUseIndex: options.algorithm !== 'astar' && maxExpanded === undefined && !trace && turnCost === 0,
  };
}
