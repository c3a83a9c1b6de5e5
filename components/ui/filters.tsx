import type { ReactNode } from 'react';

export function FilterBar({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap items-center gap-2">{children}</div>;
}

interface SelectProps<Value extends string> {
  label: string;
  /** The choice that clears the filter, if it can be cleared. */
  unset?: string;
  /** What a value that is not among the options is called. It stays on offer, so that no filter is in force unseen. */
  other?: string;
  /** For choices that differ only at their end, and so must not be cut short. */
  wide?: boolean;
  options: readonly (Value | readonly [value: Value, text: string])[];
  value: Value | null;
  onChange(value: Value | null): unknown;
}

export function Select<Value extends string>({
  label,
  unset,
  other,
  wide,
  options,
  value,
  onChange,
}: SelectProps<Value>): ReactNode {
  const texts = new Map<Value, string>(
    options.map((option) => (typeof option === 'string' ? [option, option] : option)),
  );
  if (value && !texts.has(value)) texts.set(value, other ?? value);
  return (
    <select
      aria-label={label}
      className={`control max-w-full max-sm:grow ${wide ? '' : 'max-sm:min-w-0 max-sm:basis-36 sm:max-w-56'}`}
      value={value ?? ''}
      onChange={(event) => onChange((event.target.value as Value) || null)}
    >
      {unset && <option value="">{unset}</option>}
      {[...texts].map(([choice, text]) => (
        <option key={choice} value={choice}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Search({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string | null;
  onChange(value: string | null): unknown;
}): ReactNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      className="control placeholder:text-soft w-full sm:w-64"
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value || null)}
    />
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: NoInfer<Value>;
  onChange(value: NoInfer<Value>): unknown;
}

/** A row of buttons of which one is pressed. */
export function Choice<Value extends string>({
  label,
  options,
  value,
  onChange,
}: ChoiceProps<Value>): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      className="bg-raised inline-flex flex-wrap gap-0.5 rounded-md border p-0.5"
    >
      {(Object.entries(options) as [Value, string][]).map(([option, text]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className="text-soft aria-pressed:bg-surface aria-pressed:text-ink h-6.5 rounded px-2.5 font-medium aria-pressed:shadow-sm"
        >
          {text}
        </button>
      ))}
    </div>
  );
}
