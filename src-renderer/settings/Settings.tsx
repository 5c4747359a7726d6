import { ArrowLeft, Cpu, Globe, type LucideIcon, Plug, ShieldCheck, Stethoscope } from "lucide-react";
import type { ReactNode } from "react";
import { WaitingApprovals } from "../approvals/WaitingApprovals.tsx";
import { Choice } from "../controls/Choice.tsx";
import { moveFocusByArrows } from "../controls/moveFocusByArrows.ts";
import { ModelsPage } from "../models/ModelsPage.tsx";
import { PermissionsPage } from "../permissions/PermissionsPage.tsx";
import { ServersPage } from "../servers/ServersPage.tsx";
import { type SettingsPage, setState } from "../state/store.ts";
import { DoctorPage } from "./DoctorPage.tsx";
import { WebSearchPage } from "./WebSearchPage.tsx";

const pages: Record<SettingsPage, { title: string; icon: LucideIcon; Page(): ReactNode }> = {
  models: { title: "Models", icon: Cpu, Page: ModelsPage },
  servers: { title: "MCP servers", icon: Plug, Page: ServersPage },
  permissions: { title: "Permissions", icon: ShieldCheck, Page: PermissionsPage },
  web: { title: "Web search", icon: Globe, Page: WebSearchPage },
  doctor: { title: "Doctor", icon: Stethoscope, Page: DoctorPage },
};

export function Settings({ page }: { page: SettingsPage }): ReactNode {
  const { title, Page } = pages[page];
  return (
    <>
      <nav className="sidebar" aria-label="Settings" onKeyDown={(event) => moveFocusByArrows(event, "button")}>
        <Choice icon={ArrowLeft} onClick={() => setState({ screen: "chat" })}>
          Back to conversations
        </Choice>
        <h2>Settings</h2>
        {Object.entries(pages).map(([name, { title, icon }]) => (
          <Choice
            key={name}
            icon={icon}
            aria-current={name === page && "page"}
            autoFocus={name === page}
            onClick={() => setState({ screen: name as SettingsPage })}
          >
            {title}
          </Choice>
        ))}
      </nav>
      <main key={page} className="page">
        <div className="column">
          <h1>{title}</h1>
          <WaitingApprovals />
          <Page />
        </div>
      </main>
    </>
  );
}
