import type { Plan } from "../../agent/tool.ts";
import { digestOfText } from "../undo/operation.ts";
import { overwriteFile } from "../undo/safeWrites.ts";
import type { FileContext } from "./defineFileTool.ts";
import { diffOf } from "./diffOf.ts";
import { assertWithin, limits } from "./limits.ts";
import { planRead, planWrite } from "./plans.ts";
import { byteOrderMark, counted, readText } from "./text.ts";

/** Gives the new text, or tells the model why there is none. Neither side holds the byte-order mark. */
type Edit = (text: string, shown: string) => string | { problem: string };

export async function planEdit({ access, journal }: FileContext, input: { path: string }, edit: Edit): Promise<Plan> {
  const target = await access.existing(input.path, { kind: "file", writes: true });
  const { real, shown, stats } = target;
  assertWithin(limits.editBytes, stats.size, shown, "edit");
  if (!(stats.mode & 0o200)) throw new Error(`${shown} is marked read-only. Tell the user.`);
  const before = await readText(target);
  const mark = byteOrderMark.exec(before)?.[0] ?? "";
  const edited = edit(before.slice(mark.length), shown);

  // A problem tells of the file's content, so it passes the gate as a read.
  const fail = (text: string): Plan => ({
    ...planRead(target, `Read ${shown}`, input, async () => ({ text, failed: true })),
    futile: true,
  });
  if (typeof edited !== "string") return fail(edited.problem);
  const after = mark ? mark + edited.replace(byteOrderMark, "") : edited;
  if (after === before) return fail(`That would leave ${shown} as it is. Nothing was changed.`);
  assertStorable(after);

  const { diff, removed, added } = diffOf(before, after);
  const [verb, object]: [[string, string], string] = !removed
    ? [["Add", "Added"], `${counted(added, "line")} to`]
    : !added
      ? [["Remove", "Removed"], `${counted(removed, "line")} from`]
      : [["Replace", "Replaced"], `${counted(removed, "line")}${added === removed ? "" : ` with ${added}`} in`];
  return planWrite(journal, {
    arguments: { ...input, path: shown },
    verb,
    object: `${object} ${shown}`,
    diff,
    target,
    stamp: digestOfText(before),
    keptBytes: stats.size,
    change: () => ({ type: "replace", path: real, digest: digestOfText(after) }),
    drafts: true,
    apply: ({ ready }) => overwriteFile(real, after, stats, ready),
  });
}

export function assertStorable(text: string): void {
  if (!text.isWellFormed()) throw new Error("The text holds half of a character. Write it again.");
  assertWithin(limits.editBytes, Buffer.byteLength(text), "The text", "write");
}
