import type { VNode } from 'preact';

/** A message from the service, with what stands between backticks set as code. All of it stays text. */
export function Prose({ text = '' }: { text: string | undefined }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 0 ? part : <code key={at}>{part}</code>))}</>;
}
