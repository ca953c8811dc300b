import type { VNode } from 'preact';
import type { MapDescription, Terrain } from '../api/types.js';
import { geometry } from '../model/open-map.js';
import { topic } from '../model/topic.js';
import {
  bodyInUse,
  chooseBody,
  chooseCost,
  chooseMoves,
  chooseRadius,
  corners,
  keepAway,
  movesInUse,
  radius,
  size,
  smooths,
  snaps,
  terrainCosts,
} from '../model/traveller.js';
import { capitalised } from '../model/words.js';
import { Amount, Check, NumberField, Segments } from './controls.js';
import { ConnectorChoices } from './site-panels.js';

/** In cells: the far end of the sliders. */
const BULKIEST = 16;
const WIDEST_BERTH = 30;

/** The service's limits. */
const COSTS = { min: 0.001, max: 1_000_000 };

export function TravellerPanel({ map }: { map: MapDescription }): VNode {
  const hasChoices = map.grid === 'square' && topic.value !== 'sight';
  return (
    <section>
      <h2>Traveller</h2>
      {hasChoices && <MoveRules map={map} />}
      {hasChoices && <BodyRules />}
      <div class="checks">
        {topic.value !== 'sight' && topic.value !== 'regions' && (
          <Check label="Snap to open ground" value={snaps.value} onChange={(on) => (snaps.value = on)} />
        )}
        {hasChoices && topic.value === 'route' && movesInUse.value !== 'any' && (
          <Check label="Smooth" value={smooths.value} onChange={(on) => (smooths.value = on)} />
        )}
      </div>
      {topic.value === 'route' && <ConnectorChoices />}
      <p class="aside">The cost of each terrain. Empty is blocked.</p>
      <ul class="list terrains" aria-label="Terrain costs">
        {map.terrains.map((terrain) => (
          <TerrainCost key={terrain.name} {...terrain} />
        ))}
      </ul>
    </section>
  );
}

function MoveRules({ map }: { map: MapDescription }): VNode {
  return (
    <>
      <Segments
        label="Moves"
        choices={topic.value === 'route' ? [4, 8, 'any'] : [4, 8]}
        caption={(choice) => (choice === 'any' ? 'Any angle' : `${choice} ways`)}
        value={movesInUse.value ?? map.moves}
        onChange={chooseMoves}
      />
      {movesInUse.value === 8 && (
        <Segments
          label="Corners"
          choices={['avoid', 'cut', 'squeeze']}
          caption={capitalised}
          value={corners.value ?? map.corners}
          onChange={(choice) => (corners.value = choice)}
        />
      )}
    </>
  );
}

function BodyRules(): VNode {
  const upTo = (cells: number) => ({
    max: geometry.value?.lengthOf(cells) ?? 0,
    step: geometry.value?.lengthOf(0.5) ?? 1,
  });
  return (
    <>
      <Segments
        label="Body"
        choices={topic.value === 'fleet' ? ['point', 'disc'] : ['point', 'disc', 'block']}
        caption={capitalised}
        value={bodyInUse.value}
        onChange={chooseBody}
      />
      {radius.value !== undefined && (
        <Amount label="Radius" {...upTo(BULKIEST)} value={radius.value} onChange={chooseRadius} />
      )}
      {bodyInUse.value === 'block' ? (
        <Amount
          label="Size"
          whole
          min={1}
          max={BULKIEST}
          step={1}
          value={size.value}
          onChange={(cells) => (size.value = cells)}
        />
      ) : (
        <Amount
          label="Keep away"
          {...upTo(WIDEST_BERTH)}
          value={keepAway.value}
          onChange={(length) => (keepAway.value = length)}
        />
      )}
    </>
  );
}

function TerrainCost(terrain: Terrain): VNode {
  const { name, color, cost: standard } = terrain;
  const costs = terrainCosts.value;
  return (
    <li>
      <span class="swatch" style={{ background: color }} />
      <span class="name">{name}</span>
      <NumberField
        optional
        label={`Cost of ${name}`}
        placeholder="blocked"
        {...COSTS}
        value={(costs.has(name) ? costs.get(name) : standard) ?? undefined}
        onChange={(cost) => chooseCost(terrain, cost ?? null)}
      />
    </li>
  );
}
