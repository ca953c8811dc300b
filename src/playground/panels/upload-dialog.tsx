import type { VNode } from 'preact';
import { bake, failedUpload, isBaking } from '../model/bake.js';
import { Dialog } from './dialog.js';
import { OptionsField } from './forms.js';

export function UploadDialog(): VNode | null {
  const upload = failedUpload.value;
  if (upload === undefined) return null;
  const retry = ({ id, options, force }: Record<string, string>): void => {
    // Leave to replace one map is no leave to replace another.
    const replaces = id !== upload.id ? 'nothing' : force ? 'all' : upload.replaces;
    bake({ id, files: upload.files, options, replaces });
  };
  return (
    <Dialog
      title={`Could not bake ${upload.files.map(({ name }) => name).join(' and ')}`}
      problem={upload.problem}
      onSubmit={retry}
      onCancel={() => (failedUpload.value = undefined)}
      fields={
        <>
          <label class="field">
            <span>Name</span>
            <input name="id" required pattern="[A-Za-z0-9][\w.\-]*" defaultValue={upload.id} />
          </label>
          <OptionsField options={upload.options} />
        </>
      }
      buttons={
        <>
          <button type="submit" class="primary" disabled={isBaking.value}>
            Try again
          </button>
          {upload.clashes && (
            <button type="submit" name="force" value="true" disabled={isBaking.value}>
              Replace it
            </button>
          )}
        </>
      }
    />
  );
}
