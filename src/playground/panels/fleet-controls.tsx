import type { VNode } from 'preact';
import { chosenFleetSize, fleetSize, LARGEST_FLEET, scatterings } from '../model/fleet.js';
import { isPlaying, makespan, planTime, scrubTo } from '../model/playback.js';
import { radius } from '../model/traveller.js';
import { Amount, Slider } from './controls.js';
import { Icon } from './icon.js';

export function FleetControls(): VNode {
  return (
    <>
      <Amount
        whole
        label="Robots"
        min={1}
        max={LARGEST_FLEET}
        step={1}
        value={fleetSize.value}
        onChange={(robots) => (chosenFleetSize.value = Math.min(robots, LARGEST_FLEET))}
      />
      <Scrubber />
      <div class="actions">
        <button
          type="button"
          class="wide"
          disabled={!makespan.value}
          onClick={() => (isPlaying.value = !isPlaying.value)}
        >
          <Icon name={isPlaying.value ? 'pause' : 'play'} />
          {isPlaying.value ? 'Pause' : 'Play'}
        </button>
        <button type="button" onClick={() => scatterings.value++}>
          Scatter again
        </button>
      </div>
    </>
  );
}

/** Robots step, and discs drive for seconds. */
function Scrubber(): VNode {
  return (
    <Slider
      label={radius.value ? 'Time' : 'Step'}
      max={makespan.value}
      step={radius.value ? 'any' : 1}
      value={planTime.value}
      shown={radius.value ? `${planTime.value.toFixed(1)} s` : planTime.value.toFixed()}
      onChange={scrubTo}
    />
  );
}
