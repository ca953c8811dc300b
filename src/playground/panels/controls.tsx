import type { ComponentChildren, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { dismissRemarks, notify } from '../model/notice.js';
import { Icon, type IconName } from './icon.js';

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
  readonly step: number | 'any';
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

interface NumberFieldProps extends Control<number | undefined> {
  readonly placeholder?: string;
  readonly min?: number;
  readonly max?: number;
  readonly whole?: boolean;
  /** Whether emptying it means anything. If not, it goes back to its value. */
  readonly optional?: boolean;
}

/** It holds what is being typed against changes from elsewhere, and passes on only a number that is in range. */
export function NumberField({ label, value, onChange, whole, optional, ...limits }: NumberFieldProps): VNode {
  const [typed, setTyped] = useState<string>();
  const commit = (input: HTMLInputElement): void => {
    if (!input.validity.valid) notify(`${label} was not changed. ${input.validationMessage}`);
    else if (input.value !== '' || optional) {
      dismissRemarks();
      onChange(input.value === '' ? undefined : input.valueAsNumber);
    }
    setTyped(undefined);
  };
  return (
    <input
      type="number"
      aria-label={label}
      step={whole ? 1 : 'any'}
      {...limits}
      value={typed ?? value ?? ''}
      onFocus={({ currentTarget }) => currentTarget.select()}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onChange={({ currentTarget }) => commit(currentTarget)}
    />
  );
}

interface AmountProps extends Control<number> {
  readonly min?: number;
  /** Of the slider. More can be typed. */
  readonly max: number;
  readonly step: number;
  readonly whole?: boolean;
}

/** A slider, and a field for the same number. */
export function Amount({ label, value, onChange, min = 0, whole, ...range }: AmountProps): VNode {
  return (
    <div class="row slider amount">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        {...{ min, ...range, value }}
        onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
      />
      <NumberField {...{ label, value, min, whole }} onChange={(typed) => onChange(typed ?? value)} />
    </div>
  );
}

export function IconButton({
  label,
  icon,
  ...button
}: {
  label: string;
  icon: IconName;
  onClick(): void;
  disabled?: boolean;
}): VNode {
  return (
    <button type="button" class="plain" aria-label={label} title={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}
