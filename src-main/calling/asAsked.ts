import type { ModelCall } from "../agent/model.ts";
import type { Preview } from "./judgeCalls.ts";
import { nameOf, quotations } from "./words.ts";

const extension = /(?<=[^/])\.\d*[a-z][a-z\d]{0,4}$/i;
/** A shorter text may be a name, whose capital is welcome. */
const minDictatedWords = 3;

/** Mends a file tool's call where the request leaves no doubt. */
export async function asAsked(call: ModelCall, request: string, preview: Preview): Promise<ModelCall> {
  const { new_name: newName, content, line } = call.arguments;
  const mended = {
    ...(typeof newName === "string" && { new_name: newName + (await lostExtension(call, newName, request, preview)) }),
    ...(typeof content === "string" && { content: asDictated(content, request) }),
    ...(call.name === "add_line" &&
      typeof line === "string" && { line: (await lostBullet(call, line, request, preview)) + line }),
  };
  return { ...call, arguments: { ...call.arguments, ...mended } };
}

/** A user who leaves the extension off a file's old name leaves it off the new one too, and means it to stay. */
async function lostExtension(call: ModelCall, newName: string, request: string, preview: Preview): Promise<string> {
  if (newName.startsWith(".") || extension.test(newName)) return "";
  const plan = await preview(call).catch(() => undefined);
  const oldName = nameOf(`${plan?.arguments.path ?? ""}`);
  const [ending = ""] = extension.exec(oldName) ?? [];
  return newName + ending === oldName || request.toLowerCase().includes(oldName.toLowerCase()) ? "" : ending;
}

/** What is added to a bulleted list is an item of it, unless the user has put the line in quotes. */
async function lostBullet(call: ModelCall, line: string, request: string, preview: Preview): Promise<string> {
  const isQuoted = request.match(quotations)?.some((quotation) => quotation.includes(line));
  if (isQuoted || !/^(?!\d+[.)] )[\p{L}\p{N}].*$/u.test(line)) return "";
  const plan = await preview(call).catch(() => undefined);
  if (!/\.(md|txt)$/i.test(`${plan?.arguments.path}`)) return "";
  const lastLine = plan?.preview.diff?.split("\n").findLast((row) => /^[ -]/.test(row)) ?? "";
  return /^[-*•] (\[[ xX]\] )?/.exec(lastLine.slice(1))?.[0].replace(/x/i, " ") ?? "";
}

/** Dictated words do not get a capital that the user left off. */
function asDictated(content: string, request: string): string {
  const lowered = content.charAt(0).toLowerCase() + content.slice(1);
  return content.split(" ").length >= minDictatedWords && !request.includes(content) && request.includes(lowered)
    ? lowered
    : content;
}
