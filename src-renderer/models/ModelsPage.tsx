import { FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { Await } from "../controls/Await.tsx";
import { Field } from "../controls/Field.tsx";
import { Form } from "../controls/Form.tsx";
import { formatBytes } from "../controls/format.ts";
import { Section } from "../controls/Section.tsx";
import { invoke } from "../state/invoke.ts";
import { useStore } from "../state/store.ts";
import { chooseModel } from "./chooseModel.ts";
import { EndpointForm } from "./EndpointForm.tsx";
import { ModelDetail } from "./ModelDetail.tsx";
import { ModelDownload } from "./ModelDownload.tsx";
import { ModelsOnDisk } from "./ModelsOnDisk.tsx";
import { useLibrary } from "./useLibrary.ts";

export function ModelsPage(): ReactNode {
  const library = useLibrary();
  const hasModel = useStore(({ model }) => model.choice !== null);
  const downloads = useStore((state) => state.downloads);
  return (
    <>
      {hasModel && (
        <Section
          title="In use"
          action={<Form submit="Check its tool calls" tone="plain" onSubmit={() => invoke("models.check", {})} />}
        >
          <div className="card">
            <ModelDetail />
          </div>
        </Section>
      )}
      <Await loaded={library}>
        {({ onDisk, recommended, suggestedEndpoint, promptCacheBytes }) => (
          <>
            <Section
              title="On this machine"
              hint="Models from Ollama, LM Studio, Jan and Hugging Face are used in place."
              action={
                <button type="button" onClick={() => chooseModel()}>
                  <FolderOpen /> Choose a GGUF file…
                </button>
              }
            >
              {onDisk.length > 0 ? (
                <ul className="list">
                  <ModelsOnDisk models={onDisk} />
                </ul>
              ) : (
                <p className="card empty">None found. Download one below.</p>
              )}
            </Section>
            <Section title="Download" hint="From Hugging Face, only when you ask.">
              <ul className="list">
                {recommended
                  .filter(({ uri }) => !onDisk.some((model) => model.uri === uri))
                  .map((model) => (
                    <ModelDownload key={model.uri} {...model} />
                  ))}
                {downloads
                  .filter(({ uri, state }) => state !== "done" && !recommended.some((model) => model.uri === uri))
                  .map(({ uri }) => (
                    <ModelDownload key={uri} uri={uri} />
                  ))}
              </ul>
              <div className="inline-form">
                <Form
                  submit="Download"
                  tone="plain"
                  onSubmit={(field) => invoke("models.download", { uri: field("uri").trim() })}
                >
                  <Field label="Another model, by name">
                    <input name="uri" required placeholder="hf:owner/repository:Q4_K_M" />
                  </Field>
                </Form>
              </div>
            </Section>
            <Section
              title="Endpoint"
              hint="Ollama, llama-server, vLLM, LM Studio or any other OpenAI-compatible server. If it is on another machine, each conversation asks before your files go to it."
            >
              <div className="card">
                <EndpointForm suggested={suggestedEndpoint} />
              </div>
            </Section>
            <Section
              title="Prompt cache"
              hint={`${formatBytes(promptCacheBytes)} of prompts that the model need not read again.`}
              action={
                <Form
                  submit="Clear the cache"
                  tone="plain"
                  onSubmit={() => invoke("models.clearCache", {}).then(library.reload)}
                />
              }
            />
          </>
        )}
      </Await>
    </>
  );
}
