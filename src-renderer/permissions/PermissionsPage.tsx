import { Ban, Check, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { Await } from "../controls/Await.tsx";
import { Entry } from "../controls/Entry.tsx";
import { formatTime } from "../controls/format.ts";
import { Section } from "../controls/Section.tsx";
import { Visible } from "../controls/Visible.tsx";
import { useStore } from "../state/store.ts";
import { useCommand } from "../state/useCommand.ts";
import { GrantButtons } from "./GrantButtons.tsx";
import { Grants } from "./Grants.tsx";

const decisions = {
  approve: { icon: Check, tone: "good", word: "Approved" },
  deny: { icon: Ban, tone: "bad", word: "Denied" },
  edit: { icon: Pencil, tone: "muted", word: "Edited" },
};

export function PermissionsPage(): ReactNode {
  const history = useCommand(
    "approvals.history",
    {},
    useStore(({ approvals }) => approvals.length),
  );
  return (
    <>
      <Section
        title="Granted folders"
        hint="The model reads these without asking, and nothing else. Every write asks, every time."
      >
        <Grants />
        <GrantButtons />
      </Section>
      <Section title="Your answers">
        <Await loaded={history}>
          {(answers) =>
            answers.length === 0 ? (
              <p className="card empty">What you approve or deny will be listed here.</p>
            ) : (
              <ul className="list">
                {answers.map(({ title, decision, note, server, answeredAt }) => {
                  const { word, ...look } = decisions[decision];
                  return (
                    <Entry
                      key={answeredAt + title}
                      {...look}
                      title={<Visible text={title} />}
                      detail={[word, server, note && `“${note}”`].filter(Boolean).join(" · ")}
                    >
                      <small>{formatTime(answeredAt)}</small>
                    </Entry>
                  );
                })}
              </ul>
            )
          }
        </Await>
      </Section>
    </>
  );
}
