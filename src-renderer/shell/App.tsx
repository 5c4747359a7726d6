import "./shell.css";
import type { ReactNode } from "react";
import { ApprovalDialog } from "../approvals/ApprovalDialog.tsx";
import { Sidebar } from "../conversations/Sidebar.tsx";
import { QuestionDialog } from "../servers/QuestionDialog.tsx";
import { Settings } from "../settings/Settings.tsx";
import { useStore } from "../state/store.ts";
import { Welcome } from "../welcome/Welcome.tsx";
import { Chat } from "./Chat.tsx";
import { Notice } from "./Notice.tsx";

export function App(): ReactNode {
  const screen = useStore((state) => state.screen);
  const showsSidebar = useStore((state) => state.showsSidebar);
  const dialog = useStore((state) => state.dialog);
  return (
    <>
      {screen === "welcome" && <Welcome />}
      {screen === "chat" && showsSidebar && <Sidebar />}
      {screen === "chat" && <Chat />}
      {screen !== "starting" && screen !== "welcome" && screen !== "chat" && <Settings page={screen} />}
      {dialog}
      <ApprovalDialog />
      <QuestionDialog />
      <Notice />
    </>
  );
}
