import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';

interface Control<Value> {
  readonly label: string;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

interface SegmentsProps<Value> extends Control<Value> {
  readonly choices: readonly Value[];
  readonly caption?: (choice: Value) => ComponentChildren;
  /** Leaves the label to screen readers. */
  readonly bare?: boolean;
}

/** Radio buttons that look like one switch. */
export function Segments<Value extends string | number>(props: SegmentsProps<Value>): VNode {
  const { label, value, onChange, choices, caption = String, bare } = props;
  const name = useId();
  return (
    <div class={bare ? undefined : 'row'} role="radiogroup" aria-label={label}>
      {!bare && <span>{label}</span>}
      <div class="segments">
        {choices.map((choice) => (
          <label key={choice}>
            <input type="radio" name={name} checked={choice === value} onChange={() => onChange(choice)} />
            {caption(choice)}
          </label>
        ))}
      </div>
    </div>
  );
}

interface SliderProps extends Control<number> {
  readonly min?: number;
  readonly max: number;
  readonly step: number;
  /** The value in words. */
  readonly shown: string;
}

export function Slider({ label, onChange, shown, ...range }: SliderProps): VNode {
  return (
    <label class="row slider">
      <span>{label}</span>
      <input
        type="range"
        {...range}
        aria-valuetext={shown}
        onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
      />
      <span aria-hidden="true">{shown}</span>
    </label>
  );
}

export function Check({ label, value, onChange }: Control<boolean>): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      <span>{label}</span>
    </label>
  );
}
