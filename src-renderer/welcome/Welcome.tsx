import { ArrowRight, CircleCheck, FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { Await } from "../controls/Await.tsx";
import { Callout } from "../controls/Callout.tsx";
import { Entry } from "../controls/Entry.tsx";
import { Section } from "../controls/Section.tsx";
import { chooseModel } from "../models/chooseModel.ts";
import { describeLoad } from "../models/describeLoad.ts";
import { ModelDownload } from "../models/ModelDownload.tsx";
import { ModelsOnDisk } from "../models/ModelsOnDisk.tsx";
import { useLibrary } from "../models/useLibrary.ts";
import { GrantButtons } from "../permissions/GrantButtons.tsx";
import { Grants } from "../permissions/Grants.tsx";
import { setState, useStore } from "../state/store.ts";
import { Logo } from "./Logo.tsx";

export function Welcome(): ReactNode {
  const { choice, name, load } = useStore((state) => state.model);
  const hasModel = choice !== null && load.state !== "failed";
  return (
    <main className="page welcome">
      <div className="column">
        <div className="greeting">
          <Logo />
          <h1>Welcome to Deskhand</h1>
          <p className="muted">
            A small model on your own machine reads your files and does the chores. Nothing changes until you approve
            it.
          </p>
        </div>
        <Section title="1. Choose a model">
          {load.state === "failed" && <Callout tone="error">{load.reason}</Callout>}
          {hasModel ? (
            <ul className="list">
              <Entry icon={CircleCheck} tone="good" title={name} detail={describeLoad(load)} />
            </ul>
          ) : (
            <Candidates />
          )}
          <div className="row">
            <button type="button" onClick={() => chooseModel()}>
              <FolderOpen /> Choose a GGUF file…
            </button>
            <button type="button" className="ghost" onClick={() => setState({ screen: "models" })}>
              More models and endpoints
            </button>
          </div>
        </Section>
        <Section title="2. Grant a folder" hint="The model sees only the folders that you grant.">
          <Grants />
          <GrantButtons />
        </Section>
        <div className="actions">
          <button type="button" className={hasModel ? "primary" : "ghost"} onClick={() => setState({ screen: "chat" })}>
            {hasModel ? "Start" : "Skip for now"} <ArrowRight />
          </button>
        </div>
      </div>
    </main>
  );
}

function Candidates(): ReactNode {
  return (
    <Await loaded={useLibrary()}>
      {({ recommended, onDisk }) => {
        const best = recommended.find(({ fits }) => fits) ?? recommended[0];
        return (
          <ul className="list">
            {best && !onDisk.some(({ uri }) => uri === best.uri) && <ModelDownload {...best} isPrimary />}
            <ModelsOnDisk models={onDisk.filter(({ fits }) => fits).slice(0, 4)} />
          </ul>
        );
      }}
    </Await>
  );
}
