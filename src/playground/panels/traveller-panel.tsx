import type { VNode } from 'preact';
import type { MapDescription, Terrain } from '../api/types.js';
import { geometry } from '../model/open-map.js';
import { corners, moves, movesInUse, radius, smooths, snaps, terrainCosts } from '../model/traveller.js';
import { Check, Segments, Slider } from './controls.js';

/** In cells. */
const GREATEST_RADIUS = 16;

export function TravellerPanel({ map }: { map: MapDescription }): VNode {
  return (
    <section>
      <h2>Traveller</h2>
      {map.grid === 'square' && <SquareRules map={map} />}
      <div class="checks">
        <Check label="Snap to open ground" value={snaps.value} onChange={(on) => (snaps.value = on)} />
        {map.grid === 'square' && (
          <Check label="Smooth" value={smooths.value} onChange={(on) => (smooths.value = on)} />
        )}
      </div>
      <ul class="list terrains" aria-label="Terrain costs">
        {map.terrains.map((terrain) => (
          <TerrainCost key={terrain.name} {...terrain} />
        ))}
      </ul>
    </section>
  );
}

/** What hexes have no choice of. */
function SquareRules({ map }: { map: MapDescription }): VNode {
  return (
    <>
      <Segments
        label="Moves"
        choices={[4, 8]}
        caption={(choice) => `${choice} ways`}
        value={movesInUse.value ?? map.moves}
        onChange={(choice) => (moves.value = choice)}
      />
      {movesInUse.value === 8 && (
        <Segments
          label="Corners"
          choices={['avoid', 'cut', 'squeeze']}
          value={corners.value ?? map.corners}
          onChange={(choice) => (corners.value = choice)}
        />
      )}
      <Slider
        label="Radius"
        max={GREATEST_RADIUS}
        step={0.5}
        value={radius.value}
        shown={String(geometry.value?.lengthOf(radius.value))}
        onChange={(cells) => (radius.value = cells)}
      />
    </>
  );
}

/** An empty field blocks the terrain. */
function TerrainCost({ name, color, cost: standard }: Terrain): VNode {
  const costs = terrainCosts.value;
  const change = (cost: number): void => {
    terrainCosts.value = new Map(costs).set(name, cost > 0 ? cost : null);
  };
  return (
    <li>
      <span class="swatch" style={{ background: color }} />
      <span class="name">{name}</span>
      <input
        type="number"
        aria-label={`Cost of ${name}`}
        placeholder="blocked"
        min="0"
        step="any"
        value={(costs.has(name) ? costs.get(name) : standard) ?? ''}
        onChange={({ currentTarget }) => change(currentTarget.valueAsNumber)}
      />
    </li>
  );
}
