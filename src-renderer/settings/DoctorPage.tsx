import { CircleAlert, CircleCheck, RotateCw, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Await } from "../controls/Await.tsx";
import { Entry } from "../controls/Entry.tsx";
import { Section } from "../controls/Section.tsx";
import { useCommand } from "../state/useCommand.ts";

const states = {
  ok: { icon: CircleCheck, tone: "good", word: "Works" },
  warning: { icon: TriangleAlert, tone: "caution", word: "Warning" },
  broken: { icon: CircleAlert, tone: "bad", word: "Broken" },
};

export function DoctorPage(): ReactNode {
  const findings = useCommand("app.doctor", {});
  return (
    <Section
      title="This machine"
      hint="What works here, and how to mend what does not."
      action={
        <button type="button" aria-busy={findings.isLoading} onClick={findings.reload}>
          <RotateCw /> Check again
        </button>
      }
    >
      <Await loaded={findings}>
        {(findings) => (
          <ul className="list">
            {findings.map(({ subject, state, detail, remedy }) => {
              const { word, ...look } = states[state];
              return (
                <Entry
                  key={subject + detail}
                  {...look}
                  title={subject}
                  detail={
                    <>
                      {detail}
                      {remedy && <p className="remedy">{remedy}</p>}
                    </>
                  }
                >
                  <span className={`badge ${look.tone}`}>{word}</span>
                </Entry>
              );
            })}
          </ul>
        )}
      </Await>
    </Section>
  );
}
