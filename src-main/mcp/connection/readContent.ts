import { ContentBlockSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Display } from "../../protocol/items.ts";
import type { Redactor } from "../createRedactor.ts";
import { withoutNulls } from "./withoutNulls.ts";

type Content = { text: string; display: Display[] };

/** Parts content blocks into text for the model and things for the screen. Binary data never becomes text. */
export function readContent(blocks: unknown, redactor: Redactor): Content {
  const parts = (Array.isArray(blocks) ? blocks : []).map(readBlock);
  const texts = parts.map(({ text }) => redactor.text(text));
  // A secret may be split over two blocks.
  const glued = texts.join("");
  const redacted = redactor.text(glued);
  return {
    text: redacted === glued ? texts.join("\n") : redacted,
    display: parts.flatMap(({ display }) =>
      display.map((part) => (part.type === "image" ? part : redactor.json(part))),
    ),
  };
}

function readBlock(raw: unknown): Content {
  const block = ContentBlockSchema.safeParse(withoutNulls(raw)).data;
  switch (block?.type) {
    case "text":
      return { text: block.text, display: [] };
    case "image":
    case "audio":
      return readBinary(block.mimeType, block.data);
    case "resource_link": {
      const title = block.title ?? block.name;
      const text = [`${title}: ${block.uri}`, block.description].filter(Boolean).join(" - ");
      return { text, display: [{ type: "link", uri: block.uri, title }] };
    }
    case "resource":
      if ("text" in block.resource) return { text: block.resource.text, display: [] };
      return readBinary(block.resource.mimeType ?? "unknown", block.resource.blob);
    default:
      return {
        text: `[Content of the type "${String(Object(raw).type).slice(0, 50)}" was left out: it cannot be read.]`,
        display: [],
      };
  }
}

function readBinary(mimeType: string, base64: string): Content {
  if (/^image\/[\w.+-]+$/.test(mimeType)) {
    return {
      text: "[An image was returned and shown to the user. You cannot see it.]",
      display: [{ type: "image", mimeType, base64 }],
    };
  }
  const bytes = Buffer.from(base64, "base64");
  if (/^text\/|json$|xml$/.test(mimeType)) return { text: bytes.toString(), display: [] };
  return { text: `[${bytes.length} bytes of ${mimeType} were left out: they cannot be read as text.]`, display: [] };
}
