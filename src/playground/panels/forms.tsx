import type { VNode } from 'preact';
import type { Suggestion } from '../api/types.js';

/** An upload's options as one query string, which is how curl and an `.options` file take them. */
export function OptionsField({ options }: { options: string }): VNode {
  // These need no escape in a query, and are easier to read without.
  const readable = options.trim().replace(/%(3A|2C|7E)/gi, (escaped) => decodeURIComponent(escaped));
  return (
    <label class="field">
      <span>Upload options</span>
      <input
        key={readable}
        name="options"
        class="code"
        defaultValue={readable}
        placeholder="name=value&…"
        autocapitalize="off"
        spellcheck={false}
      />
    </label>
  );
}

/** Other ways to read an upload, which the service has tried. */
export function Suggestions({
  of = [],
  onPick,
}: {
  of: readonly Suggestion[] | undefined;
  onPick(options: string): void;
}): VNode {
  return (
    <>
      {of.map(({ label, options }) => (
        <button key={options} type="button" class="suggestion" title={options} onClick={() => onPick(options)}>
          {label}
        </button>
      ))}
    </>
  );
}

/** Handles a form in the page: `use` gets its fields by name, with that of the button that was pressed. */
export function submitted(use: (fields: Record<string, string>) => void): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    use(Object.fromEntries(new FormData(event.target as HTMLFormElement, event.submitter)) as Record<string, string>);
  };
}
