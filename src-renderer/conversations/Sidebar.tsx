import "./conversations.css";
import { Search, Settings, SquarePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Callout } from "../controls/Callout.tsx";
import { Choice } from "../controls/Choice.tsx";
import { moveFocusByArrows } from "../controls/moveFocusByArrows.ts";
import { shortcut } from "../shell/shortcut.ts";
import { setState, useStore } from "../state/store.ts";
import { useCommand } from "../state/useCommand.ts";
import { ConversationRow } from "./ConversationRow.tsx";
import { loadOlderConversations, startNewConversation } from "./conversationActions.ts";

export function Sidebar(): ReactNode {
  const conversations = useStore((state) => state.conversations);
  const current = useStore((state) => state.page?.conversation);
  const [query, setQuery] = useState("");
  const search = useCommand(
    "conversations.search",
    query.trim() ? { query } : null,
    query && conversations.map(({ title }) => title),
  );
  const rows = search.value ?? conversations.map((conversation) => ({ conversation, snippet: "" }));
  const periods = Map.groupBy(rows, ({ conversation }) =>
    search.value ? "Results" : periodOf(conversation.updatedAt),
  );

  return (
    <nav className="sidebar" aria-label="Conversations" onKeyDown={(event) => moveFocusByArrows(event, "input, .open")}>
      <Choice icon={SquarePen} note={shortcut("N")} onClick={startNewConversation}>
        New conversation
      </Choice>
      <div className="search">
        <Search />
        <input
          id="search"
          type="search"
          aria-label="Search conversations"
          placeholder="Search"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
      </div>
      <div
        className="conversations"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          if (!query && scrollHeight - scrollTop < clientHeight * 2) void loadOlderConversations();
        }}
      >
        {search.error && <Callout tone="error">{search.error}</Callout>}
        {[...periods].map(([period, hits]) => (
          <section key={period}>
            <h2>{period}</h2>
            <ul>
              {hits.map(({ conversation, snippet }) => (
                <ConversationRow
                  key={conversation.id}
                  conversation={conversation}
                  snippet={snippet}
                  isCurrent={conversation.id === current}
                  isTabStop={conversation.id === current || conversation === rows[0]?.conversation}
                />
              ))}
            </ul>
          </section>
        ))}
        {rows.length === 0 && (
          <p className="empty">{query ? "Nothing matches. Try fewer words." : "No conversations yet."}</p>
        )}
      </div>
      <Choice icon={Settings} note={shortcut(",")} onClick={() => setState({ screen: "models" })}>
        Settings
      </Choice>
    </nav>
  );
}

function periodOf(time: number): string {
  const daysAgo = Math.ceil((new Date().setHours(0, 0, 0, 0) - time) / 86_400_000);
  return daysAgo <= 0 ? "Today" : daysAgo === 1 ? "Yesterday" : daysAgo <= 7 ? "Past week" : "Earlier";
}
