import type { Cache } from '../base/cache.js';
import type { TravellerRequest } from '../contract/questions/traveller.js';
import { mapKey } from '../grid/cached-maps.js';
import type { LiveMap } from '../grid/live-map.js';
import { TOUCH } from '../grid/point.js';
import { Ground } from '../movement/ground.js';
import { rulesFor, traitsOf } from '../movement/rules.js';
import { DiscEndsPlanner } from '../planners/disc-ends-planner.js';
import { GraphLinePlanner } from '../planners/line-planners.js';
import { DiscPlanner, type Premises } from '../plans/discs/disc-planner.js';
import { Floor } from '../plans/discs/floor.js';
import type { ExactLines } from '../plans/discs/navigator.js';
import { Roadmap } from '../plans/discs/roadmap.js';
import { Aisles } from '../search/aisles.js';
import { type AskContext, Traveller } from './traveller.js';
import { ensureSuits, withProfile } from './traveller-fields.js';

interface DiscFleet {
  readonly planner: DiscPlanner;
  /** Who places the points of an agent with this radius, in the request's units. */
  travellerOf(radius: number): Traveller;
}

export function discFleet(map: LiveMap, request: TravellerRequest, context: AskContext): DiscFleet {
  const premises = new DiscPremises(map, request, context);
  return { planner: new DiscPlanner(premises, context.meter), travellerOf: (radius) => premises.admit(radius) };
}

interface Kind {
  /** It meets the same walls as the disc, on ground that costs 1 everywhere and has no one-way zones. */
  readonly traveller: Traveller;
  /** With the real costs and directions. */
  readonly ground: Ground;
  floor?: Floor;
}

/** A request's map for each size of disc in it. */
class DiscPremises implements Premises {
  noise = TOUCH;

  /** By radius in cells. */
  private readonly kinds = new Map<number, Kind>();
  private readonly travellers = new Map<number, Traveller>();
  private readonly listed = { cells: 0 };

  constructor(
    readonly map: LiveMap,
    private readonly request: TravellerRequest,
    private readonly context: AskContext,
  ) {}

  /** The radius is in the request's units. */
  admit(radius: number): Traveller {
    const traveller = this.travellers.get(radius) ?? this.addKind(radius);
    this.travellers.set(radius, traveller);
    return traveller;
  }

  groundOf(radius: number): Floor['parts'] {
    return this.floorOf(radius).parts;
  }

  /** It is kept until the surface changes. */
  roadmapOf(radius: number, fineness: number): Roadmap {
    const { traveller, ground } = this.kindOf(radius);
    const { cache } = this.context;
    const floor = this.floorOf(radius);
    const key = `roadmap ${ground.name} ${radius} ${floor.parts.noise} ${fineness}`;
    const cached = cache.get<Roadmap>(key);
    if (cached?.floor.parts.surface === floor.parts.surface) return cached;
    return new Roadmap(floor, fineness, traveller.avoided ? undefined : keeper(cache, key, ground.map.id));
  }

  /** Never by an index: its choice among equal lines would make a plan depend on whether one is ready. */
  exactLinesOf(radius: number): ExactLines {
    return (from, to, meter) => {
      const graph = this.kindOf(radius).traveller.visibilityGraph();
      const lines = new GraphLinePlanner(
        () => graph,
        undefined,
        () => meter,
        meter,
      );
      return (radius > 0 ? new DiscEndsPlanner(lines, graph.bends, graph.rate, meter) : lines).route(from, to)?.points;
    };
  }

  private kindOf(radius: number): Kind {
    return this.kinds.get(radius) as Kind;
  }

  private floorOf(radius: number): Floor {
    const kind = this.kindOf(radius);
    const { traveller, ground } = kind;
    const { avoided, meter } = traveller;
    kind.floor ??= new Floor({
      surface: avoided ? ground.avoiding(avoided, meter) : ground.surface,
      walls: traveller.visibilityGraph().bends.walls,
      aisles: ground.surface.hasBans ? Aisles.of(ground, meter) : undefined,
      radius,
      noise: this.noise,
    });
    return kind.floor;
  }

  private addKind(radius: number): Traveller {
    const { map, request, context } = this;
    const { meter, cache } = context;
    const { units = map.units, avoid } = request;
    ensureSuits(map, { ...request, radius });
    const { snap, keepAway, terrain, zones } = withProfile(map, request, units);
    const rules = rulesFor(map, { terrain, zones }, meter);
    const level = {
      terrain: Object.fromEntries(
        map.terrains.map(({ name }, at) => [name, rules.costs[at + 1] > 0 ? { cost: 1 } : { blocked: true }]),
      ),
      zones: Object.fromEntries(
        map.zones.map((zone) => [zone.name, zone.blocked === true && rules.zones.includes(zone)]),
      ),
      links: Object.fromEntries(map.links.map(({ name }) => [name, false])),
    };
    const traveller = new Traveller(map, { units, avoid, snap, radius, moves: 'any', ...level }, context, this.listed);
    const traits = traitsOf(map, { radius, keepAway, terrain, zones }, units, meter);
    const ground = Ground.of(map, { ...traits, radius: undefined }, cache, meter);
    this.kinds.set(traveller.radius, { traveller, ground });
    this.noise = 2 * (TOUCH + traveller.ruler.noise);
    return traveller;
  }
}

/** A function of its own, so that the roadmap holds on to nothing of the request. */
function keeper(cache: Cache, key: string, mapId: string): (roadmap: Roadmap) => void {
  return (roadmap) => cache.set(key, roadmap, { bytes: roadmap.bytes, needs: [mapKey(mapId)] });
}
