import type { VNode } from 'preact';
import { isCutOff } from '../model/live.js';
import { dismiss, type Notice, notices } from '../model/notice.js';
import { map } from '../model/open-map.js';
import { baking, consultation } from '../model/upload.js';
import { count } from '../model/words.js';
import { isSaved, isSaving } from '../model/writes.js';
import { IconButton } from './controls.js';
import { Prose } from './prose.js';

/** What the page has to say, over a corner of the map. */
export function Messages(): VNode {
  return (
    <div class="messages">
      <WarningsButton />
      <div class="save-state" role="status" aria-label="Saving">
        <SaveState />
      </div>
      {notices.value.map((notice) => (
        <NoticeBox key={notice.text} notice={notice} />
      ))}
    </div>
  );
}

function SaveState(): VNode | null {
  if (consultation.value) return null;
  if (baking.value) {
    return (
      <p>
        Baking…
        <button type="button" onClick={() => baking.value?.abort()}>
          Cancel
        </button>
      </p>
    );
  }
  if (isSaving.value) return <p>Saving…</p>;
  if (isCutOff.value && map.value) return <p>Offline: the map may be out of date</p>;
  if (!isSaved.value) return null;
  return (
    <p key="saved" class="brief">
      Saved
    </p>
  );
}

/** The warnings themselves may be out of sight, at the foot of the panels. */
function WarningsButton(): VNode | null {
  const warnings = map.value?.warnings.length ?? 0;
  if (warnings === 0) return null;
  return (
    <button type="button" class="warning" onClick={() => document.querySelector<HTMLElement>('.bake')?.focus()}>
      {count(warnings, 'warning')}
    </button>
  );
}

function NoticeBox({ notice }: { notice: Notice }): VNode {
  const close = (): void => dismiss((other) => other === notice);
  const retry = (): void => {
    close();
    notice.retry?.();
  };
  return (
    <div class="notice problem" role="alert">
      <p>
        <Prose text={notice.text} />
      </p>
      {notice.retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
      <IconButton label="Dismiss" icon="close" onClick={close} />
    </div>
  );
}
