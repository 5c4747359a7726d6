import { type ComponentProps, type ReactNode, useState } from "react";
import type { Arguments } from "../../src-main/protocol/items.ts";
import { Form } from "./Form.tsx";
import { type FieldSchema, SchemaField } from "./SchemaField.tsx";

type Props = Omit<ComponentProps<typeof Form>, "onSubmit"> & {
  schema: { properties?: Record<string, FieldSchema>; required?: string[] };
  onSubmit(values: Arguments): unknown;
};

/** A form for a JSON Schema of an object. A field that is not touched keeps its default exactly. */
export function SchemaForm({
  schema: { properties = {}, required = [] },
  onSubmit,
  children,
  ...form
}: Props): ReactNode {
  const [changes, setChanges] = useState<Arguments>({});
  const fields = Object.entries(properties).map(([name, schema]) => {
    const isRequired = required.includes(name);
    const unchanged = schema.default === undefined && isRequired && schema.type === "boolean" ? false : schema.default;
    return { name, schema, isRequired, value: Object.hasOwn(changes, name) ? changes[name] : unchanged };
  });
  const filled = fields.filter(({ value }) => value !== undefined).map(({ name, value }) => [name, value]);
  return (
    <Form {...form} onSubmit={() => onSubmit(Object.fromEntries(filled))}>
      {children}
      {fields.map((field) => (
        <SchemaField
          key={field.name}
          {...field}
          onChange={(value) => setChanges({ ...changes, [field.name]: value })}
        />
      ))}
    </Form>
  );
}
