import type { ComponentChildren, VNode } from 'preact';
import type { Link, Zone } from '../api/types.js';
import { type Row, removeFeature, restoreFeature, rows, switchFeature } from '../model/features.js';
import { amount } from '../model/words.js';
import { Check, IconButton } from './controls.js';

/** A map may have ten thousand. */
const MOST_ROWS = 200;

export function FeaturePanel(): VNode | null {
  const all = rows.value.filter((row): row is Row<'zones' | 'links'> => row.list !== 'places');
  if (all.length === 0) return null;
  return (
    <section>
      <h2>Doors and links</h2>
      <ul class="list">
        {all.slice(0, MOST_ROWS).map((row) => (
          <FeatureRow key={`${row.list} ${row.feature.name}`} row={row}>
            <Check label={row.feature.name} value={row.feature.active} onChange={(on) => switchFeature(row, on)} />
            <span class="aside">{stateOf(row.feature)}</span>
          </FeatureRow>
        ))}
      </ul>
      {all.length > MOST_ROWS && <p class="aside">and {amount(all.length - MOST_ROWS)} more</p>}
    </section>
  );
}

/** One that is `fixed` is on another floor, and cannot be removed from here. */
export function FeatureRow({
  row,
  fixed,
  children,
}: {
  row: Row;
  fixed?: boolean;
  children: ComponentChildren;
}): VNode {
  const { name } = row.feature;
  if (!row.isRemoved) {
    return (
      <li>
        {children}
        <IconButton label={`Remove ${name}`} icon="close" disabled={fixed} onClick={() => removeFeature(row)} />
      </li>
    );
  }
  return (
    <li class="removed">
      <s class="name aside">{name}</s>
      <button type="button" class="small" aria-label={`Restore ${name}`} onClick={() => restoreFeature(row)}>
        Restore
      </button>
    </li>
  );
}

function stateOf(feature: Zone | Link): string {
  const { active, cost } = feature;
  if ('shape' in feature && feature.blocked) return active ? 'closed' : 'open';
  const isOneWay = 'shape' in feature ? feature.direction : feature.oneWay;
  return active
    ? [cost !== undefined && `cost ${amount(cost)}`, isOneWay && 'one way'].filter(Boolean).join(', ')
    : 'off';
}
