import type { VNode } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import { enter, listingProblem, mapIds, opening } from '../model/library.js';
import { geometry, map } from '../model/open-map.js';
import { pointer, underPointer } from '../model/pointer.js';
import { coordinates, lengthOn } from '../model/words.js';
import { mountStage, type View } from '../stage/stage.js';
import { IconButton } from './controls.js';
import { Messages } from './messages.js';
import { FloorSwitch } from './site-panels.js';

export function MapView(): VNode {
  const stage = useRef<HTMLDivElement>(null);
  const view = useRef<View>(null);
  const keysId = useId();
  useEffect(() => {
    view.current = mountStage(stage.current as HTMLDivElement);
  }, []);
  return (
    <div class="map-view">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the map has a cursor of its own. */}
      <div ref={stage} class="stage" role="application" aria-label="Map view" aria-describedby={keysId} tabIndex={0} />
      <p id={keysId} class="keys">
        Arrows move the cursor, ten cells with Shift. Enter clicks. + and − zoom.
      </p>
      {map.value ? (
        <div class="view-buttons">
          <IconButton label="Zoom in" icon="plus" onClick={() => view.current?.zoomIn()} />
          <IconButton label="Zoom out" icon="minus" onClick={() => view.current?.zoomOut()} />
          <IconButton label="Fit the map" icon="fit" onClick={() => view.current?.fit()} />
        </div>
      ) : (
        <Welcome />
      )}
      <FloorSwitch />
      <Readout />
      <Messages />
    </div>
  );
}

function Welcome(): VNode {
  if (listingProblem.value) {
    return (
      <div class="welcome">
        <h2>No maps to show</h2>
        <p>{listingProblem.value}</p>
        <button type="button" class="primary" onClick={enter}>
          Try again
        </button>
      </div>
    );
  }
  if (mapIds.value === undefined || opening.value) return <p class="welcome">Loading…</p>;
  return (
    <div class="welcome">
      <h2>Drop a map here</h2>
      <p>A picture, a floor plan in SVG or DXF, a text drawing, a ROS map with its YAML, or a Tiled map.</p>
    </div>
  );
}

function Readout(): VNode {
  return (
    <dl class="readout" aria-live="polite">
      {Object.entries(factsUnderPointer())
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

function factsUnderPointer(): Record<string, string | number | null | undefined> {
  const [shown, grid, cell, spot] = [map.value, geometry.value, pointer.value, underPointer.value];
  if (shown === undefined || grid === undefined || cell === undefined) return {};
  const position = { Cell: coordinates(cell), World: shown.units === 'world' ? coordinates(grid.pointOf(cell)) : null };
  if (spot === undefined || coordinates(spot.cell) !== position.Cell) return position;
  return {
    ...position,
    Terrain: spot.usable ? spot.terrain : `${spot.terrain}, ${spot.clearance > 0 ? 'too narrow' : 'blocked'}`,
    Region: spot.region,
    'Clear by': spot.clearance > 0 ? lengthOn(shown, spot.clearance) : null,
  };
}
