import type { Cache } from '../base/cache.js';
import type { Meter } from '../base/meter.js';
import { bytesHeld } from '../base/shared-memory.js';
import { baseKey, mapKey } from '../grid/cached-maps.js';
import { goneAndNew, type Zone } from '../grid/features.js';
import { rulersOf } from '../grid/frame.js';
import type { LiveMap } from '../grid/live-map.js';
import { CellGatherer, differences, forEachSpan, NO_SPANS, type Spans } from '../grid/spans.js';
import { type Bedrock, bedrockOf, shapedKey } from './bedrock.js';
import { Hops } from './hops.js';
import { NO_PATCH, type Patch, type PatchInputs, repatched } from './patch.js';
import { findRegions, type Regions } from './regions.js';
import { familyOf, hasBody, isDoor, keyOfTraits, type Rules, rulesFor, type Traits } from './rules.js';
import { Surface } from './surface.js';
import { cellsOfZone, ZoneExtents } from './zone-cells.js';

const BYTES_A_GROUND = 2048;
const BYTES_A_FEATURE = 16;
const BYTES_A_HOP = 80;

/** The part of a ground that may have been too much work for the event loop. */
export interface LaidGround {
  readonly traits: Traits;
  readonly patch: Patch;
}

/** One revision of a map for one kind of traveller. It is derived from the last one's, in time by what has changed. */
export class Ground {
  readonly rules: Rules;
  readonly surface: Surface;

  /** Brought up to date only when a patch is worked out, since one that is adopted needs no zone's cells. */
  private extents: ZoneExtents;

  private constructor(
    readonly map: LiveMap,
    readonly traits: Traits,
    /** Stays the same from revision to revision. */
    readonly name: string,
    private readonly cache: Cache,
    meter: Meter,
    patch?: Patch,
  ) {
    const rules = rulesFor(map, traits, meter);
    const rulers = rulersOf(map);
    const family = familyOf(map, rules);
    const last = cache.peek<Ground>(`ground ${name}`);
    const before = last?.surface.family === family && rulersOf(last.map) === rulers ? last : undefined;
    this.rules = rules;
    this.extents = before?.extents ?? ZoneExtents.NONE;
    const bare = before?.surface ?? new Surface(bedrockOf(map, rules, family, cache, meter), NO_PATCH, Hops.NONE);
    this.surface = bare.with(
      patch ?? this.patchAfter(before, bare, meter),
      bare.hops.over(rules.links, rulers, meter),
      meter,
    );
  }

  static of(map: LiveMap, traits: Traits, cache: Cache, meter: Meter, patch?: Patch): Ground {
    const name = `${map.id} ${keyOfTraits(traits)}`;
    const cached = cache.get<Ground>(`ground ${name}`);
    if (cached?.map === map) return cached;
    const ground = new Ground(map, traits, name, cache, meter, patch);
    const { rules, surface } = ground;
    const lists = BYTES_A_FEATURE * (rules.zones.length + rules.links.length) + BYTES_A_HOP * surface.hops.all.length;
    const needs = [mapKey(map.id), ...(hasBody(rules) ? [shapedKey(surface.family)] : [])];
    cache.set(`ground ${name}`, ground, { bytes: BYTES_A_GROUND + name.length + lists + surface.bytes, needs });
    return ground;
  }

  static cachedFor(map: LiveMap, cache: Cache): Ground[] {
    const values = cache.dependentsOf(mapKey(map.id)).map(({ value }) => value);
    return values.filter((value): value is Ground => value instanceof Ground && value.map === map);
  }

  /** Takes a ground from another thread, unless this one has a later revision's or would have to shape the base. */
  static adopt(map: LiveMap, { traits, patch }: LaidGround, cache: Cache, meter: Meter): void {
    if ((cache.peek<Ground>(`ground ${map.id} ${keyOfTraits(traits)}`)?.map.revision ?? 0) > map.revision) return;
    const isShaped = !hasBody(traits) || cache.peek(shapedKey(familyOf(map, rulesFor(map, traits, meter))));
    if (isShaped) Ground.of(map, traits, cache, meter, patch);
  }

  doorsOpen(meter: Meter): Ground {
    return this.rules.zones.some(isDoor) ? this.having({ doorsOpen: true }, meter) : this;
  }

  withoutBody(meter: Meter): Ground {
    return hasBody(this.rules) ? this.having({ radius: undefined, size: undefined, berth: undefined }, meter) : this;
  }

  /** Its surface with some more cells blocked. */
  avoiding(avoided: Spans, meter: Meter): Surface {
    const { surface } = this;
    const patch = repatched(surface.patch, avoided, { ...this.inputsOver(surface, meter), avoided }, meter);
    return surface.with(patch, surface.hops, meter);
  }

  cellsOf(zone: Zone, meter: Meter): Spans {
    return cellsOfZone(zone, rulersOf(this.map), meter);
  }

  regions(meter: Meter): Regions {
    const { cache, surface } = this;
    // Maps that have not changed their base share its regions.
    const [key, owner] = surface.isBare ? [surface.family, baseKey(this.map.base)] : [this.name, mapKey(this.map.id)];
    const cached = cache.get<Regions & { digest: string }>(`regions ${key}`);
    if (cached?.digest === surface.digest) return cached;
    const regions = { ...findRegions(surface, meter), digest: surface.digest };
    cache.set(`regions ${key}`, regions, { bytes: bytesHeld(regions), needs: [owner], isShared: true });
    return regions;
  }

  private having(changes: Traits, meter: Meter): Ground {
    return Ground.of(this.map, { ...this.traits, ...changes }, this.cache, meter);
  }

  private patchAfter(before: Ground | undefined, bedrock: Bedrock, meter: Meter): Patch {
    const changed = this.cellsChangedSince(before, meter);
    const last = before?.surface.patch ?? NO_PATCH;
    return changed.length === 0 ? last : repatched(last, changed, this.inputsOver(bedrock, meter), meter);
  }

  private inputsOver(bedrock: Bedrock, meter: Meter): PatchInputs {
    const { map, rules } = this;
    this.extents = this.extents.over(rules.zones, rulersOf(map), meter);
    return { map, rules, bedrock, extents: this.extents };
  }

  private cellsChangedSince(before: Ground | undefined, meter: Meter): Spans {
    const { map, rules } = this;
    const changed = new CellGatherer();
    const add = (cells: Spans): void => {
      meter.spend(cells.length / 8);
      forEachSpan(cells, (first, end) => changed.add(first, end));
    };
    add(differences(before?.map.edits ?? NO_SPANS, map.edits));
    if (before?.rules.costs.some((cost, code) => cost !== rules.costs[code])) add(map.edits);
    for (const zone of goneAndNew(before?.rules.zones ?? [], rules.zones).flat()) add(this.cellsOf(zone, meter));
    return changed.finish();
  }
}
