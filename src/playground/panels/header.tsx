import type { VNode } from 'preact';
import { bakeFiles, isBaking } from '../model/bake.js';
import { mapIds, pickMap } from '../model/library.js';
import { attempt } from '../model/notice.js';
import { map } from '../model/open-map.js';
import { Icon } from './icon.js';

export function Header(): VNode {
  return (
    <header class="header">
      <h1>
        <img src="playground/icon.svg" alt="" width="28" height="28" />
        <span>pathbake</span>
      </h1>
      <MapPicker />
      <FilePicker />
      <span class="aside">or drop files anywhere</span>
      <a href="docs">API docs</a>
    </header>
  );
}

function MapPicker(): VNode {
  return (
    <label class="map-picker">
      <span>Map</span>
      <select value={map.value?.id ?? ''} onChange={({ currentTarget }) => pickMap(currentTarget.value)}>
        {map.value === undefined && <option value="">none</option>}
        {mapIds.value?.map((id) => (
          <option key={id}>{id}</option>
        ))}
      </select>
    </label>
  );
}

function FilePicker(): VNode {
  const take = (input: HTMLInputElement): void => {
    const files = [...(input.files ?? [])];
    // Emptied, so that the same file can be chosen again.
    input.value = '';
    if (files.length > 0) attempt(() => bakeFiles(files));
  };
  return (
    <label class="button primary">
      <Icon name="upload" />
      {isBaking.value ? 'Baking…' : 'Upload a map'}
      <input type="file" multiple class="unseen" onChange={({ currentTarget }) => take(currentTarget)} />
    </label>
  );
}
