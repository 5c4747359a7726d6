import type { ChangeEvent, ComponentProps, ReactElement, ReactNode } from "react";
import { Field } from "./Field.tsx";
import { formatJson } from "./format.ts";
import { Switch } from "./Switch.tsx";
import { toggled } from "./toggled.ts";

type Option = { const?: unknown; title?: string };
export type FieldSchema = {
  type?: unknown;
  title?: string;
  description?: string;
  default?: unknown;
  format?: string;
  minimum?: number;
  maximum?: number;
  enum?: unknown[];
  enumNames?: string[];
  oneOf?: Option[];
  anyOf?: Option[];
  items?: FieldSchema;
};

type Props = { name: string; schema: FieldSchema; isRequired: boolean; value: unknown; onChange(value: unknown): void };

const inputTypes: Record<string, string> = { email: "email", uri: "url", date: "date" };

export function SchemaField(props: Props): ReactNode {
  const { name, schema, isRequired, value, onChange } = props;
  const label = String(schema.title ?? name);
  const hint = schema.description && String(schema.description);
  if (schema.type === "boolean") return <Switch label={label} hint={hint} isOn={value === true} onChange={onChange} />;
  const options = schema.type === "array" && schema.items ? optionsOf(schema.items) : [];
  if (options.length === 0) {
    return (
      <Field label={isRequired ? label : `${label} (optional)`} hint={hint}>
        {controlFor(props)}
      </Field>
    );
  }
  const chosen = Array.isArray(value) ? value : [];
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="row wrap">
        {options.map(([option, title]) => (
          <label key={option} className="row">
            <input
              type="checkbox"
              checked={chosen.includes(option)}
              onChange={({ target }) => onChange(toggled(chosen, option, target.checked))}
            />
            {title}
          </label>
        ))}
      </div>
      {hint && <small>{hint}</small>}
    </fieldset>
  );
}

function controlFor({ schema, isRequired, value, onChange }: Props): ReactElement<ComponentProps<"input">> {
  const editing = (parse: (text: string) => unknown, text = String(value ?? "")): object => ({
    required: isRequired && schema.default === undefined,
    defaultValue: text,
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => {
      try {
        onChange(target.value === "" && !isRequired ? undefined : parse(target.value));
        target.setCustomValidity("");
      } catch {
        target.setCustomValidity("This is not valid JSON.");
      }
    },
  });
  const options = optionsOf(schema);
  if (options.length > 0) {
    return (
      <select {...editing(String)}>
        <option value="">Choose…</option>
        {options.map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    );
  }
  if (schema.type === "number" || schema.type === "integer") {
    const step = schema.type === "integer" ? 1 : "any";
    return (
      <input
        type="number"
        step={step}
        min={schema.minimum}
        max={schema.maximum}
        {...editing(Number)}
        required={isRequired}
      />
    );
  }
  if (schema.type !== "string") {
    return <textarea className="mono" placeholder="JSON" {...editing(JSON.parse, formatJson(value))} />;
  }
  const type = inputTypes[schema.format ?? ""];
  return type ? <input type={type} {...editing(String)} /> : <textarea {...editing(String)} />;
}

/** Each value with its title, where the schema allows only certain strings. */
function optionsOf({ enum: values, enumNames, oneOf, anyOf }: FieldSchema): [string, string][] {
  const options = values?.map((value, index) => ({ const: value, title: enumNames?.[index] })) ?? oneOf ?? anyOf ?? [];
  if (options.some((option) => typeof option.const !== "string")) return [];
  return options.map((option) => [String(option.const), String(option.title ?? option.const)]);
}
