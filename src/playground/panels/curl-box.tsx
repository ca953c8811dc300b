import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { key } from '../api/key.js';
import { attempt } from '../model/notice.js';
import { curlLine } from '../model/question.js';
import { Icon } from './icon.js';

export function CurlBox(): VNode {
  const code = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState<string>();
  const line = curlLine.value ?? '';
  const copy = async (): Promise<void> => {
    if (!isSecureContext) {
      getSelection()?.selectAllChildren(code.current as Node);
      throw new Error('A page served without HTTPS may not copy. The command is selected: copy it yourself.');
    }
    await navigator.clipboard.writeText(line);
    setCopied(line);
  };
  return (
    <section class="curl" aria-label="The same call with curl">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard. */}
      <pre ref={code} tabIndex={0}>
        {line}
      </pre>
      <button type="button" onClick={() => attempt(copy)}>
        <Icon name="copy" />
        <span aria-live="polite">{copied === line ? 'Copied' : 'Copy'}</span>
      </button>
      {key.value && (
        <p>
          Your key is left out. Run <code>export PATHBAKE_KEY=…</code> with it first.
        </p>
      )}
    </section>
  );
}
