import type { VNode } from 'preact';
import { readAddress } from '../model/address.js';
import { mapIds, opening, siteIds, visit } from '../model/library.js';
import { mapId, site } from '../model/open-map.js';
import { FilePicker } from './file-inputs.js';

export function Header(): VNode {
  return (
    <header class="header">
      <h1>
        <img src="playground/icon.svg" alt="" width="28" height="28" />
        <span>pathbake</span>
      </h1>
      <MapPicker />
      <FilePicker label="Upload a map" />
      <span class="aside">or drop files anywhere</span>
      <a href="docs">API docs</a>
    </header>
  );
}

/** Each value is an address. */
function MapPicker(): VNode {
  const { site: siteId, id = '' } = opening.value ?? { site: site.value?.id, id: mapId.value };
  const picked = siteId ? `site/${siteId}` : id;
  const isListed = siteId ? siteIds.value.includes(siteId) : mapIds.value?.includes(id);
  return (
    <label class="map-picker">
      <span>Map</span>
      <select value={picked} onChange={({ currentTarget }) => visit(readAddress(currentTarget.value))}>
        {!isListed && <option value={picked}>{(siteId ?? id) || 'none'}</option>}
        {siteIds.value.length > 0 && (
          <optgroup label="Sites of several floors">
            {siteIds.value.map((each) => (
              <option key={each} value={`site/${each}`}>
                {each}
              </option>
            ))}
          </optgroup>
        )}
        <optgroup label="Maps">
          {mapIds.value?.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </optgroup>
      </select>
    </label>
  );
}
