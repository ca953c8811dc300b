import { ensureWithin, type Limits } from '../base/limits.js';
import type { LinkRequest, ZoneRequest } from '../contract/features.js';
import { ensureConditions } from './conditions.js';
import {
  type Feature,
  type FeatureAddress,
  featureFrom,
  featuresOf,
  findFeature,
  requireFeature,
} from './feature-rules.js';
import type { Writer } from './map-writer.js';
import { mapNotFound, type Outline, toStored } from './outline.js';
import type { Draft, Reviser } from './reviser.js';

export interface FeatureWrite {
  readonly revision: number;
  readonly created: boolean;
  /** `undefined` after a removal. */
  readonly feature: Feature | undefined;
}

/** Writes zones and links. It never touches the cells, so a door costs the same on any size of map. */
export class FeatureWriter {
  constructor(
    private readonly reviser: Reviser,
    private readonly limits: Limits,
  ) {}

  put(address: FeatureAddress, request: ZoneRequest | LinkRequest, writer: Writer): Promise<FeatureWrite> {
    return this.write(address, writer, (outline) => {
      const count = outline.zones.length + outline.links.length;
      if (!findFeature(outline, address)) ensureWithin(this.limits, 'features', count + 1, 'zones and links');
      return featureFrom(address.name, request, outline.summary.grid, this.limits);
    });
  }

  setActive(address: FeatureAddress, active: boolean, writer: Writer): Promise<FeatureWrite> {
    return this.write(address, writer, (outline) => ({ ...requireFeature(outline, address), active }));
  }

  remove(address: FeatureAddress, writer: Writer): Promise<FeatureWrite> {
    return this.write(address, writer, (outline) => {
      requireFeature(outline, address);
      return undefined;
    });
  }

  /** `make` gives the feature as it is to be, or `undefined` to remove it. */
  private write(
    address: FeatureAddress,
    writer: Writer,
    make: (outline: Outline) => Feature | undefined,
  ): Promise<FeatureWrite> {
    const { id, kind, name } = address;
    return this.reviser.inTime(writer.hangUp, async (signal) => {
      const { before, after } = await this.reviser.revise(id, signal, (old) => {
        if (old === undefined) throw mapNotFound(id);
        const exists = findFeature(old, address) !== undefined;
        ensureConditions(writer, { label: `${kind} "${name}"`, exists, revision: old.head.revision });
        return draftOf(old, address, make(old));
      });
      const existed = before !== undefined && findFeature(before, address) !== undefined;
      return { revision: after.head.revision, created: !existed, feature: findFeature(after, address) };
    });
  }
}

function draftOf(outline: Outline, { kind, name }: FeatureAddress, feature: Feature | undefined): Draft {
  const all = featuresOf(outline, kind);
  const list = [
    ...all.filter((other) => other.name < name),
    ...(feature ? [feature] : []),
    ...all.filter((other) => other.name > name),
  ];
  return {
    change: feature
      ? { type: 'put-feature', feature: toStored(kind, feature) }
      : { type: 'delete-feature', kind, name },
    after: { ...outline, [`${kind}s`]: list },
  };
}
