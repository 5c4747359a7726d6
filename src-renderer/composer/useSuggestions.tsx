import { Box, File, type LucideIcon, SquareSlash } from "lucide-react";
import type { ServerPrompt } from "../../src-main/protocol/servers.ts";
import { markHiddenInLine } from "../../src-main/protocol/visible.ts";
import { closeDialog, Dialog } from "../controls/Dialog.tsx";
import { SchemaForm } from "../controls/SchemaForm.tsx";
import { invoke } from "../state/invoke.ts";
import { currentSettings, showDialog, useStore } from "../state/store.ts";
import { useCommand } from "../state/useCommand.ts";
import { attach, changeDraft } from "./draft.ts";

type Suggestion = { icon: LucideIcon; label: string; note?: string; choose(): unknown };

/** After a leading "/": the servers' prompts. After "@": granted files and the servers' resources. */
export function useSuggestions(text: string, caret: number): Suggestion[] {
  const { serversOff } = useStore(currentSettings);
  const servers = useStore((state) => state.servers).filter(({ config }) => !serversOff.includes(config.name));
  const command = /^\/(\S*)$/.exec(text.slice(0, caret))?.[1];
  const mention = /(?<![\w@])@([^\s@]*)$/.exec(text.slice(Math.max(0, caret - 200), caret))?.[1];
  const files = useCommand("files.suggest", mention === undefined ? null : { query: mention }).value ?? [];
  const fits = ({ name }: { name: string }): boolean =>
    name.toLowerCase().includes((command ?? mention ?? "").toLowerCase());

  if (command !== undefined) {
    const prompts = servers.flatMap(({ config, prompts }) =>
      prompts.filter(fits).map((prompt) => ({
        icon: SquareSlash,
        label: prompt.name,
        note: `${config.name} · ${prompt.description}`,
        choose: () => fillInPrompt(config.name, prompt, text.slice(caret)),
      })),
    );
    return prompts.slice(0, 10);
  }
  if (mention === undefined) return [];
  const replaceMention = (words: string): void =>
    changeDraft({ text: text.slice(0, caret - mention.length - 1) + words + text.slice(caret) });
  const resources = servers.flatMap(({ config: { name: server }, resources }) =>
    resources.filter(fits).map(({ name, uri }) => ({
      icon: Box,
      label: name,
      note: `${server} · ${uri}`,
      choose: async () => {
        replaceMention("");
        attach(await invoke("servers.readResource", { server, uri }));
      },
    })),
  );
  const paths = files.slice(0, 7).map((path) => ({
    icon: File,
    label: markHiddenInLine(path),
    choose: () => {
      replaceMention(`${path} `);
      attach({ type: "file", path });
    },
  }));
  return [...paths, ...resources].slice(0, 10);
}

/** The prompt's text goes into the draft, where the user reads it before it is sent. */
async function fillInPrompt(server: string, prompt: ServerPrompt, rest: string): Promise<void> {
  const fill = async (values: object): Promise<void> => {
    const text = await invoke("servers.getPrompt", { server, prompt: prompt.name, arguments: { ...values } });
    changeDraft({ text: text + rest });
    closeDialog();
  };
  if (prompt.arguments.length === 0) return fill({});
  const schema = {
    properties: Object.fromEntries(
      prompt.arguments.map(({ name, description }) => [name, { type: "string", description }]),
    ),
    required: prompt.arguments.filter(({ required }) => required).map(({ name }) => name),
  };
  showDialog(
    <Dialog caption={`A prompt from ${server}`} title={prompt.name}>
      <SchemaForm schema={schema} submit="Insert" onCancel={closeDialog} onSubmit={fill}>
        <p className="muted">{prompt.description}</p>
      </SchemaForm>
    </Dialog>,
  );
}
