import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { bakeFiles } from '../model/bake.js';
import { attempt } from '../model/notice.js';
import { Icon } from './icon.js';

/** Takes files that are dropped anywhere on the page. */
export function DropZone(): VNode | null {
  const [isHovering, setHovering] = useState(false);
  useEffect(() => {
    const onFiles = (type: 'dragover' | 'dragleave' | 'drop', handle: (files: FileList) => void): void =>
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event.dataTransfer.files);
      });
    onFiles('dragover', () => setHovering(true));
    onFiles('dragleave', () => setHovering(false));
    onFiles('drop', (files) => {
      setHovering(false);
      attempt(() => bakeFiles([...files]));
    });
  }, []);
  return isHovering ? <div class="drop-zone">Drop to bake</div> : null;
}

export function FilePicker({ label }: { label: string }): VNode {
  const take = (input: HTMLInputElement): void => {
    const files = [...(input.files ?? [])];
    // Emptied, so that the same file can be chosen again.
    input.value = '';
    if (files.length > 0) attempt(() => bakeFiles(files));
  };
  return (
    <label class="button primary">
      <Icon name="upload" />
      {label}
      <input type="file" multiple class="unseen" onChange={({ currentTarget }) => take(currentTarget)} />
    </label>
  );
}
