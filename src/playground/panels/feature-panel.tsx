import type { VNode } from 'preact';
import type { Link, Zone } from '../api/types.js';
import { type FeatureKind, features, removeFeature, switchFeature } from '../model/features.js';
import { attempt } from '../model/notice.js';
import { Check } from './controls.js';
import { amount } from './format.js';
import { Icon } from './icon.js';

export function FeaturePanel(): VNode | null {
  const { zones = [], links = [] } = features.value ?? {};
  if (zones.length + links.length === 0) return null;
  return (
    <section>
      <h2>Doors and links</h2>
      <ul class="list">
        {zones.map((zone) => (
          <Feature key={`zone ${zone.name}`} kind="zones" feature={zone} state={zoneState(zone)} />
        ))}
        {links.map((link) => (
          <Feature key={`link ${link.name}`} kind="links" feature={link} state={linkState(link)} />
        ))}
      </ul>
    </section>
  );
}

function Feature({ kind, feature, state }: { kind: FeatureKind; feature: Zone | Link; state: string }): VNode {
  const { name, active } = feature;
  return (
    <li>
      <Check label={name} value={active} onChange={(on) => attempt(() => switchFeature(kind, name, on))} />
      <span class="aside">{state}</span>
      <button
        type="button"
        class="plain"
        aria-label={`Remove ${name}`}
        onClick={() => attempt(() => removeFeature(kind, name))}
      >
        <Icon name="close" />
      </button>
    </li>
  );
}

function zoneState({ active, blocked, cost, direction }: Zone): string {
  if (blocked) return active ? 'closed' : 'open';
  return active ? [cost && `cost ${amount(cost)}`, direction && 'one way'].filter(Boolean).join(', ') : 'off';
}

function linkState({ active, cost }: Link): string {
  return active ? `cost ${amount(cost)}` : 'off';
}
