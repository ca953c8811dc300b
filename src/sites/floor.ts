import { Refusal } from '../base/refusal.js';
import type { RouteOptions } from '../contract/questions/routes.js';
import type { Stop } from '../contract/sites.js';
import type { LiveMap } from '../grid/live-map.js';
import { distanceBetween, type Point } from '../grid/point.js';
import type { Labels } from '../planners/planner.js';
import { onPlane, type Position, pointOfPlace, positionOf } from '../questions/position.js';
import { costsWithTurns } from '../questions/routes/best-order.js';
import { lineToGoal } from '../questions/routes/line-destination.js';
import { LineRouter } from '../questions/routes/line-router.js';
import { MoveRouter } from '../questions/routes/move-router.js';
import { type RouteRules, routeRules } from '../questions/routes/route-rules.js';
import { type AskContext, Traveller } from '../questions/traveller.js';
import { setOff } from '../search/astar.js';
import { ANY_HEADING } from '../search/search.js';
import { fieldsOn, type WalkerFields } from './floor-fields.js';

/** A position on one of a site's maps. Where turns cost, it may have the heading in which it is passed. */
export interface End extends Position {
  readonly floor: Floor;
  readonly heading?: number;
}

/** Where an end is for a planner: its cell or, at any angle, its point of the plane. */
export type Spot = number | Point;

/** What a request asks of every walk. */
export type WalkRequest = WalkerFields &
  Pick<RouteOptions, 'pathStyle' | 'spacing' | 'headings' | 'directions' | 'geojson'>;

/** One map of a site, as one question sees it. All its costs are in the request's units. */
export class Floor {
  readonly traveller: Traveller;
  /** For a walk that ends at the very position that it is given. */
  readonly rules: RouteRules;
  private ownRouter: MoveRouter | LineRouter | undefined;

  constructor(
    readonly index: number,
    readonly map: LiveMap,
    private readonly request: WalkRequest,
    context: AskContext,
    listed: Traveller['listed'],
  ) {
    this.traveller = this.naming(() => new Traveller(map, fieldsOn(map, request, context.meter), context, listed));
    this.rules = this.rulesWith({});
  }

  /** The labels of its index, if the costs of walks between these ends can be read off them. */
  labelsFor(ends: readonly End[]): Labels<Spot> | undefined {
    const { router } = this;
    const labels =
      router instanceof LineRouter ? router.planner.labels?.(this.pointsOf(ends)) : router.planner.labels?.();
    // `spotOf` gives the kind of end that they take.
    return labels as Labels<Spot> | undefined;
  }

  /** Whether its labels are from before some doors closed or walls rose. */
  get hasEarlierLabels(): boolean {
    return this.labelsFor([])?.holdBetween !== undefined;
  }

  /** False if a walk may cost more than earlier labels say. */
  isAsBefore(from: End, to: End): boolean {
    return this.labelsFor([from, to])?.holdBetween?.(this.spotOf(from), this.spotOf(to)) ?? true;
  }

  spotOf({ cell, point }: End): Spot {
    return this.traveller.isAnyAngle ? onPlane(this.traveller.ruler, point) : cell;
  }

  rulesWith(options: RouteOptions): RouteRules {
    const { pathStyle, spacing, headings, directions, geojson, turnCost } = this.request;
    return this.naming(() =>
      routeRules(this.traveller, { pathStyle, spacing, headings, directions, geojson, turnCost, ...options }),
    );
  }

  at({ point, cell, fault, snapped, place }: Position, heading?: number): End {
    return { point, cell, fault, snapped, place, floor: this, heading };
  }

  /** A stop's point is in the map's default units. */
  atStop({ x, y, place }: Stop): End {
    const { traveller, map } = this;
    const where = place ?? (pointOfPlace(traveller, { name: '', at: { x, y } as Point, units: map.units }) as Point);
    return this.at(positionOf(traveller, where, 'stop'));
  }

  /** In cells, between any ends in two cells. A line at any angle may start and end at the corners of its cells. */
  leastDistance(from: number, to: number): number {
    const { surface, isAnyAngle } = this.traveller;
    const distance = distanceBetween(surface.lattice.centerOfCell(from), surface.lattice.centerOfCell(to));
    return isAnyAngle ? Math.max(distance - Math.SQRT2, 0) : distance;
  }

  /** Between usable ends, a row for each source; `Infinity` where there is no walk. */
  costs(sources: readonly End[], targets: readonly End[]): Float64Array {
    const { router, traveller } = this;
    const { ruler } = traveller;
    if (sources.length === 0 || targets.length === 0) return new Float64Array(0);
    traveller.meter.reserve(sources.length * targets.length * Float64Array.BYTES_PER_ELEMENT);
    let costs: Float64Array;
    if (router instanceof LineRouter) costs = router.planner.costs(this.pointsOf(sources), this.pointsOf(targets));
    else if (this.rules.turnCost === 0) costs = router.planner.costs(cellsOf(sources), cellsOf(targets));
    else costs = Float64Array.from(sources.flatMap((source) => turningCosts(router, source, targets)));
    return costs.map((cost) => cost * ruler.scale);
  }

  /** What the walk to a goal costs by some rules, and how far from the goal it ends. */
  approach(from: End, to: End, rules: RouteRules): { cost: number; distance: number } {
    const { traveller } = this;
    const { ruler, surface } = traveller;
    const ending = (cost: number, end: Point) => ({
      cost: cost * ruler.scale,
      distance: distanceBetween(end, onPlane(ruler, to.point)),
    });
    if (traveller.isAnyAngle) {
      const { route } = lineToGoal(new LineRouter(traveller, rules), onPlane(ruler, from.point), to);
      return route ? ending(route.cost, route.points[route.points.length - 1]) : NO_WALK;
    }
    const result = new MoveRouter(traveller, rules).toGoal([setOff(from.cell, from.heading)], to, Infinity);
    return typeof result === 'string' ? NO_WALK : ending(result[0].cost, surface.lattice.centerOfCell(result[0].cell));
  }

  /** Says which map a refusal is about. */
  naming<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'INVALID_REQUEST')) throw error;
      throw Refusal.from({ ...error.toData(), detail: `On map "${this.map.id}": ${error.message}` });
    }
  }

  private pointsOf(ends: readonly End[]): Point[] {
    return ends.map(({ point }) => onPlane(this.traveller.ruler, point));
  }

  private get router(): MoveRouter | LineRouter {
    const { traveller, rules } = this;
    this.ownRouter ??= traveller.isAnyAngle ? new LineRouter(traveller, rules) : new MoveRouter(traveller, rules);
    return this.ownRouter;
  }
}

const NO_WALK = { cost: Infinity, distance: Infinity };

function cellsOf(ends: readonly End[]): number[] {
  return ends.map(({ cell }) => cell);
}

function turningCosts(router: MoveRouter, { cell, heading = ANY_HEADING }: End, targets: readonly End[]): number[] {
  const headings = targets.some((target) => target.heading !== undefined) ? router.traveller.surface.moves : 1;
  const costs = costsWithTurns(router, cell, heading, cellsOf(targets), headings);
  return targets.map((target, at) => {
    const byHeading = costs.slice(at * headings, (at + 1) * headings);
    return target.heading === undefined ? Math.min(...byHeading) : byHeading[target.heading];
  });
}
