import type { Conversation } from "../protocol/conversations.ts";
import type { Item, RecordItem } from "../protocol/items.ts";

export function conversationAsMarkdown({ title, instructions }: Conversation, items: Item[]): string {
  const heading = [`# ${title || "New conversation"}`, instructions && `## Instructions\n\n${instructions}`];
  return `${[...heading, ...items.flatMap(paragraphsOf)].filter(Boolean).join("\n\n")}\n`;
}

function paragraphsOf(item: Item): string[] {
  switch (item.kind) {
    case "user": {
      const attached = item.attachments.map((one) => `Attached: ${one.type === "file" ? one.path : one.uri}`);
      return ["## You", item.text, ...attached, "## Deskhand"];
    }
    case "step":
      return [item.text];
    case "call": {
      const name = item.server ? `${item.server}: ${item.tool}` : item.tool;
      return [fenced(`${name} ${JSON.stringify(item.arguments)}\n[${item.status}] ${item.result}`)];
    }
    case "record":
      return [
        recordLines(item)
          .map((line) => `> ${line}`)
          .join("\n>\n"),
      ];
  }
}

function recordLines({ outcome, reason, changes, irreversible, undone }: RecordItem): string[] {
  return [
    ...(outcome === "completed" ? [] : [`Turn ${outcome}. ${reason ?? ""}`.trim()]),
    ...(changes.length + irreversible.length > 0 ? changes : ["Nothing was changed."]),
    ...irreversible.map((title) => `Cannot be undone: ${title}`),
    ...(undone ? ["The file changes were undone."] : []),
  ];
}

/** The fence is longer than any run of backticks inside, so the text cannot end it. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
