import { Package, Plug } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ServerConfig, ServerEnvironment } from "../../src-main/protocol/servers.ts";
import { Await } from "../controls/Await.tsx";
import { Entry } from "../controls/Entry.tsx";
import { Form } from "../controls/Form.tsx";
import { Section } from "../controls/Section.tsx";
import { Visible } from "../controls/Visible.tsx";
import { invoke } from "../state/invoke.ts";
import { showDialog, useStore } from "../state/store.ts";
import { useCommand } from "../state/useCommand.ts";
import { commandOf } from "./describeServer.ts";
import { ServerDialog } from "./ServerDialog.tsx";

const blank: ServerConfig = {
  name: "",
  enabled: true,
  transport: { type: "stdio", command: "", args: [], env: {} },
  access: { confined: true, folders: [], write: false, network: false },
};

/** Every way in ends at the same dialog, which shows the command before it first runs. */
export function AddServer({ environment, onDone }: { environment: ServerEnvironment; onDone(): void }): ReactNode {
  const servers = useStore((state) => state.servers);
  const discovered = useCommand("servers.discover", {});
  const [pasted, setPasted] = useState<ServerConfig[]>([]);
  const review = (config: ServerConfig, onSaved?: () => void): void =>
    showDialog(<ServerDialog initial={config} environment={environment} onSaved={onSaved} />);
  const addButton = (config: ServerConfig, onSaved?: () => void): ReactNode =>
    servers.some((server) => server.config.name === config.name && commandOf(server.config) === commandOf(config)) ? (
      <span className="badge good">Added</span>
    ) : (
      <button type="button" aria-label={`Add ${config.name}`} onClick={() => review(config, onSaved)}>
        Add…
      </button>
    );
  const candidate = (config: ServerConfig, app?: string): ReactNode => (
    <Entry
      key={`${app} ${config.name}`}
      icon={Plug}
      title={<Visible text={config.name} />}
      detail={
        <code>
          <Visible text={commandOf(config)} />
        </code>
      }
    >
      {app && <span className="badge">{app}</span>}
      {addButton(config)}
    </Entry>
  );
  const read = async (json: string): Promise<void> => {
    const configs = await invoke("servers.parse", { json });
    if (configs.length === 1 && configs[0]) review(configs[0], onDone);
    else setPasted(configs);
  };

  return (
    <>
      <Section title="Presets" hint="Pinned to a version, with their reads already marked.">
        <ul className="list">
          {environment.presets.map(({ id, title, description, config }) => (
            <Entry key={id} icon={Package} title={title} detail={description}>
              {addButton(config, onDone)}
            </Entry>
          ))}
        </ul>
      </Section>
      <Section
        title="Any other server"
        hint="Paste the JSON from its instructions. Nothing runs until you have reviewed it."
      >
        <Form
          submit="Review"
          otherActions={
            <button type="button" onClick={() => review(blank, onDone)}>
              Fill in a form instead…
            </button>
          }
          onSubmit={(field) => read(field("json"))}
        >
          <textarea
            name="json"
            className="mono tall"
            aria-label="Server JSON"
            required
            placeholder={'{ "mcpServers": { "name": { "command": "npx", "args": ["-y", "package"] } } }'}
          />
        </Form>
        {pasted.length > 0 && <ul className="list">{pasted.map((config) => candidate(config))}</ul>}
      </Section>
      <Section title="From other apps" hint="Claude Desktop, Cursor, VS Code and LM Studio.">
        <Await loaded={discovered}>
          {(apps) => {
            const found = apps.flatMap(({ app, servers }) => servers.map((config) => candidate(config, app)));
            return found.length > 0 ? (
              <ul className="list">{found}</ul>
            ) : (
              <p className="card empty">None of them has a server on this machine.</p>
            );
          }}
        </Await>
      </Section>
    </>
  );
}
