import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { submitted } from './forms.js';
import { Prose } from './prose.js';

interface DialogProps {
  readonly title: string;
  readonly problem?: string;
  readonly children?: ComponentChildren;
  readonly buttons: ComponentChildren;
  readonly onSubmit: (fields: Record<string, string>) => void;
  readonly onCancel: () => void;
}

/** A form, perhaps to cure a problem. It is open for as long as it is rendered. */
export function Dialog({ title, problem, children, buttons, onSubmit, onCancel }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onCancel}>
      <form onSubmit={submitted(onSubmit)}>
        <h2>{title}</h2>
        {problem && (
          <p class="problem" role="alert">
            <Prose text={problem} />
          </p>
        )}
        {children}
        <div class="actions">
          {buttons}
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        </div>
      </form>
    </dialog>
  );
}
