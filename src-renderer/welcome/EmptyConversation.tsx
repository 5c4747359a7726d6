import { FilePlus, FolderTree, Search } from "lucide-react";
import type { ReactNode } from "react";
import { changeDraft } from "../composer/draft.ts";
import { focusComposer } from "../conversations/conversationActions.ts";
import { GrantButtons } from "../permissions/GrantButtons.tsx";
import { useStore } from "../state/store.ts";
import { Logo } from "./Logo.tsx";

const openings = [
  { icon: FolderTree, label: "See what is there", text: "What files are in my folder?" },
  { icon: Search, label: "Find something", text: "Which files mention " },
  { icon: FilePlus, label: "Write a file", text: "Create a file named " },
];

export function EmptyConversation(): ReactNode {
  const hasFolder = useStore(({ grants }) => grants.length > 0);
  const begin = (text: string): void => {
    changeDraft({ text });
    focusComposer();
  };
  return (
    <div className="greeting grow">
      <Logo />
      <h2>What needs doing?</h2>
      <p className="muted">
        {hasFolder
          ? "Ask about a document, count things in a table, or tidy a folder. You see each change before it is made."
          : "Ask anything, or grant a folder so that the model can work with your files."}
      </p>
      {hasFolder ? (
        <div className="row wrap">
          {openings.map(({ icon: Icon, label, text }) => (
            <button key={label} type="button" onClick={() => begin(text)}>
              <Icon /> {label}
            </button>
          ))}
        </div>
      ) : (
        <GrantButtons />
      )}
    </div>
  );
}
