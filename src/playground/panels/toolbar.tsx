import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { brushTerrain, brushWidth, brushWidthOn, chosenTerrain } from '../model/brush.js';
import { geometry, map } from '../model/open-map.js';
import { hint, TOOLS, tool } from '../model/tools.js';
import { capitalised, count } from '../model/words.js';
import { isSaving, nextUndo, undo } from '../model/writes.js';
import { Segments, Slider } from './controls.js';
import { Icon } from './icon.js';

const WIDEST_BRUSH = 41;

export function Toolbar(): VNode {
  return (
    <div class="toolbar">
      <Segments
        bare
        label="Tool"
        choices={TOOLS}
        caption={(choice) => [<Icon key="icon" name={choice} />, capitalised(choice)]}
        value={tool.value}
        onChange={(choice) => (tool.value = choice)}
      />
      <p class="hint" role="status">
        {hint.value}
      </p>
      {tool.value === 'paint' && <BrushOptions />}
      <UndoButton />
    </div>
  );
}

function UndoButton(): VNode {
  useEffect(() => {
    addEventListener('keydown', (event) => {
      const isTyping = (event.target as Element).closest(
        'dialog, input:is([type=number], [type=search], :not([type]))',
      );
      if (event.key !== 'z' || !(event.ctrlKey || event.metaKey) || event.shiftKey || isTyping) return;
      event.preventDefault();
      undo();
    });
  }, []);
  const next = nextUndo.value?.change.verb;
  return (
    <button
      type="button"
      class="undo"
      title={next && capitalised(next)}
      disabled={!next && !isSaving.value}
      onClick={undo}
    >
      <Icon name="undo" />
      <span>Undo</span>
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
