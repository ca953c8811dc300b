import type { Limits } from '../../base/limits.js';
import { UNMETERED } from '../../base/meter.js';
import { Refusal } from '../../base/refusal.js';
import { withFeatures } from '../../changes/feature-change.js';
import { featureFrom } from '../../changes/feature-rules.js';
import { FEATURES, type FeatureKind, type FeatureRequests } from '../../contract/features.js';
import { type Feature, named } from '../../grid/features.js';
import type { Warning } from '../../grid/grid-map.js';
import { mapNotFound, type Outline } from '../maps/outline.js';
import { ensureConditions } from './conditions.js';
import { draftOf } from './drafts.js';
import type { Writer } from './map-writer.js';
import type { Reviser } from './reviser.js';

/** Which feature of which map. */
export interface FeatureAddress {
  readonly id: string;
  readonly kind: FeatureKind;
  readonly name: string;
}

export interface FeatureWrite {
  readonly outline: Outline;
  readonly created: boolean;
  readonly warnings: readonly Warning[];
}

/** Writes one feature. It never touches the cells, so a door costs the same on any size of map. */
export class FeatureWriter {
  constructor(
    private readonly reviser: Reviser,
    private readonly limits: Limits,
  ) {}

  put(address: FeatureAddress, request: FeatureRequests[FeatureKind], writer: Writer): Promise<FeatureWrite> {
    return this.write(address, writer, (map) => featureFrom(address.kind, address.name, request, map, this.limits));
  }

  setActive(address: FeatureAddress, active: boolean, writer: Writer): Promise<FeatureWrite> {
    return this.write(address, writer, (map) => ({ ...requireFeature(map, address), active }));
  }

  remove(address: FeatureAddress, writer: Writer): Promise<FeatureWrite> {
    return this.write(address, writer, (map) => {
      requireFeature(map, address);
      return null;
    });
  }

  /** `make` gives the feature as it is to be, or `null` to remove it. */
  private write(
    address: FeatureAddress,
    writer: Writer,
    make: (map: Outline) => Feature | null,
  ): Promise<FeatureWrite> {
    const { id, kind, name } = address;
    return this.reviser.inTime(writer.hangUp, async (signal) => {
      const { before, after, warnings } = await this.reviser.revise(id, signal, (old) => {
        if (old === undefined) throw mapNotFound(id);
        const exists = findFeature(old, address) !== undefined;
        ensureConditions(writer, { label: `${kind} "${name}"`, exists, revision: old.revision });
        const features = [{ list: FEATURES[kind].list, name, feature: make(old) }];
        return draftOf(old, withFeatures(old, features, this.limits, UNMETERED));
      });
      return { outline: after, created: before === undefined || findFeature(before, address) === undefined, warnings };
    });
  }
}

export function requireFeature(map: Outline, address: FeatureAddress): Feature {
  const feature = findFeature(map, address);
  if (feature) return feature;
  const { id, kind, name } = address;
  throw new Refusal('NOT_FOUND', `Map "${id}" has no ${kind} "${name}". See GET /v1/maps/${id}/${kind}s.`);
}

function findFeature(map: Outline, { kind, name }: FeatureAddress): Feature | undefined {
  return named<Feature>(map[FEATURES[kind].list], name);
}
