import { type ReactNode, useState } from "react";
import type { SearchProvider } from "../../src-main/protocol/web.ts";
import { Await } from "../controls/Await.tsx";
import { Field } from "../controls/Field.tsx";
import { Form } from "../controls/Form.tsx";
import { Radios } from "../controls/Radios.tsx";
import { Section } from "../controls/Section.tsx";
import { invoke } from "../state/invoke.ts";
import { notify } from "../state/store.ts";
import { useCommand } from "../state/useCommand.ts";

const providers = {
  none: { label: "No search", hint: "The model can still ask to fetch a page by its address." },
  searxng: { label: "SearXNG", hint: "An instance that you run or trust, with its JSON format switched on." },
  brave: { label: "Brave Search", hint: "Needs an API key from Brave." },
};

export function WebSearchPage(): ReactNode {
  return (
    <Section title="Provider" hint="Each search asks you first, and shows the whole query.">
      <Await loaded={useCommand("web.searchProvider", {})}>{(saved) => <ProviderForm saved={saved} />}</Await>
    </Section>
  );
}

function ProviderForm({ saved }: { saved: SearchProvider }): ReactNode {
  const [type, setType] = useState(saved.type);
  const save = async (field: (name: string) => string): Promise<void> => {
    const provider = type === "searxng" ? { type, url: field("url") } : { type };
    await invoke("web.setSearchProvider", { provider, apiKey: field("key") || undefined });
    notify("The search provider was saved.");
  };
  return (
    <Form submit="Save" onSubmit={save}>
      <Radios<SearchProvider["type"]>
        name="provider"
        label="Provider"
        options={providers}
        initial={saved.type}
        onChange={setType}
      />
      {type === "searxng" && (
        <Field label="Address">
          <input
            name="url"
            type="url"
            required
            defaultValue={"url" in saved ? saved.url : ""}
            placeholder="http://127.0.0.1:8888"
          />
        </Field>
      )}
      {type === "brave" && (
        <Field label="API key" hint={saved.type === "brave" ? "Left empty, the saved key is kept." : undefined}>
          <input name="key" type="password" />
        </Field>
      )}
    </Form>
  );
}
