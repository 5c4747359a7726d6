import {
  Ban,
  Check,
  CircleAlert,
  CircleSlash,
  Eye,
  FolderPlus,
  Hand,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import { memo, type ReactNode } from "react";
import type { CallItem } from "../../src-main/protocol/items.ts";
import { markHiddenInLine } from "../../src-main/protocol/visible.ts";
import { Fold } from "../controls/Fold.tsx";
import { baseName, formatDuration } from "../controls/format.ts";
import { GrantDialog } from "../permissions/GrantDialog.tsx";
import { isGranted } from "../permissions/isGranted.ts";
import { showDialog, useStore } from "../state/store.ts";
import { CallDetail } from "./CallDetail.tsx";
import { ResultDisplay } from "./ResultDisplay.tsx";

const outcomes: Record<CallItem["status"], { icon: LucideIcon; tone: string; word: string }> = {
  waiting: { icon: Hand, tone: "accent", word: "Waiting" },
  running: { icon: LoaderCircle, tone: "spin", word: "Running" },
  ok: { icon: Check, tone: "good", word: "Done" },
  error: { icon: CircleAlert, tone: "bad", word: "Failed" },
  denied: { icon: Ban, tone: "muted", word: "Denied" },
  interrupted: { icon: CircleSlash, tone: "caution", word: "Interrupted" },
};

export const CallLine = memo(({ call }: { call: CallItem }): ReactNode => {
  const folder = useStore(({ grants }) => call.grantable && !isGranted(call.grantable, grants) && call.grantable);
  const isLookUp = call.step === null;
  const { icon, tone, word } = outcomes[call.status];
  const isQuiet = isLookUp && call.status === "ok";
  const Icon = isQuiet ? Eye : icon;
  const pages = pagesFound(call);

  return (
    <>
      <Fold
        className={isQuiet ? "look-up" : ""}
        summary={
          <>
            <Icon className={isQuiet ? "" : tone} />
            <span className="clip">{markHiddenInLine(call.preview?.title ?? titleOfUnplanned(call))}</span>
            <small className={call.status === "ok" ? "unseen" : "clip outcome"}>
              {(call.status === "running" && call.progress) || word}
            </small>
            {pages && <small>{pages}</small>}
            {call.status === "error" && (
              <small className="clip cause">{call.result.slice(0, 200).split(/(?<=\.)\s/)[0]}</small>
            )}
            {call.milliseconds !== undefined && !isLookUp && call.status === "ok" && (
              <small>{formatDuration(call.milliseconds)}</small>
            )}
          </>
        }
      >
        <CallDetail call={call} />
      </Fold>
      {folder && (
        <button type="button" className="beneath" onClick={() => showDialog(<GrantDialog path={folder} />)}>
          <FolderPlus /> Grant “{markHiddenInLine(baseName(folder))}”…
        </button>
      )}
      {!isLookUp && (
        <ResultDisplay displays={call.display.filter(({ type }) => type === "image" || type === "table")} />
      )}
    </>
  );
});

/** Where a search of one document found something, since a small model often leaves the page out of its answer. */
function pagesFound({ tool, server, arguments: input, result }: CallItem): string | undefined {
  if (tool !== "search_files" || server) return undefined;
  const start = `${input.path}, page `;
  const places = result.split("\n").filter((line) => line.startsWith(start));
  const pages = [...new Set(places.map((line) => Number.parseInt(line.slice(start.length), 10)))];
  return pages.length > 0 ? `${pages.length > 1 ? "pages" : "page"} ${pages.join(", ")}` : undefined;
}

/** A call that failed before it had a preview: "Read file notes.md". */
function titleOfUnplanned({ tool, arguments: input }: CallItem): string {
  const verb = tool.replaceAll(/[_-]/g, " ").replace(/^./, (first) => first.toUpperCase());
  const object = Object.values(input).find((value) => typeof value === "string");
  return `${verb} ${object?.slice(0, 200) ?? ""}`;
}
