import type { VNode } from 'preact';
import { addPlace } from '../model/features.js';
import { ends, moveEnd } from '../model/markers.js';
import { mapId, site } from '../model/open-map.js';
import { foundPlaces, type PlaceRow, placeRows, placeSearch, titleOf, unnamedCell } from '../model/places.js';
import { floorTitle } from '../model/site.js';
import { endsNeeded } from '../model/topic.js';
import { amount } from '../model/words.js';
import { Dialog } from './dialog.js';
import { FeatureRow } from './feature-panel.js';

const MOST_ROWS = 50;

/** The service's limit. */
const LONGEST_LABEL = 256;

export function PlacePanel(): VNode | null {
  if (placeRows.value.length === 0) return null;
  const found = foundPlaces.value;
  return (
    <section>
      <h2>Places</h2>
      <input
        type="search"
        aria-label="Search places"
        placeholder="Search"
        value={placeSearch.value}
        onInput={({ currentTarget }) => (placeSearch.value = currentTarget.value)}
      />
      <ul class="list places">
        {found.slice(0, MOST_ROWS).map((row) => (
          <FeatureRow key={`${row.map} ${row.feature.name}`} row={row} fixed={row.map !== mapId.value}>
            <PlaceChoice {...row} />
          </FeatureRow>
        ))}
      </ul>
      {found.length === 0 && <p class="aside">No place has that in its name.</p>}
      {found.length > MOST_ROWS && <p class="aside">and {amount(found.length - MOST_ROWS)} more</p>}
    </section>
  );
}

function PlaceChoice({ map, feature: place }: PlaceRow): VNode {
  const title = titleOf(place);
  return (
    <>
      <span class="name" title={place.name}>
        {title} {site.value && <span class="aside">{floorTitle(map)}</span>}
      </span>
      {endsNeeded().map((end) => (
        <button
          key={end}
          type="button"
          class="small"
          aria-label={`${end === 'start' ? 'From' : 'To'} ${title}`}
          aria-pressed={ends.value[end]?.map === map && ends.value[end].at === place.name}
          onClick={() => moveEnd(end, place.name, map)}
        >
          {end === 'start' ? 'From' : 'To'}
        </button>
      ))}
    </>
  );
}

export function PlaceDialog(): VNode | null {
  const cell = unnamedCell.value;
  if (cell === undefined) return null;
  const close = (): void => {
    unnamedCell.value = undefined;
  };
  const add = ({ label }: Record<string, string>): void => {
    close();
    addPlace(cell, label.trim());
  };
  return (
    <Dialog
      title="A new place"
      onSubmit={add}
      onCancel={close}
      buttons={
        <button type="submit" class="primary">
          Add the place
        </button>
      }
    >
      <label class="field">
        <span>What is it called?</span>
        <input name="label" required maxLength={LONGEST_LABEL} autocomplete="off" />
      </label>
    </Dialog>
  );
}
