import type { VNode } from 'preact';
import { downloadCopy } from '../api/downloads.js';
import type { MapDescription } from '../api/types.js';
import { lacksFiles } from '../model/bake.js';
import { attempt } from '../model/notice.js';
import { type Consultation, consultation } from '../model/upload.js';
import { count, listed } from '../model/words.js';
import { Dialog } from './dialog.js';
import { FilePicker } from './file-inputs.js';
import { OptionsField, Suggestions } from './forms.js';

export function UploadDialog(): VNode | null {
  const asking = consultation.value;
  if (asking === undefined) return null;
  const { obstacle } = asking;
  if (obstacle.kind === 'refused') return <Refusal {...asking} {...obstacle} />;
  return obstacle.kind === 'taken' ? <Taken {...asking} {...obstacle} /> : <Lossy {...asking} {...obstacle} />;
}

function Refusal(props: Consultation & { problem: string; isNew: boolean }): VNode {
  const { upload, obstacle, answer, problem, isNew } = props;
  return (
    <Dialog
      title={`Could not bake ${listed(upload.files.map(({ name }) => name))}`}
      problem={problem}
      onSubmit={({ id = upload.id, options }) => answer({ ...upload, id, options })}
      onCancel={() => answer()}
      buttons={
        <>
          {lacksFiles(props) && <FilePicker label="Add a file" />}
          <button type="submit" class={lacksFiles(props) ? undefined : 'primary'}>
            Try again
          </button>
        </>
      }
    >
      <Suggestions of={obstacle.suggestions} onPick={(options) => answer({ ...upload, options })} />
      {isNew && <NameField id={upload.id} />}
      <OptionsField options={upload.options} />
    </Dialog>
  );
}

function Taken({ upload, answer, stored }: Consultation & { stored: MapDescription }): VNode {
  const features = featuresOf(stored);
  const submit = ({ id, replace, keep }: Record<string, string>): void =>
    answer({ ...upload, id, overwrites: replace ? stored : undefined, keepsFeatures: Boolean(keep) });
  return (
    <Dialog
      title={`There is a map called ${stored.id} already`}
      problem={`Give yours another name, or replace that one for good${stored.edited ? ', with its paint' : ''}.`}
      onSubmit={submit}
      onCancel={() => answer()}
      buttons={
        <>
          <button type="submit" class="primary">
            Use this name
          </button>
          <button type="submit" name="replace" value="true">
            Replace it
          </button>
          <CopyButton id={stored.id} />
        </>
      }
    >
      <NameField id={upload.id} />
      {features && (
        <label class="check">
          <input type="checkbox" name="keep" />
          <span>Keep its {features} on the new map. Otherwise they are removed.</span>
        </label>
      )}
    </Dialog>
  );
}

function Lossy({ upload, answer, stored }: Consultation & { stored: MapDescription }): VNode {
  const features = featuresOf(stored);
  const harms = [
    stored.edited && 'Baking again wipes what has been painted on this map.',
    features && `Its ${features} will stay, but lie wrongly if the size or the scale changes.`,
  ];
  return (
    <Dialog
      title="This cannot be undone"
      problem={harms.filter(Boolean).join(' ')}
      onSubmit={() => answer({ ...upload, overwrites: stored })}
      onCancel={() => answer()}
      buttons={
        <>
          <button type="submit" class="primary">
            Bake anyway
          </button>
          <CopyButton id={stored.id} />
        </>
      }
    />
  );
}

function NameField({ id }: { id: string }): VNode {
  return (
    <label class="field">
      <span>Name</span>
      <input name="id" required maxLength={128} pattern="[A-Za-z0-9][\w.\-]*" defaultValue={id} />
    </label>
  );
}

function CopyButton({ id }: { id: string }): VNode {
  return (
    <button type="button" onClick={() => attempt(() => downloadCopy(id))}>
      Download a copy
    </button>
  );
}

function featuresOf({ zones, links, places }: MapDescription): string {
  return listed([
    zones > 0 && count(zones, 'door'),
    links > 0 && count(links, 'link'),
    places > 0 && count(places, 'place'),
  ]);
}
