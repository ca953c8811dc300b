import type { VNode } from 'preact';
import { answerKeyDemand, keyDemand } from '../api/key.js';
import { Dialog } from './dialog.js';

export function KeyDialog(): VNode | null {
  if (keyDemand.value === undefined) return null;
  return (
    <Dialog
      title="This service needs a key"
      problem={keyDemand.value}
      onSubmit={({ key }) => answerKeyDemand(key.trim())}
      onCancel={() => answerKeyDemand()}
      buttons={
        <button type="submit" class="primary">
          Use key
        </button>
      }
    >
      <label class="field">
        <span>Key (kept until you close this tab)</span>
        <input name="key" type="password" required pattern="[ -~]+" autocomplete="off" />
      </label>
    </Dialog>
  );
}
