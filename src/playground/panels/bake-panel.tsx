import type { VNode } from 'preact';
import { plainly } from '../api/service.js';
import type { MapDescription } from '../api/types.js';
import { changesBetween } from '../model/options.js';
import { chosenOpacity, gridOpacity, sourcePicture } from '../model/pictures.js';
import { rebake } from '../model/rebake.js';
import { amount, count } from '../model/words.js';
import { NumberField, Slider } from './controls.js';
import { OptionsField, Suggestions, submitted } from './forms.js';
import { Prose } from './prose.js';

const PICTURE_RULES = ['auto', 'light', 'dark', 'blue', 'opaque', 'transparent'];
const PICTURE_FORMATS = ['png', 'jpeg', 'gif', 'webp', 'tiff', 'bmp', 'netpbm'];

/** How the upload was read, and the way to read it otherwise. */
export function BakePanel({ map }: { map: MapDescription }): VNode {
  const { width, height, grid, source, walkableCells, regions, warnings } = map;
  const bakeWith = (options: string): void => rebake(changesBetween(source.options, options));
  return (
    <section class="bake" tabIndex={-1}>
      <h2>Bake</h2>
      <p class="aside">
        {width} × {height} {grid} cells, read from {source.format} by the rule <b>{source.rule}</b>.{' '}
        {amount(walkableCells)} are walkable, in {count(regions, 'region')}.
      </p>
      {warnings.map(({ code, message, suggestions }) => (
        <div key={code} class="warning">
          <p>
            <Prose text={plainly(message)} />
          </p>
          <Suggestions of={suggestions} onPick={bakeWith} />
        </div>
      ))}
      {sourcePicture.value && <OpacitySlider />}
      {PICTURE_FORMATS.includes(source.format) && (
        <>
          <RulePicker options={source.options} />
          <WallWidth options={source.options} />
        </>
      )}
      <form key={map.id} onSubmit={submitted(({ options }) => bakeWith(options))}>
        <OptionsField options={source.options} />
        <button type="submit">Bake again</button>
      </form>
    </section>
  );
}

function OpacitySlider(): VNode {
  return (
    <Slider
      label="Show grid"
      max={1}
      step={0.05}
      value={gridOpacity.value}
      shown={`${Math.round(gridOpacity.value * 100)}%`}
      onChange={(opacity) => (chosenOpacity.value = opacity)}
    />
  );
}

function RulePicker({ options }: { options: string }): VNode {
  const query = new URLSearchParams(options);
  const rule = query.get('walkable') ?? (query.has('preset') ? 'blue' : 'auto');
  const pick = (choice: string): void => {
    query.set('walkable', choice);
    // They tune the old rule, and the service refuses an option that the new one has no use for.
    if (!['auto', 'light', 'dark'].includes(choice)) query.delete('threshold');
    if (!['auto', 'blue'].includes(choice) && !query.has('terrain')) query.delete('tolerance');
    rebake(changesBetween(options, query.toString()));
  };
  return (
    <label class="row">
      <span>Walkable</span>
      <select value={rule} onChange={({ currentTarget }) => pick(currentTarget.value)}>
        {[...new Set([...PICTURE_RULES, rule])].map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    </label>
  );
}

function WallWidth({ options }: { options: string }): VNode {
  return (
    <div class="row" title="In pixels. Thinner lines, such as door arcs and labels, become floor">
      <span>Min wall</span>
      <NumberField
        whole
        label="Min wall"
        min={1}
        value={Number(new URLSearchParams(options).get('minWallPixels') ?? 1)}
        onChange={(pixels) => rebake(new Map([['minWallPixels', [String(pixels)]]]))}
      />
    </div>
  );
}
