import { Ban, Pin, Sparkles, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Await } from "../controls/Await.tsx";
import { Choice } from "../controls/Choice.tsx";
import { Popover } from "../controls/Popover.tsx";
import { useStore } from "../state/store.ts";
import { useCommand } from "../state/useCommand.ts";
import { changeDraft, currentDraft } from "./draft.ts";

const modes = [
  { mode: "auto", icon: Sparkles, label: "Auto", note: "The model decides" },
  { mode: "required", icon: Wrench, label: "Tool required", note: "It must call one" },
  { mode: "none", icon: Ban, label: "No tools", note: "It only answers" },
] as const;

export function ToolChoicePicker(): ReactNode {
  const toolChoice = useStore((state) => currentDraft(state).toolChoice);
  const chosen =
    typeof toolChoice === "object" ? toolChoice.name : modes.find(({ mode }) => mode === toolChoice)?.label;
  return (
    <Popover
      label="Tool choice for the next message"
      className={toolChoice === "auto" ? "ghost" : "ghost active"}
      panelClass="above"
      face={
        <>
          <Wrench /> <span className="clip">{chosen}</span>
        </>
      }
    >
      {modes.map(({ mode, icon, label, note }) => (
        <Choice
          key={mode}
          icon={icon}
          note={note}
          aria-current={mode === toolChoice}
          onClick={() => changeDraft({ toolChoice: mode })}
        >
          {label}
        </Choice>
      ))}
      <hr />
      <small>Or make it call this tool</small>
      <PinnableTools pinned={typeof toolChoice === "object" ? toolChoice.name : undefined} />
    </Popover>
  );
}

function PinnableTools({ pinned }: { pinned?: string }): ReactNode {
  const tools = useCommand("tools.list", { conversation: useStore((state) => state.page?.conversation) });
  return (
    <Await loaded={tools}>
      {(tools) =>
        tools.map(({ name, server }) => (
          <Choice
            key={name}
            icon={Pin}
            note={server}
            aria-current={name === pinned}
            onClick={() => changeDraft({ toolChoice: { name } })}
          >
            {name}
          </Choice>
        ))
      }
    </Await>
  );
}
