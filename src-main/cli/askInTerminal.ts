import { z } from "zod";
import { messageOf } from "../protocol/errors.ts";
import { argumentsSchema } from "../protocol/items.ts";
import type { Answer, Approval } from "../protocol/permissions.ts";
import type { Question, QuestionReply } from "../protocol/servers.ts";
import { markHiddenInLine } from "../protocol/visible.ts";
import type { Terminal } from "./openTerminal.ts";

const diffColours: Record<string, "green" | "red" | "cyan"> = { "+": "green", "-": "red", "@": "cyan" };
const yes = /^\s*y/i;

const fieldsSchema = z.record(z.string(), z.looseObject({ type: z.string(), description: z.string().optional() }));

export async function askApproval(terminal: Terminal, approval: Approval, signal: AbortSignal): Promise<Answer> {
  const { title, detail, diff } = approval.preview;
  terminal.line(`\n${markHiddenInLine(title)}`, "bold");
  // The margin shows where quoted text ends, so that it cannot pose as the question.
  for (const line of detail?.split("\n") ?? []) terminal.line(`│ ${line}`);
  for (const line of diff?.trimEnd().split("\n") ?? []) terminal.line(`│ ${line}`, diffColours[line[0] ?? ""]);
  if (approval.server && !detail) terminal.line(`│ ${JSON.stringify(approval.arguments)}`);
  terminal.line(`${approval.reason}${approval.undoable ? "" : " It cannot be undone."}`, "dim");
  const form = /^\s*(y|yes|(?:n|no)(?:[\s,:]+(.*))?|e|edit|)\s*$/i;
  const text = (await terminal.ask("Allow? [y]es, [N]o and a note, [e]dit: ", form, signal)) ?? "";
  if (yes.test(text)) return { decision: "approve" };
  if (!/^\s*e/i.test(text)) return { decision: "deny", note: form.exec(text)?.[2] };
  terminal.line(JSON.stringify(approval.arguments), "dim");
  const edit = await terminal.ask("The arguments to change, as JSON: ", /^/, signal);
  try {
    const changes = argumentsSchema.parse(JSON.parse(edit ?? ""));
    return { decision: "edit", arguments: { ...approval.arguments, ...changes } };
  } catch (error) {
    if (edit === undefined) return { decision: "deny" };
    terminal.line(`That is not a JSON object: ${messageOf(error)}`, "red");
    return askApproval(terminal, approval, signal);
  }
}

export async function askQuestion(terminal: Terminal, question: Question, signal: AbortSignal): Promise<QuestionReply> {
  terminal.line(`\nThe server ${question.server} asks: ${markHiddenInLine(question.message)}`, "bold");
  if (question.mode === "url") terminal.line(`│ ${markHiddenInLine(question.url)}`);
  const consent = await terminal.ask("Go on? [y]es, [N]o: ", /^\s*(y|yes|n|no|)\s*$/i, signal);
  if (!yes.test(consent ?? "")) return { action: consent === undefined ? "cancel" : "decline" };
  if (question.mode === "url") return { action: "accept" };
  const content: QuestionReply["content"] = {};
  for (const [name, field] of Object.entries(fieldsSchema.catch({}).parse(question.schema.properties))) {
    const hint = Array.isArray(field.enum) ? field.enum.join(", ") : (field.description ?? field.type);
    const isNumber = field.type === "number" || field.type === "integer";
    const text = await terminal.ask(`${name} (${hint}): `, isNumber ? /^(-?\d+(\.\d+)?)?$/ : /^/, signal);
    if (text === undefined) return { action: "cancel" };
    if (!text) continue;
    if (isNumber) content[name] = Number(text);
    else if (field.type === "boolean") content[name] = /^(y|true)/i.test(text);
    else content[name] = field.type === "array" ? text.split(/\s*,\s*/) : text;
  }
  return { action: "accept", content };
}
