import { totalsQuery } from "../agent/lookUpText.ts";
import type { ProposedCall, Setting } from "../agent/turn.ts";
import type { Arguments, CallItem, Item, UserItem } from "../protocol/items.ts";
import { filesInHand, findFilesAfter } from "./followUp.ts";
import { uses } from "./techniques.ts";
import { tableName } from "./words.ts";

/** Above this a file is shown only in part, so the passages that fit the request are looked up too. */
const smallFileBytes = 1500;
/** A larger table is read as a description, which has its totals already. */
const shownWholeBytes = 4000;

/** The reads that show the model what a request attaches, names, describes or refers back to. */
export async function lookUpsFor(
  setting: Setting,
  { text, attachments }: UserItem,
  history: readonly Item[],
): Promise<ProposedCall[]> {
  const call = (tool: string, input: Arguments): ProposedCall => ({ tool, server: null, arguments: input });
  const attached = attachments.flatMap((one) => (one.type === "file" ? one.path : []));
  const listed = attached.length > 0 ? await setting.listFiles() : [];
  const entries =
    attached.length > 0
      ? attached.map((path) => ({
          isFolder: false,
          bytes: 0,
          ...listed.find((entry) => `/${path}`.endsWith(`/${entry.path}`)),
          path,
        }))
      : uses("look-ups")
        ? await findFilesAfter(uses("follow-ups") ? filesInHand(history) : [], text.slice(0, 4000), setting)
        : [];
  return entries.flatMap(({ path, isFolder, bytes }) => {
    if (isFolder) return call("list_folder", { path });
    if (/\.[ct]sv$/i.test(path) && bytes <= shownWholeBytes)
      return [call("read_file", { path }), call("query_table", { path, sql: totalsQuery })];
    const isLong = bytes > smallFileBytes && !tableName.test(path);
    const search = call("search_files", { text: text.slice(0, 400).toWellFormed(), path });
    return [call("read_file", { path }), ...(isLong ? [search] : [])];
  });
}

/**
 * What the look-ups of a draft will find, so that a local model can read it while the user types. Nothing is stored or
 * shown, and it stops at the first read that would ask or fails.
 */
export async function foreseeLookUps({ tools }: Setting, calls: ProposedCall[]): Promise<CallItem[]> {
  const items: CallItem[] = [];
  for (const call of calls) {
    const plan = await tools.find(({ name, server }) => name === call.tool && !server)?.plan(call.arguments);
    if (plan?.effect !== "read" || plan.sensitive) break;
    const { text: result } = await plan.run({ signal: AbortSignal.timeout(5000), onProgress() {} });
    items.push({
      ...call,
      kind: "call",
      id: `draft${items.length}`,
      turn: "draft",
      createdAt: 0,
      step: null,
      arguments: plan.arguments,
      status: "ok",
      result,
      display: [],
    });
  }
  return items;
}
