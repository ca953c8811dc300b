import type { VNode } from 'preact';
import { brushTerrain, brushWidth, brushWidthOn, chosenTerrain } from '../model/brush.js';
import { geometry, map } from '../model/open-map.js';
import { hint, type Tool, tool } from '../model/tools.js';
import { Segments, Slider } from './controls.js';
import { count } from './format.js';
import { Icon } from './icon.js';

const CAPTIONS: Record<Tool, string> = { place: 'Markers', paint: 'Paint', door: 'Door', link: 'Link' };
const WIDEST_BRUSH = 41;

export function Toolbar(): VNode {
  return (
    <div class="toolbar">
      <Segments
        bare
        label="Tool"
        choices={Object.keys(CAPTIONS) as Tool[]}
        caption={(choice) => [<Icon key="icon" name={choice} />, CAPTIONS[choice]]}
        value={tool.value}
        onChange={(choice) => (tool.value = choice)}
      />
      <p class="hint" role="status">
        {hint.value}
      </p>
      {tool.value === 'paint' && <BrushOptions />}
      <WarningsButton />
    </div>
  );
}

/** The warnings themselves may be out of sight, at the foot of the panels. */
function WarningsButton(): VNode | null {
  const warnings = map.value?.warnings.length ?? 0;
  if (warnings === 0) return null;
  return (
    <button type="button" class="warning" onClick={() => document.querySelector<HTMLElement>('.bake')?.focus()}>
      {count(warnings, 'warning')}
    </button>
  );
}

function BrushOptions(): VNode {
  const width = geometry.value ? brushWidthOn(geometry.value) : 1;
  return (
    <div class="brush">
      <select
        aria-label="Terrain to paint"
        value={brushTerrain.value?.name}
        onChange={({ currentTarget }) => (chosenTerrain.value = currentTarget.value)}
      >
        {map.value?.terrains.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <Slider
        label="Brush"
        min={1}
        max={WIDEST_BRUSH}
        step={2}
        value={width}
        shown={count(width, 'cell')}
        onChange={(cells) => (brushWidth.value = cells)}
      />
    </div>
  );
}
