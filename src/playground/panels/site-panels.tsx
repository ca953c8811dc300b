import type { VNode } from 'preact';
import { showStep, stepShown, steps, walks } from '../model/directions.js';
import { opening, showFloor } from '../model/library.js';
import { mapId, site } from '../model/open-map.js';
import { connectorChoices, connectors, floorTitle } from '../model/site.js';
import { Check, Segments } from './controls.js';

const MOST_FLOOR_BUTTONS = 5;

export function FloorSwitch(): VNode | null {
  if (site.value === undefined) return null;
  const { maps } = site.value;
  const floor = opening.value?.id || (mapId.value ?? '');
  const isOnRoute = (id: string): boolean => walks.value.some(({ map }) => map === id);
  return (
    <div class="floors">
      {maps.length <= MOST_FLOOR_BUTTONS ? (
        <Segments
          bare
          label="Floor"
          choices={maps}
          caption={(id) => <span class={isOnRoute(id) ? 'on-route' : undefined}>{floorTitle(id)}</span>}
          value={floor}
          onChange={showFloor}
        />
      ) : (
        <select aria-label="Floor" value={floor} onChange={({ currentTarget }) => showFloor(currentTarget.value)}>
          {maps.map((id) => (
            <option key={id} value={id}>
              {floorTitle(id)}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}

export function DirectionsPanel(): VNode | null {
  if (steps.value.length === 0) return null;
  return (
    <section>
      <h2>Directions</h2>
      <ol class="list directions">
        {steps.value.map(({ text }, number) => (
          <li key={number}>
            <button type="button" aria-current={stepShown.value === number && 'step'} onClick={() => showStep(number)}>
              {text}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

/** For this traveller only: the site is not changed. */
export function ConnectorChoices(): VNode | null {
  if (connectors.value.length === 0) return null;
  return (
    <ul class="list" aria-label="Lifts and stairs">
      {connectors.value.map(({ name, label, active }) => (
        <li key={name}>
          <Check
            label={`Take ${label ?? name}`}
            value={active}
            onChange={(on) => (connectorChoices.value = { ...connectorChoices.value, [name]: on })}
          />
        </li>
      ))}
    </ul>
  );
}
