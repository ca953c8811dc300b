import type { VNode } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import { mapIds } from '../model/library.js';
import { notice } from '../model/notice.js';
import { map } from '../model/open-map.js';
import { underPointer } from '../model/pointer.js';
import { mountStage } from '../stage/stage.js';
import { amount, coordinates } from './format.js';
import { Icon } from './icon.js';
import { Prose } from './prose.js';

export function MapView(): VNode {
  const stage = useRef<HTMLDivElement>(null);
  const keysId = useId();
  useEffect(() => mountStage(stage.current as HTMLDivElement), []);
  return (
    <div class="map-view">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the map has a cursor of its own. */}
      <div ref={stage} class="stage" role="application" aria-label="Map view" aria-describedby={keysId} tabIndex={0} />
      <p id={keysId} class="keys">
        Arrows move the cursor, ten cells with Shift. Enter clicks. + and − zoom.
      </p>
      {mapIds.value && !map.value && <Welcome />}
      <Readout />
      <Notice />
    </div>
  );
}

function Welcome(): VNode {
  return (
    <div class="welcome">
      <h2>Drop a map here</h2>
      <p>A picture, a floor plan, a text drawing, a ROS map with its YAML, or a Tiled map.</p>
    </div>
  );
}

function Readout(): VNode {
  const spot = underPointer.value;
  const facts = spot && {
    Cell: coordinates(spot.cell),
    World: coordinates(spot.world),
    Terrain: spot.terrain,
    Region: spot.region,
    'Clear by': spot.clearance ? amount(spot.clearance) : undefined,
  };
  return (
    <dl class="readout" aria-live="polite">
      {Object.entries(facts ?? {})
        .filter(([, value]) => value !== null && value !== undefined)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

function Notice(): VNode | null {
  if (notice.value === undefined) return null;
  return (
    <div class="notice problem" role="alert">
      <p>
        <Prose text={notice.value} />
      </p>
      <button type="button" class="plain" aria-label="Dismiss" onClick={() => (notice.value = undefined)}>
        <Icon name="close" />
      </button>
    </div>
  );
}
