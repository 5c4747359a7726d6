import type { ReactNode } from "react";

type Props<Value extends string> = {
  name: string;
  label: string;
  options: Record<Value, { label: string; hint: string }>;
  initial: Value;
  onChange?(value: Value): void;
};

export function Radios<Value extends string>({ name, label, options, initial, onChange }: Props<Value>): ReactNode {
  return (
    <fieldset className="list radios">
      <legend className="unseen">{label}</legend>
      {(Object.keys(options) as Value[]).map((value) => (
        <label key={value} className="row">
          <input
            type="radio"
            name={name}
            value={value}
            defaultChecked={value === initial}
            onChange={() => onChange?.(value)}
          />
          <span className="grow">
            {options[value].label}
            <small>{options[value].hint}</small>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
